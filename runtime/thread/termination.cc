// How a thread is unwound. Terminate only leaves a request. The poll that acts on it throws the
// VM's one termination error, which no guest handler can catch, and ClearTermination forgets the
// request once that error has reached the host's call. For a timeout or a cancellation, a Stop
// chooses the poll, and which of the library's handlers run on the way.
#include <utility>

#include "runtime/object/exceptions.h"
#include "runtime/thread/java_thread.h"
#include "runtime/thread/stop/stop.h"

namespace gangway {

void JavaThread::Terminate(Termination reason) {
  GW_ASSERT(reason != Termination::kNone);
  Termination before = requested_termination();
  while (before < reason && !termination_.compare_exchange_weak(before, reason)) {
  }
  Request(kTerminateRequest);
  Wake();
}

void JavaThread::ClearTermination(Termination at_most) {
  GW_ASSERT(at_most < Termination::kExit);
  Termination reason = requested_termination();
  if (reason > at_most) return;
  is_unwinding_ = false;
  stop_.reset();
  Withdraw(kTerminateRequest);
  if (!termination_.compare_exchange_strong(reason, Termination::kNone)) Request(kTerminateRequest);
}

bool JavaThread::MustUnwindAt(const PollSite& site) {
  if (!IsRequested(kTerminateRequest)) return false;
  ClearTermination(Termination::kNone);  // The request may have come after its reason was cleared.
  const Termination reason = requested_termination();
  if (reason == Termination::kNone) return false;
  if (reason >= Termination::kExit || host.boundary == nullptr ||
      (is_unwinding_ && has_exception()))
    return is_unwinding_ = true;
  if (stop_ == nullptr) stop_ = std::make_unique<Stop>(*this);
  return is_unwinding_ = stop_->IsDueAt(site);
}

bool JavaThread::ShouldGiveUpAllocating() {
  return termination() != Termination::kNone || MustUnwindAt({PollSite::kAllocation});
}

bool JavaThread::PollAtHandler(const Class& holder, bool catches_all) {
  if (!holder.loader->is_library()) ResumeUnwinding();
  if (Poll()) return true;
  if (stop_ == nullptr || requested_termination() >= Termination::kExit) return false;
  is_unwinding_ = !stop_->AllowsHandler(holder, catches_all);
  return !is_unwinding_;
}

void JavaThread::ResumeUnwinding() {
  if (stop_ == nullptr || !stop_->has_begun()) return;
  is_unwinding_ = true;
  ThrowTermination(*this);
}

void JavaThread::CleanUp(absl::FunctionRef<void()> job) {
  if (requested_termination() >= Termination::kExit) return;
  Local pending(*this, TakeException());
  const bool was_unwinding = std::exchange(is_unwinding_, false);
  job();
  if (termination() != Termination::kNone) return;
  exception = *pending;
  is_unwinding_ = was_unwinding;
}

}  // namespace gangway
