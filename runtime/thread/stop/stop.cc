#include "runtime/thread/stop/stop.h"

#include <algorithm>
#include <ctime>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "runtime/object/fields.h"
#include "runtime/thread/stop/stop_boundary.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/compiled_code.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The stages that stop.h lists. After kEnd the library's handlers may get one more kBrief, and a
// thread that was waiting for a core gets kOvertime. Together these keep a call within 10 ms of its
// deadline.
constexpr std::chrono::milliseconds kBrief{1};
constexpr std::chrono::milliseconds kPatience{5};
constexpr std::chrono::milliseconds kEnd{8};
constexpr std::chrono::microseconds kOvertime{500};
// Up to 100 microseconds may pass between two polls, in a long leaf, so not many can be skipped.
constexpr int kMostSkippedPolls = 15;

// Whether the thread holds a monitor beyond its first `entries`, other than `released`. A null
// entry is of a monitor that it gave up in Object.wait.
bool HoldsMonitorSince(const JavaThread& thread, size_t entries, const Object* released) {
  for (size_t i = thread.locks.size(); i > entries; --i) {
    const Object* object = thread.locks[i - 1].object;
    if (object != nullptr && object != released) return true;
  }
  return false;
}

// Whether one of the first `entries` was given up in a wait. Those are an outer call's, which
// believes that it still holds them.
bool HasLostMonitor(const JavaThread& thread, size_t entries) {
  for (size_t i = 0; i < std::min<size_t>(entries, thread.locks.size()); ++i) {
    if (thread.locks[i].object == nullptr) return true;
  }
  return false;
}

}  // namespace

// Machine code leaves out the polls of the calls that it has inlined. So a thread that is being
// stopped runs only in the interpreter, which enters no machine code while a request is pending.
Stop::Stop(JavaThread& thread) : thread_(thread), grace_(kBrief), end_(kEnd) {
  if (auto* compiled = thread.vm().FindPart<CompiledCode>()) compiled->InterpretFrames(thread);
}

// What the thread held when the outermost call began that this stop ends. A timeout ends the calls
// whose time is up, and an interrupt ends all of them.
const Holdings& Stop::HoldingsToReach() const {
  const bool is_timeout = thread_.requested_termination() == Termination::kTimeout;
  const StopBoundary* outermost = thread_.host.boundary;
  const StopBoundary* expired = nullptr;
  for (const StopBoundary* each = outermost; each != nullptr; each = each->outer()) {
    outermost = each;
    if (is_timeout && each->is_time_up()) expired = each;
  }
  return (expired != nullptr ? expired : outermost)->before();
}

bool Stop::IsDueAt(const PollSite& site) {
  // A collection that did not satisfy the allocation is likely to be followed by another.
  if (site.kind == PollSite::kAllocation) grace_.CountGap();
  grace_.Tick(thread_.frames.newest);
  polls_to_skip_ = 0;
  const Holdings& before = HoldingsToReach();
  auto skips_handlers = [&] { return site.kind == PollSite::kBackEdge && !CanSkipOwnHandlers(); };
  // A class whose loader or initialiser throws is lost, so no place inside either will do.
  const bool is_linking = thread_.linking.depth > before.linking;
  if (is_linking || !CanThrowAt(site, before) || skips_handlers()) {
    const bool is_running = site.kind == PollSite::kCall || site.kind == PollSite::kBackEdge;
    if (!IsOutOfTime(is_running && !is_linking)) {
      if (is_running) PlanSkipping(site, before);
      return false;
    }
    if (NewestFrames(thread_).AnyInLibrary(CodeKind::kConcurrency) || skips_handlers())
      has_cut_library_short_ = true;
    is_forced_ = true;
  }
  MarkThrown();
  return true;
}

// On a busy machine the grace may pass while the thread waits for a core. The library then gets a
// little processor time more, since giving up would save next to nothing and cost the VM.
bool Stop::IsOutOfTime(bool is_running_library) {
  if (is_forced_ || grace_.elapsed() < end_) return is_forced_;
  const std::optional<int64_t> nanos =
      is_running_library ? ReadClock(CLOCK_THREAD_CPUTIME_ID) : std::nullopt;
  if (!nanos) return true;
  const std::chrono::nanoseconds now(*nanos);
  if (!overtime_start_) overtime_start_ = now;
  return std::chrono::abs(now - *overtime_start_) >= kOvertime;  // A task may change OS threads.
}

// Decides which of the next polls SkipsPoll may let by, because their answer would be the same.
void Stop::PlanSkipping(const PollSite& site, const Holdings& before) {
  if (has_begun()) return;
  const bool must_let_go = thread_.linking.depth > before.linking ||
                           (CountHolds() > before.count() && grace_.elapsed() < kPatience);
  if (must_let_go) {
    skips_from_ = nullptr;
    holds_ = before.count() + 1;
  } else if (NewestFrames(thread_).IsFrameAllLibrary()) {
    // The loop of a frame that has lasted may be a good place, so its own polls are all judged.
    const bool seeks_loop = site.kind == PollSite::kCall && grace_.HasLasted(thread_.frames.newest);
    skips_from_ = thread_.frames.newest + (seeks_loop ? 1 : 0);
  } else {
    return;
  }
  polls_to_skip_ = kMostSkippedPolls;
}

// Applies the stages of stop.h to this poll.
bool Stop::CanThrowAt(const PollSite& site, const Holdings& before) {
  const Holdings now(thread_);
  const bool holds_monitor = site.released == nullptr
                                 ? now.monitors > before.monitors
                                 : HoldsMonitorSince(thread_, before.monitors, **site.released);
  const bool holds = holds_monitor || now.locks > before.locks;
  const bool may_let_go = (holds || thread_.holds.permits > 0) && grace_.elapsed() < kPatience;
  if (may_let_go && !has_begun()) return false;
  if (site.kind == PollSite::kPark) return !may_let_go && CanLeavePark(holds);

  const NewestFrames frames(thread_);
  const bool calls_guest = site.callee != nullptr && !IsLibraryCode(*site.callee);
  if (is_thrown_ && (calls_guest || !frames.is_in_library())) return true;
  if (has_interrupted_ && !frames.is_in_library() && site.kind != PollSite::kAllocation &&
      !thread_.has_exception()) {
    // The wait succeeded in spite of the interrupt, so nothing has been cut short yet.
    TakeBackInterrupt();
    thread_.host.boundary->was_stopped = false;
  }
  return !may_let_go && CanThrowIn(frames, site, holds);
}

// An error thrown at a loop meets no handler of its own frame. That is fine for the guest's, which
// never run anyway, but not for the library's.
bool Stop::CanSkipOwnHandlers() {
  const NewestFrames::Handlers handlers = NewestFrames(thread_).FindHandlers();
  has_skipped_finally_ = has_skipped_finally_ || handlers.guest_finally;
  return !handlers.of_library;
}

bool Stop::CanThrowIn(const NewestFrames& frames, const PollSite& site, bool holds) const {
  // A pool or a future may be running somebody else's task here, which should get to finish.
  if (ExpectsException(frames, site))
    return grace_.elapsed() >= kBrief || !frames.Any(CodeKind::kConcurrency);
  if (holds || grace_.lasting_frame() == nullptr) return false;
  if (site.kind != PollSite::kCall && grace_.HasLasted(frames.frame()))
    return !frames.AnyInLibrary(CodeKind::kLoopThatMustFinish, frames.frame());
  // Deep recursion, as in a regular expression, may never come back to a frame that has lasted.
  return grace_.elapsed() >= kPatience &&
         !frames.AnyInLibrary(CodeKind::kConcurrency, grace_.lasting_frame());
}

// Whether any library code beneath is written to cope with an exception from here.
bool Stop::ExpectsException(const NewestFrames& frames, const PollSite& site) const {
  if (!frames.is_in_library() || (site.callee != nullptr && !IsLibraryCode(*site.callee)))
    return true;
  if (site.is_wait()) return frames.method().is_native() || frames.IsIn(CodeKind::kInputOutput);
  if (is_thrown_) return false;  // The library is cleaning up: it may allocate, and close files.
  if (site.kind == PollSite::kAllocation)
    return !frames.AnyInLibrary(CodeKind::kConcurrency, grace_.lasting_frame());
  return site.kind == PollSite::kWork && grace_.elapsed() >= kBrief &&
         frames.IsIn(CodeKind::kInputOutput);
}

// Whether a parked thread may be thrown out of its wait. On true, Park takes it out of the lock's
// queue.
bool Stop::CanLeavePark(bool holds) {
  const NewestFrames::LockFrames park = NewestFrames(thread_).FindLockFrames();
  const NewestFrames caller(thread_, park.count);
  if (park.is_in_condition && !caller.is_in_library()) {
    // A thread that has been signalled should act on it, since no other will.
    const ClassLibrary& library = thread_.vm().library();
    return library.TryLeaveCondition(thread_) ||
           (grace_.elapsed() >= kPatience && library.IsInLockQueue(thread_));
  }
  if (!park.is_in_condition && !caller.IsIn(CodeKind::kConcurrency))
    return CanThrowIn(caller, {PollSite::kWait}, holds);

  // A queue, a pool or a future is waiting, and only its own code knows how to back out.
  const bool is_long = grace_.HasLasted(thread_.frames.newest) || grace_.elapsed() >= kPatience;
  if (!is_long || IsInterrupted(thread_, /*clear=*/false)) return false;
  if (has_interrupted_) return !park.is_in_condition && caller.IsIn(CodeKind::kAbandonableWait);
  Begin();
  has_interrupted_ = true;
  SetInterrupted(true);
  thread_.Wake();
  return false;
}

// The library keeps a virtual thread's flag and its carrier's alike.
void Stop::SetInterrupted(bool interrupted) {
  for (Object* object : {ThreadObject(thread_), CurrentThreadObject(thread_)})
    SetField<bool>(thread_, object, thread_.fields().thread_interrupted, interrupted);
}

void Stop::TakeBackInterrupt() {
  if (std::exchange(has_interrupted_, false)) SetInterrupted(false);
}

void Stop::AbandonTaskScopes() {
  if (const std::optional<size_t> kept = thread_.host.boundary->fewest_scopes())
    thread_.vm().library().AbandonTaskScopes(thread_, *kept);
}

void Stop::Begin() {
  GW_ASSERT(thread_.host.boundary != nullptr);
  polls_to_skip_ = 0;
  thread_.host.boundary->was_stopped = true;
  if (!has_begun()) end_ = std::max(end_, grace_.elapsed() + kBrief);
}

void Stop::MarkThrown() {
  Begin();
  // Handlers run in old frames, but their loops are new.
  if (!std::exchange(is_thrown_, true)) grace_.ForgetFrames();
}

bool Stop::AllowsHandler(const Class& holder, bool catches_all) {
  MarkThrown();
  if (!holder.loader->is_library()) {
    has_skipped_finally_ = has_skipped_finally_ || catches_all;
    return false;
  }
  if (NewestFrames(thread_).IsIn(CodeKind::kEndlessRetry)) return false;
  AbandonTaskScopes();  // Or the handler of a scoped value would wait for their subtasks.
  grace_.Tick(thread_.frames.newest);
  if (!IsOutOfTime(/*is_running_library=*/true)) return true;
  if (catches_all || thread_.vm().library().HasVitalHandlers(holder)) has_cut_library_short_ = true;
  return false;
}

const char* Stop::Finish(const Holdings& before) {
  TakeBackInterrupt();
  AbandonTaskScopes();
  const Holdings now(thread_);
  if (now.linking > before.linking) return "was loading or initialising a class";
  if (HoldsMonitorSince(thread_, before.monitors, nullptr) ||
      HasLostMonitor(thread_, before.monitors)) {
    return "held a monitor";
  }
  if (now.locks > before.locks) return "held a lock";
  // A permit may be a signal from another thread, which nobody means to give back.
  if (thread_.holds.permits > 0 && (has_skipped_finally_ || thread_.holds.gives_permits_back))
    return "held a semaphore's permit";
  return has_cut_library_short_ ? "was half way through an operation of the class library"
                                : nullptr;
}

}  // namespace gangway
