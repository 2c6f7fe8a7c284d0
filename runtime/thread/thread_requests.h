// The few words through which other threads get a Java thread's attention.
//
// Whoever wants something sets a request bit and then "trips" the limit word, by making it zero.
// That word normally holds the end of the thread's Java stack, and the engine compares the frame
// pointer with it at every call and every loop. So one comparison checks for stack overflow,
// safepoints, time limits and the end of a slice, and JavaThread::HandleLimit finds out which.
#ifndef GANGWAY_RUNTIME_THREAD_THREAD_REQUESTS_H_
#define GANGWAY_RUNTIME_THREAD_THREAD_REQUESTS_H_

#include <atomic>
#include <cstdint>

#include "gc/mutator.h"
#include "runtime/object/slot.h"

namespace gangway {

// All of its public functions are for any thread that keeps this one from being freed.
class ThreadRequests : public gc::Mutator {
 public:
  enum RequestBit : uint32_t {
    kSafepointRequest = 1,  // Wait until the world is resumed.
    kTerminateRequest = 2,  // Unwind; see JavaThread::Terminate.
    kYieldRequest = 4,      // The task's slice has ended.
    // The host has paused the VM. Only the polls of Java code serve it, so that the VM can still be
    // inspected.
    kStandStillRequest = 8,
    // The last two stay set, and no poll serves them.
    kFenceRequest = 16,   // The system cannot fence this thread, so it fences itself.
    kStressRequest = 32,  // Collect at safepoints; see JavaThread::MaybeSafepoint.
  };

  void Request(RequestBit bit) {
    requests_.fetch_or(bit);
    limit_.store(0);
  }
  void Withdraw(RequestBit bit) { requests_.fetch_and(~bit); }
  bool IsRequested(RequestBit bit) const { return IsAnyRequested(bit); }
  // Whether a poll has anything to do.
  bool has_requests() const { return IsAnyRequested(kPolledRequests); }

  bool IsBeyondLimit(const Slot* slot) const {
    return reinterpret_cast<uintptr_t>(slot) >= limit_.load(std::memory_order_relaxed);
  }

  // A running thread may touch the heap, so a pause must wait for it. Any other counts as stopped.
  bool is_running() const { return running_.load(std::memory_order_acquire); }

 protected:
  static constexpr uint32_t kPolledRequests = kSafepointRequest | kTerminateRequest | kYieldRequest;

  bool IsAnyRequested(uint32_t bits) const {
    return (requests_.load(std::memory_order_acquire) & bits) != 0;
  }

  std::atomic<uintptr_t> limit_{0};
  std::atomic<uint32_t> requests_{0};
  std::atomic<bool> running_{false};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_THREAD_REQUESTS_H_
