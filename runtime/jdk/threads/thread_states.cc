#include "runtime/jdk/threads/thread_states.h"

#include <algorithm>
#include <map>
#include <span>

#include "runtime/classfile/attributes.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/virtual_threads/inspection.h"
#include "runtime/object/fields.h"
#include "runtime/thread/continuation/stack_chunk.h"
#include "runtime/thread/sync/virtual_monitors.h"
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

// Fills in `monitors` and the frames' `locks` from the thread's stack of monitor entries. The
// oldest frame takes as many entries as it has open, and so on; the newest takes all that are left.
void ScanMonitors(ThreadState& state, std::span<const HeldLock> locks) {
  // Object.wait releases its monitor but keeps the entries. Parking releases nothing, even if the
  // thread is parked on an object whose monitor it holds.
  const Object* released = state.is_parked() ? nullptr : state.obstacle;
  size_t frame = state.frames.size();
  int open = 0;
  for (const HeldLock& lock : locks) {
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

auto FrameCollector(ThreadState& state) {
  return [&state](Method& method, int bci) {
    if (!method.Has(Method::kHidden)) state.frames.push_back({&method, bci});
    return true;
  };
}

Object* ObstacleOf(JavaThread& self, const ThreadState& state, Object* awaited_monitor) {
  return state.is_parked() ? GetField(self, state.object, jdk::kThreadParkBlocker)
                           : awaited_monitor;
}

// Fills in the rest of the state of whichever thread is running on top of `state.thread`.
void CaptureCurrent(JavaThread& self, ThreadState& state) {
  JavaThread& thread = *state.thread;
  thread.OnResume();  // Its locks may hold the addresses of objects that have moved.
  state.status = GetThreadStatus(self, GetRoot(self, thread.identity.object_root));
  self.vm().engine().WalkFrames(thread, FrameCollector(state));
  state.obstacle = ObstacleOf(self, state, GetRoot(self, thread.waits.monitor_root));
  ScanMonitors(state, thread.locks);
}

// A carrier has no monitor of its own while it runs a virtual thread.
ThreadState CapturePlatformThread(JavaThread& self, JavaThread& thread, Object* object) {
  ThreadState state{.thread = &thread, .object = object};
  if (thread.frames.virtual_base == nullptr) {
    CaptureCurrent(self, state);
    return state;
  }
  thread.OnResume();
  state.carried = thread.virtual_thread;
  state.status = GetThreadStatus(self, object);
  self.vm().engine().WalkFrames(thread, FrameCollector(state), Engine::Whose::kPlatformThread);
  return state;
}

ThreadState CaptureMounted(JavaThread& self, JavaThread& carrier, Object* virtual_thread) {
  ThreadState state{.thread = &carrier, .object = virtual_thread, .is_virtual = true};
  CaptureCurrent(self, state);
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
    if (!state.is_parked()) {
      find(by_monitor, state.obstacle);
    } else if (IsInstance(self, state.obstacle, jdk::kOwnable)) {
      find(by_thread, GetField(self, state.obstacle, jdk::kOwnableOwner));
    }
  }
}

}  // namespace

void ThreadState::WalkFrames(Engine::FrameVisitor visit) const {
  for (const Frame& frame : frames) {
    if (!visit(*frame.method, frame.bci)) return;
  }
}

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
    states.push_back(CapturePlatformThread(self, thread, object));
    if (Object* carried = states.back().carried)
      states.push_back(CaptureMounted(self, thread, carried));
  });
  FindHolders(self, states);
  return states;
}

std::optional<ThreadState> CaptureThreadState(JavaThread& self, Object* object) {
  const NoSafepointScope no_safepoint(self);
  if (!IsInstance(self, object, jdk::kVirtualThread)) {
    JavaThread* found = nullptr;
    WithJavaThread(self, object, [&](JavaThread& thread) { found = &thread; });
    if (found == nullptr) return std::nullopt;
    return CapturePlatformThread(self, *found, object);
  }
  if (!IsVirtualThreadAlive(self, object)) return std::nullopt;
  JavaThread* carrier = CarrierOfVirtualThread(self, object);
  return carrier != nullptr ? CaptureMounted(self, *carrier, object)
                            : CaptureUnmounted(self, object, ChunkOfVirtualThread(self, object));
}

ThreadState CaptureUnmounted(JavaThread& self, Object* virtual_thread, Object* chunk) {
  const NoSafepointScope no_safepoint(self);
  ThreadState state{.object = virtual_thread,
                    .is_virtual = true,
                    .status = StatusOfUnmounted(self, virtual_thread)};
  if (chunk == nullptr) return state;
  const StackChunk saved(self, chunk);
  self.vm().engine().WalkSavedFrames(self, saved.frames(), FrameCollector(state));
  state.obstacle = ObstacleOf(self, state, AwaitedMonitor(self, saved));
  std::vector<HeldLock> locks(saved.lock_count());
  for (size_t i = 0; i < locks.size(); ++i) locks[i] = saved.LockAt(i);
  ScanMonitors(state, locks);
  return state;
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
      const bool stuck = state.status == ThreadStatus::kBlocked || state.is_parked();
      next = stuck ? state.owner : ThreadState::kNobody;
    }
    const auto start = std::ranges::find(path, next);
    if (start != path.end()) cycles.emplace_back(start, path.end());
  }
  return cycles;
}

}  // namespace gangway
