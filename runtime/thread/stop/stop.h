// Ends a host's call at a place that leaves the class library consistent.
//
// A time limit or an interrupt only asks the thread to stop. From then on it polls at every call
// and loop, and runs on until it reaches a place where an error can be thrown without harm:
//
//   at once     in guest code, and in a wait, if the call holds no monitor or lock
//   after 1 ms  also in a loop of the library that has run all that time, outside
//               java.util.concurrent; a wait of that package is ended as by Thread.interrupt
//   after 5 ms  also while something is held, if the library expects an exception there
//   after 8 ms  anywhere
//
// The library's handlers run as the error unwinds, so they release the library's locks and finish
// its futures. The guest's handlers never run, and neither does any more of its code. A stop that
// leaves something held, or has no time left for the library to finish, has damaged the VM.
#ifndef GANGWAY_RUNTIME_THREAD_STOP_STOP_H_
#define GANGWAY_RUNTIME_THREAD_STOP_STOP_H_

#include <cstdint>
#include <optional>

#include "runtime/thread/java_thread.h"
#include "runtime/thread/stop/grace.h"
#include "runtime/thread/stop/holdings.h"
#include "runtime/thread/stop/newest_frames.h"

namespace gangway {

// Exists from the poll that notices the request until the request is cleared.
class Stop {
 public:
  explicit Stop(JavaThread& thread);

  // For each poll. True if the error is to be thrown there.
  bool IsDueAt(const PollSite& site);
  // For the engine, before a poll in `frame`. Judging every call and loop would slow the thread so
  // much that long operations missed the grace, so a few are let by while nothing has changed.
  bool SkipsPoll(const Slot* frame) {
    if (polls_to_skip_ == 0 || thread_.IsRequested(JavaThread::kSafepointRequest)) return false;
    --polls_to_skip_;
    return skips_from_ != nullptr ? frame >= skips_from_ : CountHolds() >= holds_;
  }
  // For each catch clause that the error meets. False if the clause is to be skipped.
  bool AllowsHandler(const Class& holder, bool catches_all);
  Deadline BoundWait(Deadline deadline) { return grace_.BoundWait(deadline); }
  // Whether an exception in flight may be the stop's own, or one that it has caused.
  bool has_begun() const { return is_thrown_ || has_interrupted_; }

  // For a call that has unwound, and held `before` when it began. Says what the thread was doing
  // if that has damaged the VM, and is null otherwise.
  const char* Finish(const Holdings& before);

 private:
  int64_t CountHolds() const { return Holdings(thread_).count() + thread_.holds.permits; }

  const Holdings& HoldingsToReach() const;
  bool IsOutOfTime(bool is_running_library);
  void PlanSkipping(const PollSite& site, const Holdings& before);
  bool CanThrowAt(const PollSite& site, const Holdings& before);
  bool CanSkipOwnHandlers();
  bool CanThrowIn(const NewestFrames& frames, const PollSite& site, bool holds) const;
  bool ExpectsException(const NewestFrames& frames, const PollSite& site) const;
  bool CanLeavePark(bool holds);
  void SetInterrupted(bool interrupted);
  void TakeBackInterrupt();
  void AbandonTaskScopes();
  void Begin();
  void MarkThrown();

  JavaThread& thread_;
  Grace grace_;
  Grace::Duration end_;
  std::optional<Grace::Duration> overtime_start_;  // By the OS thread's processor time.
  int polls_to_skip_ = 0;
  // Polls are skipped in this frame and newer ones; if null, while this much is still held.
  const Slot* skips_from_ = nullptr;
  int64_t holds_ = 0;
  bool is_thrown_ = false;
  bool is_forced_ = false;  // It was thrown for lack of time, so no handler runs.
  bool has_interrupted_ = false;
  bool has_skipped_finally_ = false;
  bool has_cut_library_short_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_STOP_STOP_H_
