#include "runtime/jdk/threads/thread_states.h"

#include <algorithm>
#include <map>

#include "runtime/classfile/attributes.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/natives/lang/thread.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/fields.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::Bytecode;

// A thread does not note which frame took a lock, so this counts the
// monitorenter instructions that are open at `bci`. It is exact for javac's code.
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

// Deals the thread's locks out to its frames, from the oldest of each.
void AssignLocks(ThreadState& state) {
  const LockStack& locks = state.thread->locks;
  const HeldLock* next = locks.begin();
  for (size_t i = state.frames.size(); i-- > 0 && next != locks.end();) {
    ThreadState::Frame& frame = state.frames[i];
    for (int count = OpenMonitors(*frame.method, frame.bci);
         (count > 0 || i == 0) && next != locks.end(); --count) {
      if (Object* object = (next++)->object) frame.locks.push_back(object);
    }
    std::ranges::reverse(frame.locks);
  }
}

bool IsParked(ThreadStatus status) {
  return status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
}

ThreadState Capture(JavaThread& self, JavaThread& thread, Object* object) {
  thread.OnResume();  // Its locks may hold the addresses of objects that have moved.
  ThreadState state{&thread, object,
                    GetField<ThreadStatus>(self, object, self.fields().thread_status)};
  self.vm().engine().WalkFrames(thread, [&](Method& method, int bci) {
    if (!method.Has(Method::kHidden)) state.frames.push_back({&method, bci});
    return true;
  });
  AssignLocks(state);
  state.obstacle = IsParked(state.status) ? GetField<Object*>(self, object, "parkBlocker")
                                          : GetRoot(self, thread.waits.monitor_root);
  return state;
}

void FindHolders(JavaThread& self, std::vector<ThreadState>& states) {
  std::map<Object*, size_t> by_monitor;
  std::map<Object*, size_t> by_thread;
  for (size_t i = 0; i < states.size(); ++i) {
    by_thread[states[i].object] = i;
    for (const HeldLock& lock : states[i].thread->locks) {
      // Object.wait gives the monitor up, but keeps its entries.
      if (lock.object != nullptr &&
          (IsParked(states[i].status) || lock.object != states[i].obstacle))
        by_monitor[lock.object] = i;
    }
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

std::vector<ThreadState> CaptureThreadStates(JavaThread& self) {
  std::vector<ThreadState> states;
  ForEachLiveThread(self, [&](JavaThread& thread, Object* object) {
    states.push_back(Capture(self, thread, object));
  });
  FindHolders(self, states);
  return states;
}

StoppedThreads::StoppedThreads(JavaThread& self) : self_(self) {
  self.vm().threads().StopTheWorld(&self);
  states_ = CaptureThreadStates(self);
}

StoppedThreads::~StoppedThreads() { self_.vm().threads().ResumeTheWorld(&self_); }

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
