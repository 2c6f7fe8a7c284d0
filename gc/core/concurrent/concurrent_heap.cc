#include "gc/core/concurrent/concurrent_heap.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "gc/core/heap/blocking.h"

namespace gangway::gc {

ConcurrentHeap::ConcurrentHeap(const HeapConfig& config, Host& host, MemoryAccount& account,
                               const CollectorTraits& traits)
    : CollectedHeap(config, host, account),
      traits_(traits),
      thread_("GC Driver", account, [this] { return Step(); }) {}

SetupError ConcurrentHeap::InitializeHeap(size_t reach, SideTable* table) {
  // However large the heap may grow, a small program commits little.
  constexpr int kMaxRegionShift = 22;
  std::vector<SideTable*> tables{&finalizable_marks_.table()};
  if (table != nullptr) tables.push_back(table);
  const int shift = RegionShiftFor(std::min(config().max_bytes, account().limit()));
  return InitializeRegions(std::min(shift, kMaxRegionShift), reach, tables);
}

void ConcurrentHeap::Stop() {
  signals_.stopped = true;
  signals_.interrupted = true;
  StopThreads([this] {
    thread_.Stop();
    prefaulter_.Stop();
    RunPlacedOrder();
    // A mutator may still hold the Turn.
    const Turn turn(*this, nullptr);
  });
}

HeapUsage ConcurrentHeap::Usage() {
  const size_t boot = regions().OffsetOf(regions().boot_end());
  const size_t taken = regions().used_count() * regions().region_bytes();
  const Region* current = current_.load(std::memory_order_acquire);
  const size_t unused = current == nullptr ? 0 : regions().region_bytes() - current->used();
  // The boot image's objects lie outside the maximum, and count only while there is room in it.
  const size_t max = regions().ReachableBytes();
  const size_t used = std::min(boot + taken - std::min(unused, taken), max);
  const size_t committed = std::clamp(boot + regions().committed_bytes(), used, max);
  return {.used = used,
          .committed = committed,
          .max = max,
          .pool_count = 1,
          .pools = {{{traits_.pool, used, committed, max}}}};
}

void ConcurrentHeap::SetLiveBytesLevel(size_t bytes) {
  live_bytes_watch().set_level(bytes);
  if (bytes != 0 && Usage().used >= bytes) RequestCycle("Live Bytes Level");
}

bool ConcurrentHeap::IsDoomed(void* field, Object* target) {
  bool doomed = target != nullptr && !marks().IsLive(target);
  if (doomed && finalizable_marks_.IsMarked(target)) {
    const bool is_root = regions().IndexOf(field) >= regions().reserved_count();
    doomed = !is_root &&
             model().ShapeOf(ObjectAt(static_cast<char*>(field) - kReferentOffset)).strength <
                 ReferenceStrength::kFinal;
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return doomed;
}

void ConcurrentHeap::CloseRegions() {
  RetireTlabs();
  current_ = nullptr;
  copy_space_.Reset();
}

void ConcurrentHeap::SetClearing(bool clearing) {
  clearing_ = clearing;
  for (Mutator* mutator : mutators()) mutator->clearing = clearing;
}

void ConcurrentHeap::AwaitTurn(std::optional<Turn>& turn, Mutator& self, Turn::Mode mode) {
  ++turn_waiters_;
  turn.emplace(*this, &self, mode);
  --turn_waiters_;
}

bool ConcurrentHeap::TakeTurnFor(Mutator& self, Order& order) {
  AwaitTurn(order.turn, self, Turn::Mode::kUnlessCancelled);
  order.turn->ForgetMutator();
  return order.turn->held();
}

bool ConcurrentHeap::PlaceAndAwait(Mutator& self, const std::shared_ptr<Order>& order) {
  if (host().IsCancelled(self)) return false;
  Blocking blocking(host(), &self);
  ScopedLock lock(mutex_);
  order->done = false;
  placed_order_ = order;
  lock.Unlock();
  if (!thread_.Wake()) RunPlacedOrder();
  lock.Lock();
  return WaitUnlessCancelled(host(), self, progressed_, mutex_, [&] { return order->done; });
}

bool ConcurrentHeap::RunPlacedOrder() {
  ScopedLock lock(mutex_);
  const std::shared_ptr<Order> order = std::exchange(placed_order_, nullptr);
  lock.Unlock();
  if (order == nullptr) return false;
  RunCycle(*order->turn, order->cause, order->effort);
  lock.Lock();
  order->done = true;
  progressed_.NotifyAll();
  return true;
}

void ConcurrentHeap::Collect(Mutator& self, CollectionKind kind, const char* cause) {
  if (kind == CollectionKind::kStartCycle) {
    RequestCycle(cause);
  } else if (kind == CollectionKind::kLastResort) {
    // A holder of the locker would wait for itself.
    if (self.critical_depth == 0) CollectAndWait(self, cause, Effort::kClearSoft);
  } else {
    CollectAndWait(self, cause, kind == CollectionKind::kMinor ? Effort::kMoveAll : Effort::kUsual);
  }
}

// Most requests do not wait, so that cycles run back to back beside the mutators.
void ConcurrentHeap::CollectForStress(Mutator& self, CollectionKind kind) {
  if (kind == CollectionKind::kMinor || self.critical_depth != 0) {
    RequestCycle("Stress");
  } else if (kind == CollectionKind::kStartCycle) {
    const Turn wait_for_the_running_cycle(*this, &self);
    RequestCycle("Stress");
  } else {
    CollectAndWait(self, "Stress", Effort::kThorough);
  }
}

void ConcurrentHeap::CollectAndWait(Mutator& self, const char* cause, Effort effort) {
  const auto order = std::make_shared<Order>();
  order->cause = cause;
  order->effort = effort;
  if (effort >= Effort::kThorough && traits_.degenerates) {
    if (!order->claim.emplace(locker()).Await(self)) return;
    signals_.interrupted = true;
  }
  if (TakeTurnFor(self, *order)) PlaceAndAwait(self, order);
}

void ConcurrentHeap::RequestCycle(const char* cause) {
  requested_cause_ = cause;
  thread_.Wake();
}

int64_t ConcurrentHeap::Step() {
  if (signals_.stopped) return kNever;
  if (RunPlacedOrder()) return NowNanos();
  if (turn_waiters_ != 0) return NowNanos() + kMillisecond;
  // Its holder may be about to place an order, so this thread must not wait for it.
  const Turn turn(*this, nullptr, Turn::Mode::kIfFree);
  if (!turn.held()) return NowNanos() + kMillisecond;
  int64_t next = kNever;
  const char* cause = requested_cause_.exchange(nullptr);
  if (cause == nullptr) cause = policy_.DueCause();
  if (cause == nullptr) cause = policy_.IdleCause(NowNanos(), next);
  if (cause == nullptr) return next;
  first_effort_ = Effort::kUrgent;
  RunCycle(turn, cause, config().stress_interval != 0 ? Effort::kMoveAll : Effort::kUsual);
  return NowNanos();
}

void ConcurrentHeap::RunCycle(const Turn& turn, const char* cause, Effort effort) {
  signals_.interrupted = false;
  if (signals_.stopped) return;
  const bool asked_for = turn_waiters_ == 0 && !rescuing_ && policy_.DueCause() == nullptr;
  policy_.OnCycleStart();
  cycle_running_ = true;
  Cycle cycle(turn, traits_, signals_, cause, effort);
  VerifyIf(config().verify_before, turn, cycle);
  Run(cycle);
  policy_.OnCycleEnd(cycle.event(), !asked_for);
  VerifyIf(config().verify_after, turn, cycle);
  cycle_running_ = false;
  ++cycles_ended_;
  OnMemoryFreed();
  while (!signals_.stopped && regions().UncommitOne(policy_.WantedCommittedBytes())) {
  }
  if (CyclePolicy::IsIdleCycle(cycle.event())) regions().UncommitRemainder(config().initial_bytes);
}

void ConcurrentHeap::MakeWalkable() {
  for (const Region& region : regions().all()) {
    if (!region.is_regular()) continue;
    char* gap = region.bottom;
    marks().ForEachMarked(region, [&](Object* object) {
      ObjectModel::Fill(gap, AddressOf(object));
      gap = AddressOf(object) + model().SizeOf(object);
    });
    ObjectModel::Fill(gap, region.tams);
  }
}

void ConcurrentHeap::Inspect(Mutator& self, const char* cause,
                             const std::function<void()>& action) {
  std::optional<Turn> turn;
  AwaitTurn(turn, self, Turn::Mode::kWait);
  Pause pause(*turn, "Inspection", cause);
  pause.event().collector = traits_.pauses;
  MakeWalkable();
  action();
}

void ConcurrentHeap::VerifyIf(bool wanted, const Turn& turn, const Cycle& cycle) {
  if (!wanted || signals_.stopped) return;
  Pause pause(turn, "Verify", "", cycle.event().id);
  pause.event().collector = traits_.pauses;
  pause.set_log_form(Pause::LogForm::kDetail);
  MakeWalkable();
  VerifyHeap(*this, [this](void* field, Object* target) { CheckField(field, target); });
}

}  // namespace gangway::gc
