#ifndef GANGWAY_RUNTIME_THREAD_STOP_BOUNDARY_H_
#define GANGWAY_RUNTIME_THREAD_STOP_BOUNDARY_H_

#include <atomic>

#include "runtime/thread/holdings.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Surrounds one call from the host, on a running thread. A stop unwinds the thread this far, and
// must leave it holding no more than it did here.
class StopBoundary {
 public:
  // `time_is_up` is that of the innermost time limit in force, or null.
  StopBoundary(JavaThread& thread, const std::atomic<bool>* time_is_up)
      : thread_(thread), outer_(Open(thread)), time_is_up_(time_is_up), before_(thread) {
    thread.boundary = this;
  }
  StopBoundary(const StopBoundary&) = delete;
  StopBoundary& operator=(const StopBoundary&) = delete;
  ~StopBoundary() {
    thread_.boundary = outer_;
    if (thread_.meters_host_calls && outer_ == nullptr && thread_.in_host_call) [[unlikely]]
      thread_.cpu_clock.Stop();
  }

  const StopBoundary* outer() const { return outer_; }
  const Holdings& before() const { return before_; }
  bool is_time_up() const { return time_is_up_ != nullptr && time_is_up_->load(); }

  // The call must then fail, even if the library has swallowed the error.
  bool was_stopped = false;

 private:
  static StopBoundary* Open(JavaThread& thread) {
    if (thread.boundary != nullptr) return thread.boundary;
    thread.permits = 0;  // Those that earlier calls took were meant to stay taken.
    if (thread.meters_host_calls) [[unlikely]]
      thread.cpu_clock.Start();
    return nullptr;
  }

  JavaThread& thread_;
  StopBoundary* const outer_;
  const std::atomic<bool>* const time_is_up_;
  const Holdings before_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_STOP_BOUNDARY_H_
