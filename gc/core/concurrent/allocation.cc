// How Shenandoah and ZGC get from an empty TLAB to memory, or to OutOfMemoryError. A thread goes
// through these steps until one gives it memory, and leaves any of the waits if it is cancelled.
//
//   1. It sleeps briefly if the running cycle is falling behind, which is called pacing.
//   2. It takes a piece of the region that all mutators share, by CAS.
//   3. It takes a new region, unless only those that are reserved for copies are left.
//   4. It stalls, and tries again whenever the running cycle frees something.
//   5. It requests cycles of rising effort, and is served before all other threads after each.
#include <memory>

#include "base/mutex.h"
#include "base/os/threads.h"
#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/core/heap/allocation_stall.h"
#include "gc/core/heap/blocking_scope.h"

namespace gangway::gc {

Block ConcurrentHeap::AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) {
  Pace(self, desired);
  const AllocationRequest request{.minimum = minimum, .desired = desired};
  if (const Block block = TryCurrentRegion(request)) return block;
  const Block block = Satisfy(self, request);
  if (block) OnGrown(regions().region_bytes());
  return block;
}

Region* ConcurrentHeap::ClaimHumongous(Mutator& self, size_t bytes) {
  Pace(self, bytes);
  const Block block = Satisfy(self, {.minimum = bytes, .desired = bytes, .humongous = true});
  return block ? &regions().Of(block.start) : nullptr;
}

void ConcurrentHeap::OnHumongousAllocated(std::span<Region> series) {
  const size_t bytes = series.size() * regions().region_bytes();
  policy_.OnAllocated(bytes);
  OnGrown(bytes);
}

void ConcurrentHeap::OnGrown(size_t bytes) {
  if (idle_watch().OnAllocated(bytes) || (!cycle_running_ && policy_.DueCause() != nullptr))
    thread_.Wake();
  prefaulter_.EnsureReady(0);
  host().OnUsage(Usage());
}

void ConcurrentHeap::Pace(Mutator& self, size_t bytes) {
  constexpr int64_t kStartDelay = 50 * kMicrosecond;
  int64_t delay = 0;
  if (cycle_running_) {
    delay = policy_.PacingDelay(bytes);
  } else if (policy_.DueCause() != nullptr) {
    // Until the collector's thread gets a core, nothing else would hold the heap back.
    thread_.Wake();
    delay = kStartDelay;
  }
  if (delay == 0) return;
  BlockingScope blocking(host(), &self);
  SleepNanos(delay);
}

Block ConcurrentHeap::TryCurrentRegion(const AllocationRequest& request) {
  Region* region = current_.load(std::memory_order_acquire);
  if (region == nullptr || request.humongous) return {};
  return region->Allocate(request.minimum, request.desired);
}

Block ConcurrentHeap::TrySatisfy(const AllocationRequest& request, bool has_collected) {
  ScopedLock lock(mutex_);
  // Another thread may have installed a region meanwhile.
  if (const Block block = TryCurrentRegion(request)) return block;
  const size_t count = DivideUp(request.minimum, regions().region_bytes());
  if (!has_collected &&
      (collecting_for_allocation_ || regions().AvailableCount() < count + policy_.ReservedCount()))
    return {};
  if (request.humongous) {
    const Region* head = regions().TakeSeries(request.minimum);
    return head == nullptr ? Block() : Block{.start = head->bottom, .bytes = request.minimum};
  }
  Region* region = regions().Take(RegionKind::kOld);
  if (region == nullptr && has_collected) region = copy_space_.current();
  if (region == nullptr) return {};
  const Block block = region->Allocate(request.minimum, request.desired);
  current_.store(region, std::memory_order_release);
  policy_.OnAllocated(regions().region_bytes());
  return block;
}

Block ConcurrentHeap::Satisfy(Mutator& self, const AllocationRequest& request) {
  if (const Block block = TrySatisfy(request, false)) return block;
  AllocationStall stall(*this, traits_.style.cycle_collector);
  if (const Block block = AwaitRunningCycle(self, request)) return block;
  return host().IsCancelled(self) ? Block() : CollectForAllocation(self, request);
}

void ConcurrentHeap::OnMemoryFreed() {
  ScopedLock lock(mutex_);
  ++progress_;
  if (stalled_threads() != 0) progressed_.NotifyAll();
}

Block ConcurrentHeap::AwaitRunningCycle(Mutator& self, const AllocationRequest& request) {
  const uint64_t cycles_ended = cycles_ended_;
  for (uint64_t seen = 0; cycle_running_ && cycles_ended_ == cycles_ended;) {
    if (host().IsCancelled(self)) break;
    if (traits_.degenerates && !collecting_for_allocation_) signals_.interrupted = true;
    {
      BlockingScope blocking(host(), &self);
      ScopedLock lock(mutex_);
      ++stalled_threads_;
      const bool progressed = WaitUnlessCancelled(host(), self, progressed_, mutex_, [&] {
        mutex_.AssertHeld();
        return progress_ != seen || !cycle_running_;
      });
      --stalled_threads_;
      if (!progressed) break;
      seen = progress_;
    }
    if (const Block block = TrySatisfy(request, false)) return block;
  }
  return {};
}

Block ConcurrentHeap::CollectForAllocation(Mutator& self, const AllocationRequest& request) {
  const auto cycle_request = std::make_shared<CycleRequest>();
  cycle_request->cause = traits_.stall_cause;
  if (!TakePermitFor(self, *cycle_request)) return {};
  Block block = TrySatisfy(request, false);
  if (block) return block;
  collecting_for_allocation_ = true;
  const Effort first = self.critical_depth == 0 ? first_effort_ : Effort::kUrgent;
  first_effort_ = Effort::kUrgent;
  for (const Effort effort : {Effort::kUrgent, Effort::kThorough, Effort::kClearSoft}) {
    if (effort < first) continue;
    // A holder of the locker would wait for itself.
    if (effort != Effort::kUrgent && self.critical_depth != 0) break;
    // Shenandoah's full collection moves held arrays too, so it must wait for their holders. The
    // permit is given up for that wait.
    if (effort != Effort::kUrgent && traits_.degenerates && !cycle_request->claim &&
        !cycle_request->claim.emplace(locker()).is_granted()) {
      collecting_for_allocation_ = false;
      cycle_request->permit.reset();
      if (!cycle_request->claim->Await(self) || !TakePermitFor(self, *cycle_request)) return {};
      collecting_for_allocation_ = true;
    }
    cycle_request->effort = effort;
    if (!SubmitAndAwait(self, cycle_request)) {
      first_effort_ = effort == Effort::kUrgent ? Effort::kThorough : Effort::kClearSoft;
      break;
    }
    const bool fruitless = policy_.IsAllButFull();
    if (fruitless && effort != Effort::kClearSoft) continue;
    if (overhead_limit_.IsExceededAfter(fruitless)) break;
    block = TrySatisfy(request, true);
    if (block) break;
  }
  collecting_for_allocation_ = false;
  return block;
}

}  // namespace gangway::gc
