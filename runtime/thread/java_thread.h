// A Java thread is "running" while it may touch the heap, and otherwise counts
// as stopped. Others reach it through Request(), which trips its limit word:
// every call and every loop compares that word with the frame pointer.
//
// By convention a function that takes a JavaThread& runs on that thread, and
// reports failure by leaving an exception pending (and returning null or false).
#ifndef GANGWAY_RUNTIME_THREAD_JAVA_THREAD_H_
#define GANGWAY_RUNTIME_THREAD_JAVA_THREAD_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "gc/mutator.h"
#include "runtime/object/slot.h"
#include "runtime/object/universe.h"
#include "runtime/thread/cpu_clock.h"
#include "runtime/thread/lock_stack.h"
#include "runtime/thread/poll_site.h"
#include "runtime/thread/vm_stack.h"

struct pollfd;  // NOLINT(readability-identifier-naming)

namespace gangway {

class HostContext;
class Stop;
class StopBoundary;
class Task;
class Vm;
struct PendingDefinition;

using Deadline = std::chrono::steady_clock::time_point;
inline constexpr Deadline kNoDeadline = Deadline::max();
// Saturates just short of kNoDeadline.
Deadline DeadlineAfter(std::chrono::nanoseconds wait);

// Why a thread is being unwound without running any guest handler. The first two end one call from
// the host, as runtime/thread/stop.h describes. The last two end the thread wherever it is.
enum class Termination : uint8_t { kNone, kTimeout, kCancelled, kExit, kShutdown };

class JavaThread : public gc::Mutator {
 public:
  enum RequestBit : uint32_t {
    kStopRequest = 1,
    kTerminateRequest = 2,
    kYieldRequest = 4,
    // Stays set, and no poll serves it: the system cannot fence this thread, so it fences itself.
    kFenceRequest = 8,
  };

  struct LocalRoot {
    Object* object;
    LocalRoot* previous;
  };
  using HeldLock = gangway::HeldLock;

  // Threads are made and freed by ThreadList.
  JavaThread(Vm& vm, uint32_t id);
  JavaThread(const JavaThread&) = delete;
  JavaThread& operator=(const JavaThread&) = delete;
  ~JavaThread();

  Vm& vm() const { return vm_; }
  uint32_t id() const { return id_; }
  VmStack& stack() { return stack_; }
  Universe& universe() const { return Metadata<Universe>(Metaspace::kUniverseOffset); }
  const KnownFields& fields() const { return universe().fields; }
  template <typename T>
  T& Metadata(MetaOffset offset) const {
    return *reinterpret_cast<T*>(metaspace_base_ + offset);
  }
  MetaOffset OffsetOf(const void* metadata) const {
    return static_cast<MetaOffset>(static_cast<const char*>(metadata) - metaspace_base_);
  }
  Class& ClassOf(const Object* object) const { return Metadata<Class>(object->shape_id()); }

  bool has_exception() const { return exception != nullptr; }
  Object* TakeException() {
    Object* taken = exception;
    exception = nullptr;
    return taken;
  }

  // An outermost entry: moves to the thread's own stack and runs `job` there.
  void Enter(absl::FunctionRef<void()> job);

  // Leave and re-enter the running state; see BlockingRegion. Neither needs a
  // fence, since whoever stops the world issues one for every core.
  void BeginBlocking() {
    running_.store(false, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (IsAnyRequested(kStopRequest | kFenceRequest)) [[unlikely]]
      AcknowledgeStop();
  }
  void EndBlocking() {
    running_.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (IsAnyRequested(kStopRequest | kFenceRequest)) [[unlikely]]
      StopHere();
    OnResume();
  }
  bool is_running() const { return running_.load(std::memory_order_acquire); }

  // A safepoint, for long work in C++. False once the thread is terminated.
  [[nodiscard]] bool Poll() { return !has_requests() || ServeRequests(); }
  [[nodiscard]] bool Poll(const PollSite& site) { return !has_requests() || ServeRequests(site); }
  bool has_requests() const { return IsAnyRequested(kPolledRequests); }
  // The poll before a catch clause of `holder` is tried. False if the clause must be skipped.
  [[nodiscard]] bool PollAtHandler(const Class& holder, bool catches_all);
  // For the heap, in a long allocation. It reaches no safepoint and throws nothing, but on true
  // the thread is terminated.
  [[nodiscard]] bool ShouldGiveUpAllocating();
  // For an engine that found `needed` at or beyond the limit word: polls, and grows
  // the stack or throws StackOverflowError. `callee` is null at a loop. A thread that is looking
  // for a place to stop or yield keeps the word tripped, so the engine must then go on regardless.
  [[nodiscard]] bool HandleLimit(const Slot* needed, const Method* callee);
  bool IsBeyondLimit(const Slot* slot) const {
    return reinterpret_cast<uintptr_t>(slot) >= limit_.load(std::memory_order_relaxed);
  }

  // Has the next HandleLimit call MakeRoom, and makes that come soon.
  void RequestRoom() {
    wants_room_ = true;
    limit_.store(0);
  }

  // The one way to wait. Returns after a Wake, at the deadline, or for no reason,
  // so callers loop on their condition. False once the thread is terminated.
  [[nodiscard]] bool Block(Deadline deadline = kNoDeadline,
                           const PollSite& site = {PollSite::kWait});
  // As Block, but also ends when a descriptor is ready. Gives how many are, or a negated
  // errno, which is EINTR once the thread is terminated.
  [[nodiscard]] int BlockOn(std::span<pollfd> events, Deadline deadline);

  // These may be called from any thread that keeps this one from being freed.
  void Wake();
  void Request(RequestBit bit);
  void Withdraw(RequestBit bit) { requests_.fetch_and(~bit); }
  bool IsRequested(RequestBit bit) const { return IsAnyRequested(bit); }
  // Unwinds the thread to its outermost entry, from one of its next polls or waits on.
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
  // If a stop has begun, throws its error in place of whatever the library has made of it.
  void ResumeUnwinding();
  // Runs library code on behalf of a thread that has an exception pending, and keeps that pending.
  void CleanUp(absl::FunctionRef<void()> job);
  // Makes the thread usable again, after it has unwound, unless the reason is
  // weightier than `at_most`. An exit or a shutdown is final.
  void ClearTermination(Termination at_most = Termination::kCancelled);

  // The engine's newest frame and instruction, while the thread is outside its handlers.
  Slot* frame = nullptr;
  const void* pc = nullptr;
  // A call instruction that has just polled, and is being run again.
  const void* polled_call = nullptr;
  Object* exception = nullptr;
  LocalRoot* locals = nullptr;
  // The arguments of the innermost AccessController.executePrivileged.
  const Slot* privileged = nullptr;
  LockStack locks;
  // Strong roots, since other threads read them: the java.lang.Thread, and the
  // object whose monitor this thread waits for or in.
  gc::RootId object_root = 0;
  gc::RootId monitor_root = 0;
  uint32_t hash_state;
  // How many class initialisers and loaders this thread is inside.
  uint32_t linking_depth = 0;
  // The classes whose supertypes it is loading, newest first.
  const PendingDefinition* defining = nullptr;
  std::atomic<bool> park_permit{false};
  bool daemon = false;
  bool counts_as_guest = false;
  std::atomic<bool> is_library_daemon{false};
  // Inside a call that the host has made, or a task that it is resuming.
  std::atomic<bool> in_host_call{false};
  // Its calls from the host start and stop `cpu_clock`, since the guest has asked for such times.
  bool meters_host_calls = false;
  // What it holds of java.util.concurrent's: exclusive locks, read locks and stamps, and the
  // semaphores' permits that it has taken during this call from the host. See holdings.h.
  int32_t owned_locks = 0;
  int32_t ownerless_locks = 0;
  int32_t permits = 0;
  bool gives_permits_back = false;
  StopBoundary* boundary = nullptr;  // The innermost.
  Task* task = nullptr;
  std::shared_ptr<HostContext> host_context;
  // How often it has queued for a monitor, and how often it has waited, slept or parked.
  uint32_t blocked_count = 0;
  uint32_t waited_count = 0;
  CpuClock cpu_clock;
  // What MakeRoomForHeap knows of the slow allocation that is under way.
  struct {
    uint64_t reclaims_seen = 0;
    uint32_t retries = 0;
  } heap_allocation;

 private:
  // In BlockOn, the state is kPolling plus the descriptor that wakes the thread.
  enum WakeState : uint32_t { kIdle, kWoken, kAsleep, kSuspended, kPolling };
  friend class Task;
  friend class ThreadList;
  friend void DriveThread(JavaThread& thread, bool has_ended);

  static constexpr uint32_t kPolledRequests = kStopRequest | kTerminateRequest | kYieldRequest;

  bool IsAnyRequested(uint32_t bits) const {
    return (requests_.load(std::memory_order_acquire) & bits) != 0;
  }
  bool ServeRequests(const PollSite& site);
  bool ServeRequests();
  bool MustUnwindAt(const PollSite& site);
  // False if the deadline passed with no Wake.
  bool SleepUntil(Deadline deadline);
  void GiveUpOsThread();
  void AcknowledgeStop();
  void StopHere();

  std::atomic<uintptr_t> limit_{0};
  char* const metaspace_base_;
  std::atomic<uint32_t> requests_{0};
  std::atomic<bool> running_{false};
  std::atomic<Termination> termination_{Termination::kNone};
  bool is_unwinding_ = false;
  bool wants_room_ = false;
  std::atomic<uint32_t> wake_state_{0};
  Vm& vm_;
  const uint32_t id_;
  VmStack stack_;
  std::unique_ptr<Stop> stop_;
};

// A scope for system calls and host code. It touches no object, and raw
// references do not survive it.
class BlockingRegion {
 public:
  explicit BlockingRegion(JavaThread& thread) : thread_(thread) { thread.BeginBlocking(); }
  BlockingRegion(const BlockingRegion&) = delete;
  BlockingRegion& operator=(const BlockingRegion&) = delete;
  ~BlockingRegion() { thread_.EndBlocking(); }

 private:
  JavaThread& thread_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_JAVA_THREAD_H_
