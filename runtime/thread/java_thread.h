// A Java thread: its stack, its roots, and the ways in which it polls, waits and is terminated.
//
// A thread is "running" while it may touch the heap, and otherwise counts as stopped. A collector
// may move any object while the thread is stopped, so a place where it can stop is a "safepoint",
// and no raw Object* survives one. docs/invariants.md gives the rules and how they are checked.
//
// By convention a function that takes a JavaThread& runs on that thread, and reports failure by
// leaving an exception pending and returning null or false.
#ifndef GANGWAY_RUNTIME_THREAD_JAVA_THREAD_H_
#define GANGWAY_RUNTIME_THREAD_JAVA_THREAD_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "base/check.h"
#include "base/lock_order.h"
#include "base/os/clock.h"
#include "runtime/object/slot.h"
#include "runtime/object/universe.h"
#include "runtime/thread/poll_site.h"
#include "runtime/thread/sync/lock_stack.h"
#include "runtime/thread/thread_requests.h"
#include "runtime/thread/thread_state.h"
#include "runtime/thread/vm_stack.h"
#include "runtime/thread/wake_signal.h"

namespace gangway {

class Stop;
class Vm;

// Why a thread is being unwound without running any guest handler, in order of weight. The first
// two reasons end one call from the host, as runtime/thread/stop/stop.h describes. The last two end
// the thread wherever it is.
enum class Termination : uint8_t { kNone, kTimeout, kCancelled, kExit, kShutdown };

class JavaThread : public ThreadRequests {
 public:
  struct LocalRoot {
    Object* object;
    LocalRoot* previous;
  };

  // Threads are made and freed by ThreadList.
  JavaThread(Vm& vm, uint32_t id);
  JavaThread(const JavaThread&) = delete;
  JavaThread& operator=(const JavaThread&) = delete;
  ~JavaThread();

  Vm& vm() const { return vm_; }
  uint32_t id() const { return id_; }
  VmStack& stack() { return stack_; }

  // The VM's metadata is one load away from the thread, which the engine keeps in a register.
  Universe& universe() const { return Metadata<Universe>(Metaspace::kUniverseOffset); }
  const KnownFields& fields() const { return universe().fields; }
  template <typename T>
  T& Metadata(MetaOffset offset) const {
    return *reinterpret_cast<T*>(metaspace_base_ + offset);
  }
  MetaOffset OffsetOf(const void* metadata) const {
    return static_cast<MetaOffset>(static_cast<const char*>(metadata) - metaspace_base_);
  }
  // `Field` is the collector's type for references.
  template <typename Field>
  Field* RootSlot(gc::RootId root) const {
    return static_cast<Field*>(root_slots_) + root;
  }
  Class& ClassOf(const Object* object) const { return Metadata<Class>(object->shape_id()); }

  bool has_exception() const { return exception != nullptr; }
  Object* TakeException() {
    Object* taken = exception;
    exception = nullptr;
    return taken;
  }

  // The next of this thread's own pseudo-random numbers. It is never 0.
  uint32_t NextRandom() {
    random_state_ ^= random_state_ << 13;
    random_state_ ^= random_state_ >> 17;
    return random_state_ ^= random_state_ << 5;
  }

  // Running and polling; see java_thread.cc.

  // An outermost entry: moves to the thread's own stack and runs `job` there.
  void Enter(absl::FunctionRef<void()> job);
  // Leave and re-enter the running state; see BlockingRegion. Neither needs a fence, since whoever
  // stops the world issues one for every core.
  void BeginBlocking() {
    AssertSafepointAllowed();
    running_.store(false, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (IsAnyRequested(kSafepointRequest | kFenceRequest)) [[unlikely]]
      AcknowledgeSafepoint();
  }
  void EndBlocking() {
    GW_ASSERT(!is_running());
    running_.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (IsAnyRequested(kSafepointRequest | kFenceRequest)) [[unlikely]]
      WaitAtSafepoint();
    OnResume();
  }

  // Call it first in a function that reaches a safepoint only now and then, such as when a class is
  // not loaded yet. A caller that forgets the rare case is then caught in the common one too: a
  // checked build fails if safepoints are forbidden here, and the stress mode may collect.
  void MaybeSafepoint() {
    AssertSafepointAllowed();
    if (IsRequested(kStressRequest)) [[unlikely]]
      StressSafepoint();
  }
  // The first half of that, for a function whose own arguments are still raw references.
  void AssertSafepointAllowed() const {
    if constexpr (kCheckedBuild) CheckSafepointAllowed();
  }

  // A safepoint, for long work in C++. False once the thread is terminated.
  [[nodiscard]] bool Poll() { return !MustServePoll() || ServePoll(); }
  [[nodiscard]] bool Poll(const PollSite& site) { return !MustServePoll() || ServePoll(site); }
  // For an engine that found `needed` at or beyond the limit word: polls, and grows the stack or
  // throws StackOverflowError. `callee` is null at a loop. A thread that is looking for a place to
  // stop or yield keeps the word tripped, so on true the engine must go on without testing again.
  [[nodiscard]] bool HandleLimit(const Slot* needed, const Method* callee);
  // Has the next HandleLimit call ReclaimMemory, and makes that come soon.
  void RequestReclaim() {
    wants_reclaim_ = true;
    limit_.store(0);
  }
  // In the stress mode, now and then has one of the next calls or loops count as a safepoint.
  void SampleEnginePolls();

  // Waiting; see waiting.cc.

  // The one way to wait. Returns after a Wake, at the deadline, or for no reason, so callers loop
  // on their condition. False once the thread is terminated.
  [[nodiscard]] bool Block(Deadline deadline = kNoDeadline,
                           const PollSite& site = {PollSite::kWait});
  // As Block, but also ends when a descriptor is ready. Gives how many are, or a negated errno,
  // which is EINTR once the thread is terminated.
  [[nodiscard]] int BlockOn(std::span<pollfd> events, Deadline deadline);
  // For any thread that keeps this one from being freed.
  void Wake();
  // For whoever suspends and resumes this thread's stack.
  WakeSignal& wake_signal() { return wake_signal_; }

  // Termination; see termination.cc.

  // Unwinds the thread to its outermost entry, from one of its next polls or waits on. It is for
  // any thread that keeps this one from being freed.
  void Terminate(Termination reason);
  Termination requested_termination() const { return termination_.load(std::memory_order_acquire); }
  // The reason, once it is taking effect. That is not so while the thread is looking for a place
  // to stop, or while the library is cleaning up after it.
  Termination termination() const {
    const Termination reason = requested_termination();
    return reason >= Termination::kExit || is_unwinding_ ? reason : Termination::kNone;
  }
  // Null unless a poll has noticed a timeout or a cancellation.
  Stop* stop() const { return stop_.get(); }
  // The poll before a catch clause of `holder` is tried. False if the clause must be skipped.
  [[nodiscard]] bool PollAtHandler(const Class& holder, bool catches_all);
  // For the heap, in a long allocation. It reaches no safepoint and throws nothing, but on true
  // the thread is terminated.
  [[nodiscard]] bool ShouldGiveUpAllocating();
  // If a stop has begun, throws its error in place of whatever the library has made of it.
  void ResumeUnwinding();
  // Runs library code on behalf of a thread that has an exception pending, and keeps that pending.
  void CleanUp(absl::FunctionRef<void()> job);
  // Makes the thread usable again after it has unwound, unless the reason is weightier than
  // `at_most`. An exit or a shutdown is final.
  void ClearTermination(Termination at_most = Termination::kCancelled);

  // With its frames, these five are the thread's roots.
  Object* exception = nullptr;
  LocalRoot* locals = nullptr;  // The newest Local.
  LockStack locks;
  Object* virtual_thread = nullptr;  // The one that it is carrying, or null.
  Object* scoped_value_cache = nullptr;

  FrameState frames;
  HostCallState host;
  HoldCounts holds;
  LinkingState linking;
  CpuUsage cpu;
  ThreadIdentity identity;
  WaitState waits;
  AllocationRetries allocation_retries;

 private:
  friend class NoSafepointScope;
  friend class ThreadList;
  friend struct ThreadLayout;

  bool MustServePoll() const {
    AssertSafepointAllowed();
    return IsAnyRequested(kPolledRequests | kStressRequest);
  }
  bool ServePoll();
  bool ServePoll(const PollSite& site);
  bool ServeRequests(const PollSite& site);
  void AcknowledgeSafepoint();
  void WaitAtSafepoint();
  void CheckSafepointAllowed() const;
  void StressSafepoint();
  void StressEnginePoll();

  bool SleepUntil(Deadline deadline);
  void StandStill();
  bool IsDaemonWaitingForWork(Deadline deadline) const;
  void GiveUpOsThread();

  bool MustUnwindAt(const PollSite& site);

  char* const metaspace_base_;
  void* const root_slots_;
  Vm& vm_;
  const uint32_t id_;
  uint32_t random_state_;
  WakeSignal wake_signal_;
  std::atomic<Termination> termination_{Termination::kNone};
  bool is_unwinding_ = false;
  bool wants_reclaim_ = false;
  // The stress mode counts the engine's poll that takes this to zero.
  uint8_t polls_until_stress_ = 0;
  [[no_unique_address]] CheckedOnly<uint32_t> no_safepoint_scopes_;
  VmStack stack_;
  std::unique_ptr<Stop> stop_;
};

// A scope for system calls and host code, in which the thread counts as stopped. It touches no
// object, and raw references do not survive it.
class BlockingRegion {
 public:
  explicit BlockingRegion(JavaThread& thread) : thread_(thread) {
    thread.MaybeSafepoint();
    thread.BeginBlocking();
  }
  BlockingRegion(const BlockingRegion&) = delete;
  BlockingRegion& operator=(const BlockingRegion&) = delete;
  ~BlockingRegion() { thread_.EndBlocking(); }

 private:
  JavaThread& thread_;
};

// A scope in which no object moves, so that raw references and pointers into arrays stay good. It
// does nothing to make that so. In a checked build, whatever might reach a safepoint inside it
// aborts, even if it would not have this time. In a release build it costs nothing.
class NoSafepointScope {
 public:
  explicit NoSafepointScope(JavaThread& thread) : thread_(thread) {
    if constexpr (kCheckedBuild) ++thread_.no_safepoint_scopes_.get();
  }
  NoSafepointScope(const NoSafepointScope&) = delete;
  NoSafepointScope& operator=(const NoSafepointScope&) = delete;
  ~NoSafepointScope() {
    if constexpr (kCheckedBuild) --thread_.no_safepoint_scopes_.get();
  }

 private:
  JavaThread& thread_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_JAVA_THREAD_H_
