// The way from an empty TLAB to memory, or to OutOfMemoryError. In order: a short
// wait, if a running cycle is falling behind; the shared region by CAS; a new
// region, short of the reserve; a stall until the running cycle frees some; and
// cycles of rising effort, which the thread orders. A cancelled thread leaves any of these waits.
#include <chrono>
#include <memory>
#include <thread>

#include "base/mutex.h"
#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/core/heap/blocking.h"

namespace gangway::gc {

Block ConcurrentHeap::AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) {
  Pace(self, desired);
  const Request request{.minimum = minimum, .desired = desired};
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

void ConcurrentHeap::OnHumongousAllocated(std::span<Region> run) {
  const size_t bytes = run.size() * regions().region_bytes();
  policy_.OnAllocated(bytes);
  OnGrown(bytes);
}

void ConcurrentHeap::OnGrown(size_t bytes) {
  if (idle_watch().OnAllocated(bytes) || (!cycle_running_ && policy_.DueCause() != nullptr))
    thread_.Wake();
  prefaulter_.Want(0);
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
  Blocking blocking(host(), &self);
  std::this_thread::sleep_for(std::chrono::nanoseconds(delay));
}

Block ConcurrentHeap::TryCurrentRegion(const Request& request) {
  Region* region = current_.load(std::memory_order_acquire);
  if (region == nullptr || request.humongous) return {};
  return region->Allocate(request.minimum, request.desired);
}

Block ConcurrentHeap::TrySatisfy(const Request& request, bool rescuer) {
  ScopedLock lock(mutex_);
  // Another thread may have installed a region meanwhile.
  if (const Block block = TryCurrentRegion(request)) return block;
  const size_t count = DivideUp(request.minimum, regions().region_bytes());
  if (!rescuer && (rescuing_ || regions().AvailableCount() < count + policy_.ReservedCount()))
    return {};
  if (request.humongous) {
    const Region* head = regions().TakeRun(request.minimum);
    return head == nullptr ? Block() : Block{.start = head->bottom, .bytes = request.minimum};
  }
  Region* region = regions().Take(RegionKind::kOld);
  if (region == nullptr && rescuer) region = copy_space_.current();
  if (region == nullptr) return {};
  const Block block = region->Allocate(request.minimum, request.desired);
  current_.store(region, std::memory_order_release);
  policy_.OnAllocated(regions().region_bytes());
  return block;
}

Block ConcurrentHeap::Satisfy(Mutator& self, const Request& request) {
  if (const Block block = TrySatisfy(request, false)) return block;
  AllocationStall stall(*this, traits_.cycles);
  if (const Block block = AwaitRunningCycle(self, request)) return block;
  return host().IsCancelled(self) ? Block() : Rescue(self, request);
}

void ConcurrentHeap::OnMemoryFreed() {
  ScopedLock lock(mutex_);
  ++progress_;
  if (stalled_threads() != 0) progressed_.NotifyAll();
}

Block ConcurrentHeap::AwaitRunningCycle(Mutator& self, const Request& request) {
  const uint64_t cycles_ended = cycles_ended_;
  for (uint64_t seen = 0; cycle_running_ && cycles_ended_ == cycles_ended;) {
    if (host().IsCancelled(self)) break;
    if (traits_.degenerates && !rescuing_) signals_.interrupted = true;
    {
      Blocking blocking(host(), &self);
      ScopedLock lock(mutex_);
      ++stalled_threads_;
      const bool progressed = WaitUnlessCancelled(
          host(), self, progressed_, mutex_, [&] { return progress_ != seen || !cycle_running_; });
      --stalled_threads_;
      if (!progressed) break;
      seen = progress_;
    }
    if (const Block block = TrySatisfy(request, false)) return block;
  }
  return {};
}

Block ConcurrentHeap::Rescue(Mutator& self, const Request& request) {
  // A heap that stays this full would do little but collect.
  constexpr uint32_t kMaxFruitlessRescues = 4;
  const auto order = std::make_shared<Order>();
  order->cause = traits_.stall_cause;
  if (!TakeTurnFor(self, *order)) return {};
  Block block = TrySatisfy(request, false);
  if (block) return block;
  rescuing_ = true;
  const Effort first = self.critical_depth == 0 ? first_effort_ : Effort::kUrgent;
  first_effort_ = Effort::kUrgent;
  for (const Effort effort : {Effort::kUrgent, Effort::kThorough, Effort::kClearSoft}) {
    if (effort < first) continue;
    // A holder of the locker would wait for itself.
    if (effort != Effort::kUrgent && self.critical_depth != 0) break;
    // A full collection moves held arrays too.
    if (effort != Effort::kUrgent && traits_.degenerates && !order->claim &&
        !order->claim.emplace(locker()).is_granted()) {
      rescuing_ = false;
      order->turn.reset();
      if (!order->claim->Await(self) || !TakeTurnFor(self, *order)) return {};
      rescuing_ = true;
    }
    order->effort = effort;
    if (!PlaceAndAwait(self, order)) {
      first_effort_ = effort == Effort::kUrgent ? Effort::kThorough : Effort::kClearSoft;
      break;
    }
    const bool fruitless = policy_.IsAllButFull();
    if (fruitless && effort != Effort::kClearSoft) continue;
    fruitless_rescues_ = fruitless ? fruitless_rescues_ + 1 : 0;
    if (fruitless_rescues_ == kMaxFruitlessRescues) {
      fruitless_rescues_ = 0;
      break;
    }
    block = TrySatisfy(request, true);
    if (block) break;
  }
  rescuing_ = false;
  return block;
}

}  // namespace gangway::gc
