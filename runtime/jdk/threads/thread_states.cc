#include "runtime/jdk/threads/thread_states.h"

#include <algorithm>
#include <map>

#include "runtime/classfile/attributes.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/object/fields.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::Bytecode;

// How many monitors a frame at `bci` has entered and not left. A thread does not note which frame
// took a monitor, so this counts the monitorenter and monitorexit instructions on a path to `bci`.
// That is exact for the code that javac writes.
int OpenMonitors(const Method& method, uint32_t bci) {
  const int own = method.is_synchronized() ? 1 : 0;
  if (!method.has_bytecode()) return own;
  const classfile::CodeAttribute code = method.bytecode();
  std::multimap<uint32_t, uint32_t> handlers;
  for (size_t i = 0; i < code.handler_count(); ++i) {
    handlers.emplace(code.handler(i).start, code.handler(i).handler);
  }
  std::map<uint32_t, int> open_at;
  int open = 0;
  for (uint32_t at = 0;;) {
    if (const auto known = open_at.find(at); known != open_at.end()) open = known->second;
    if (at >= bci) return own + open;
    for (auto [entry, end] = handlers.equal_range(at); entry != end; ++entry) {
      open_at.emplace(entry->second, open);
    }
    const classfile::Instruction instruction = classfile::Decode(code.code(), at);
    if (instruction.op == Bytecode::kMonitorenter) ++open;
    if (instruction.op == Bytecode::kMonitorexit) --open;
    ForEachTarget(instruction, [&](uint32_t target) { open_at.emplace(target, open); });
    at += instruction.length;
  }
}

bool IsParked(ThreadStatus status) {
  return status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
}

// Fills in `monitors` and the frames' `locks` from the thread's stack of monitor entries. The
// oldest frame takes as many entries as it has open, and so on; the newest takes all that are left.
void ScanMonitors(ThreadState& state) {
  // Object.wait releases its monitor but keeps the entries. Parking releases nothing, even if the
  // thread is parked on an object whose monitor it holds.
  const Object* released = IsParked(state.status) ? nullptr : state.obstacle;
  size_t frame = state.frames.size();
  int open = 0;
  for (const HeldLock& lock : state.thread->locks) {
    while (open <= 0 && frame > 0) {
      --frame;
      open = OpenMonitors(*state.frames[frame].method, state.frames[frame].bci);
    }
    --open;
    if (lock.object == nullptr) continue;
    const bool has_frame = !state.frames.empty();
    if (has_frame) state.frames[frame].locks.push_back(lock.object);
    if (lock.object != released)
      state.monitors.push_back({lock.object, has_frame ? frame : SIZE_MAX});
  }
  for (ThreadState::Frame& each : state.frames) std::ranges::reverse(each.locks);
  std::ranges::reverse(state.monitors);
}

ThreadState Capture(JavaThread& self, JavaThread& thread, Object* object) {
  thread.OnResume();  // Its locks may hold the addresses of objects that have moved.
  ThreadState state{&thread, object, GetThreadStatus(self, object)};
  self.vm().engine().WalkFrames(thread, [&](Method& method, int bci) {
    if (!method.Has(Method::kHidden)) state.frames.push_back({&method, bci});
    return true;
  });
  state.obstacle = IsParked(state.status) ? GetField(self, object, jdk::kThreadParkBlocker)
                                          : GetRoot(self, thread.waits.monitor_root);
  ScanMonitors(state);
  return state;
}

// Sets each state's `owner`.
void FindHolders(JavaThread& self, std::vector<ThreadState>& states) {
  std::map<Object*, size_t> by_monitor;
  std::map<Object*, size_t> by_thread;
  for (size_t i = 0; i < states.size(); ++i) {
    by_thread[states[i].object] = i;
    for (const ThreadState::HeldMonitor& held : states[i].monitors) by_monitor[held.object] = i;
  }
  for (ThreadState& state : states) {
    const auto find = [&](const std::map<Object*, size_t>& holders, Object* key) {
      if (const auto found = holders.find(key); found != holders.end()) state.owner = found->second;
    };
    if (!IsParked(state.status)) {
      find(by_monitor, state.obstacle);
    } else if (IsInstance(self, state.obstacle, jdk::kOwnable)) {
      find(by_thread, GetField(self, state.obstacle, jdk::kOwnableOwner));
    }
  }
}

}  // namespace

void ForEachLiveThread(JavaThread& self, absl::FunctionRef<void(JavaThread&, Object*)> visit) {
  self.vm().threads().ForEach([&](JavaThread& other) {
    const NoSafepointScope no_safepoint(self);
    Object* object = GetRoot(self, other.identity.object_root);
    if (object != nullptr &&
        GetField(self, object, jdk::kThreadNative) == reinterpret_cast<int64_t>(&other)) {
      visit(other, object);
    }
  });
}

std::vector<ThreadState> CaptureThreadStates(JavaThread& self) {
  const NoSafepointScope no_safepoint(self);
  std::vector<ThreadState> states;
  ForEachLiveThread(self, [&](JavaThread& thread, Object* object) {
    states.push_back(Capture(self, thread, object));
  });
  FindHolders(self, states);
  return states;
}

StoppedThreads::StoppedThreads(JavaThread& self) : self_(self) {
  self.vm().threads().StopTheWorld(&self);
  no_safepoint_.emplace(self);
  states_ = CaptureThreadStates(self);
}

StoppedThreads::~StoppedThreads() {
  no_safepoint_.reset();
  self_.vm().threads().ResumeTheWorld(&self_);
}

std::vector<std::vector<size_t>> StoppedThreads::FindDeadlocks() const {
  std::vector<std::vector<size_t>> cycles;
  std::vector<bool> seen(states_.size());
  for (size_t first = 0; first < states_.size(); ++first) {
    std::vector<size_t> path;
    size_t next = first;
    while (next != ThreadState::kNobody && !seen[next]) {
      const ThreadState& state = states_[next];
      seen[next] = true;
      path.push_back(next);
      // A thread in Object.wait does not want the monitor yet.
      const bool stuck = state.status == ThreadStatus::kBlocked || IsParked(state.status);
      next = stuck ? state.owner : ThreadState::kNobody;
    }
    const auto start = std::ranges::find(path, next);
    if (start != path.end()) cycles.emplace_back(start, path.end());
  }
  return cycles;
}

}  // namespace gangway
