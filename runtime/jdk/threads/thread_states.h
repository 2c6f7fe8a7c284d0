#ifndef GANGWAY_RUNTIME_JDK_THREADS_THREAD_STATES_H_
#define GANGWAY_RUNTIME_JDK_THREADS_THREAD_STATES_H_

#include <cstddef>
#include <vector>

#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

struct ThreadState {
  static constexpr size_t kNobody = SIZE_MAX;
  struct Frame {
    const Method* method;
    int bci;
    std::vector<Object*> locks;  // The monitors that it entered, newest first.
  };

  JavaThread* thread = nullptr;
  Object* object = nullptr;  // Its java.lang.Thread.
  ThreadStatus status = ThreadStatus::kRunnable;
  std::vector<Frame> frames;  // Newest first, without hidden ones.
  // The monitor that it waits for or in, or what it is parked on.
  Object* obstacle = nullptr;
  // The index of the thread that holds the obstacle.
  size_t owner = kNobody;
};

// What each live thread is doing. The world must stay stopped while it is used.
std::vector<ThreadState> CaptureThreadStates(JavaThread& self);

// The same, with the world stopped for as long as this lives.
class StoppedThreads {
 public:
  explicit StoppedThreads(JavaThread& self);
  StoppedThreads(const StoppedThreads&) = delete;
  StoppedThreads& operator=(const StoppedThreads&) = delete;
  ~StoppedThreads();

  const std::vector<ThreadState>& all() const { return states_; }
  // Cycles of indices, in which each thread waits for the next.
  std::vector<std::vector<size_t>> FindDeadlocks() const;

 private:
  JavaThread& self_;
  std::vector<ThreadState> states_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_THREAD_STATES_H_
