// The way from an empty TLAB to memory, or to OutOfMemoryError. In order: a short
// wait, if a running cycle is falling behind; the shared region by CAS; a new
// region, short of the reserve; a stall until the running cycle frees some; and
// cycles of rising effort, run by the thread itself.
#include <chrono>
#include <thread>

#include "gc/core/blocking.h"
#include "gc/core/concurrent/concurrent_heap.h"

namespace gangway::gc {

Block ConcurrentHeap::AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) {
  Pace(self, desired);
  const Request request{.minimum = minimum, .desired = desired};
  if (const Block block = TryCurrentRegion(request)) return block;
  const Block block = Satisfy(self, request);
  if (block) OnGrown();
  return block;
}

Region* ConcurrentHeap::ClaimHumongous(Mutator& self, size_t bytes) {
  Pace(self, bytes);
  const Block block = Satisfy(self, {.minimum = bytes, .desired = bytes, .humongous = true});
  return block ? &regions().Of(block.start) : nullptr;
}

void ConcurrentHeap::OnHumongousAllocated(std::span<Region> run) {
  policy_.OnAllocated(run.size() * regions().region_bytes());
  OnGrown();
}

void ConcurrentHeap::OnGrown() {
  if (!cycle_running_ && policy_.DueCause() != nullptr) thread_.Wake();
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
  std::lock_guard lock(mutex_);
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
  return Rescue(self, request);
}

void ConcurrentHeap::OnMemoryFreed() {
  std::lock_guard lock(mutex_);
  ++progress_;
  if (stalled_threads() != 0) progressed_.notify_all();
}

Block ConcurrentHeap::AwaitRunningCycle(Mutator& self, const Request& request) {
  const uint64_t cycles_ended = cycles_ended_;
  for (uint64_t seen = 0; cycle_running_ && cycles_ended_ == cycles_ended;) {
    if (traits_.degenerates && !rescuing_) signals_.interrupted = true;
    {
      Blocking blocking(host(), &self);
      std::unique_lock lock(mutex_);
      ++stalled_threads_;
      progressed_.wait(lock, [&] { return progress_ != seen || !cycle_running_; });
      --stalled_threads_;
      seen = progress_;
    }
    if (const Block block = TrySatisfy(request, false)) return block;
  }
  return {};
}

Block ConcurrentHeap::Rescue(Mutator& self, const Request& request) {
  // A heap that stays this full would do little but collect.
  constexpr uint32_t kMaxFruitlessRescues = 4;
  std::optional<GcLocker::Claim> claim;
  std::optional<Turn> turn;
  auto take_turn = [&] {
    Blocking blocking(host(), &self);
    AwaitTurn(turn, nullptr);
  };
  take_turn();
  Block block = TrySatisfy(request, false);
  if (block) return block;
  rescuing_ = true;
  for (const Effort effort : {Effort::kUrgent, Effort::kThorough, Effort::kClearSoft}) {
    // A holder of the locker would wait for itself.
    if (effort != Effort::kUrgent && self.critical_depth != 0) break;
    // A full collection moves held arrays too.
    if (effort == Effort::kThorough && traits_.degenerates &&
        !claim.emplace(locker()).is_granted()) {
      rescuing_ = false;
      turn.reset();
      if (!claim->Await(self)) return {};
      take_turn();
      rescuing_ = true;
    }
    {
      Blocking blocking(host(), &self);
      RunCycle(*turn, traits_.stall_cause, effort);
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
