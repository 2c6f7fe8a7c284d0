// Marks how far a time limit or an interrupt unwinds a thread; see stop.h.
#ifndef GANGWAY_RUNTIME_THREAD_STOP_STOP_BOUNDARY_H_
#define GANGWAY_RUNTIME_THREAD_STOP_STOP_BOUNDARY_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/thread/java_thread.h"
#include "runtime/thread/stop/holdings.h"

namespace gangway {

// Surrounds one call from the host, on a running thread. A stop unwinds the thread this far, and
// must leave it holding no more than it did here.
class StopBoundary {
 public:
  // `time_is_up` is that of the innermost time limit in force, or null.
  StopBoundary(JavaThread& thread, const std::atomic<bool>* time_is_up)
      : thread_(thread), outer_(thread.host.boundary), before_(thread), time_is_up_(time_is_up) {
    thread.host.boundary = this;
    thread.holds.permits = 0;  // Those that earlier calls took were meant to stay taken.
    if (thread.cpu.meters_host_calls) [[unlikely]]
      thread.cpu.clock.Start();
  }
  StopBoundary(const StopBoundary&) = delete;
  StopBoundary& operator=(const StopBoundary&) = delete;
  ~StopBoundary() {
    thread_.host.boundary = outer_;
    if (thread_.cpu.meters_host_calls) [[unlikely]]
      StopMetering();
  }

  const StopBoundary* outer() const { return outer_; }
  const Holdings& before() const { return before_; }
  bool is_time_up() const { return time_is_up_ != nullptr && time_is_up_->load(); }

  // The fewest scopes that the thread has had open during the call, so that any more are the call's
  // own. Empty if it has opened and closed none. See ClassLibrary::AbandonTaskScopes.
  std::optional<size_t> fewest_scopes() const {
    return fewest_scopes_ == kUnchanged ? std::nullopt : std::optional<size_t>(fewest_scopes_);
  }
  void NoteOpenScopes(size_t count) {
    for (StopBoundary* each = this; each != nullptr; each = each->outer_)
      each->fewest_scopes_ = static_cast<uint32_t>(std::min<size_t>(each->fewest_scopes_, count));
  }

  // The call must then fail, even if the library has swallowed the error.
  bool was_stopped = false;

 private:
  static constexpr uint32_t kUnchanged = UINT32_MAX;

  // A guest's own thread is timed throughout.
  [[gnu::cold, gnu::noinline]] void StopMetering() {
    if (outer_ == nullptr && thread_.host.in_call) thread_.cpu.clock.Stop();
  }

  uint32_t fewest_scopes_ = kUnchanged;
  JavaThread& thread_;
  StopBoundary* const outer_;
  const Holdings before_;
  const std::atomic<bool>* const time_is_up_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_STOP_STOP_BOUNDARY_H_
