// What each Java thread is doing at one moment: its frames, the monitors that it holds, what it
// waits for, and which thread has that. Thread dumps, heap dumps and ThreadMXBean all start from
// here. Platform threads and mounted virtual threads are listed. Any other virtual thread is only
// an object in the heap, and is looked at by itself.
//
// The states hold raw references and describe other threads' stacks, so they are good only while
// the world stays stopped and the caller reaches no safepoint.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_THREAD_STATES_H_
#define GANGWAY_RUNTIME_JDK_THREADS_THREAD_STATES_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/engine.h"

namespace gangway {

// Calls `visit` with each thread that Thread.isAlive would report, and its java.lang.Thread. The
// world need not be stopped, but `visit` must not reach a safepoint.
void ForEachLiveThread(JavaThread& self, absl::FunctionRef<void(JavaThread&, Object*)> visit);

struct ThreadState {
  static constexpr size_t kNobody = SIZE_MAX;

  struct Frame {
    Method* method;
    int bci;
    // The monitors that the frame has entered, newest first. As in jstack's output, they include
    // one that the thread has released for the length of an Object.wait.
    std::vector<Object*> locks;
  };
  struct HeldMonitor {
    Object* object;
    size_t frame;  // An index into `frames`, or SIZE_MAX if there are none.
  };

  bool is_parked() const {
    return status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
  }
  // For StackSnapshot::Take.
  void WalkFrames(Engine::FrameVisitor visit) const;

  // For a virtual thread this is its carrier, or null if it is not mounted.
  JavaThread* thread = nullptr;
  Object* object = nullptr;  // Its java.lang.Thread.
  bool is_virtual = false;
  // The virtual thread that is mounted on it, or null. The frames, the monitors and the obstacle of
  // that one are no part of this state.
  Object* carried = nullptr;
  ThreadStatus status = ThreadStatus::kRunnable;
  std::vector<Frame> frames;  // Newest first, without hidden ones.
  // One for each entry into a monitor that the thread holds now, newest first.
  std::vector<HeldMonitor> monitors;
  // The monitor that the thread is entering or waiting in, or the object that it is parked on.
  Object* obstacle = nullptr;
  // The index of the thread that holds the obstacle.
  size_t owner = kNobody;
};

// The state of each live platform thread, and right after a carrier's that of its virtual thread.
// The caller has stopped the world.
std::vector<ThreadState> CaptureThreadStates(JavaThread& self);
// The state of one thread of either kind, without an `owner`. Empty if it is not alive. The world
// need not be stopped for a virtual thread whose `chunk` the caller has found.
std::optional<ThreadState> CaptureThreadState(JavaThread& self, Object* object);
ThreadState CaptureUnmounted(JavaThread& self, Object* virtual_thread, Object* chunk);

// Stops the world for as long as it lives, and captures the state of each live thread.
class StoppedThreads {
 public:
  explicit StoppedThreads(JavaThread& self);
  StoppedThreads(const StoppedThreads&) = delete;
  StoppedThreads& operator=(const StoppedThreads&) = delete;
  ~StoppedThreads();

  const std::vector<ThreadState>& all() const { return states_; }
  // Cycles of indices into all(), in which each thread waits for the next.
  std::vector<std::vector<size_t>> FindDeadlocks() const;

 private:
  JavaThread& self_;
  // It lasts from just after the stop until just before the resumption.
  std::optional<NoSafepointScope> no_safepoint_;
  std::vector<ThreadState> states_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_THREAD_STATES_H_
