#include "gc/core/concurrent/concurrent_heap.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/check.h"
#include "base/mutex.h"
#include "gc/core/heap/blocking_scope.h"

namespace gangway::gc {

ConcurrentHeap::ConcurrentHeap(const HeapConfig& config, Host& host, MemoryAccount& account,
                               const CollectorTraits& traits)
    : CollectedHeap(config, host, account),
      traits_(traits),
      thread_("GC Driver", account, host.cpu(), [this] { return Step(); }) {}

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
    RunSubmittedCycle();
    // A mutator may still hold the PausePermit.
    const PausePermit permit(*this, nullptr);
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
  if (bytes != 0 && Usage().used >= bytes) RequestCycle(kLiveBytesCause);
}

bool ConcurrentHeap::WillBeCleared(void* field, Object* target) {
  bool will_be_cleared = target != nullptr && !marks().IsLive(target);
  if (will_be_cleared && finalizable_marks_.IsMarked(target)) {
    // Only a finalizer reaches the object. Soft and weak references to it are cleared, while final
    // and phantom ones and root slots keep it.
    const bool is_root = regions().IndexOf(field) >= regions().reserved_count();
    will_be_cleared =
        !is_root &&
        model().ShapeOf(ObjectAt(static_cast<char*>(field) - kReferentOffset)).strength <
            ReferenceStrength::kFinal;
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return will_be_cleared;
}

void ConcurrentHeap::CloseRegions() {
  RetireTlabs();
  current_ = nullptr;
  copy_space_.Reset();
}

void ConcurrentHeap::SetClearing(bool clearing) {
  GW_ASSERT(clearing != clearing_ && !marking());
  clearing_ = clearing;
  for (Mutator* mutator : mutators()) mutator->clearing = clearing;
}

void ConcurrentHeap::AwaitPermit(std::optional<PausePermit>& permit, Mutator& self,
                                 PausePermit::Mode mode) {
  ++permit_waiters_;
  permit.emplace(*this, &self, mode);
  --permit_waiters_;
}

bool ConcurrentHeap::TakePermitFor(Mutator& self, CycleRequest& cycle_request) {
  AwaitPermit(cycle_request.permit, self, PausePermit::Mode::kUnlessCancelled);
  cycle_request.permit->ForgetMutator();
  return cycle_request.permit->held();
}

bool ConcurrentHeap::SubmitAndAwait(Mutator& self,
                                    const std::shared_ptr<CycleRequest>& cycle_request) {
  if (host().IsCancelled(self)) return false;
  BlockingScope blocking(host(), &self);
  ScopedLock lock(mutex_);
  cycle_request->done = false;
  GW_ASSERT(submitted_ == nullptr && cycle_request->permit->held());
  submitted_ = cycle_request;
  lock.Unlock();
  if (!thread_.Wake()) RunSubmittedCycle();
  lock.Lock();
  return WaitUnlessCancelled(host(), self, progressed_, mutex_,
                             [&] { return cycle_request->done; });
}

bool ConcurrentHeap::RunSubmittedCycle() {
  ScopedLock lock(mutex_);
  const std::shared_ptr<CycleRequest> cycle_request = std::exchange(submitted_, nullptr);
  lock.Unlock();
  if (cycle_request == nullptr) return false;
  RunCycle(*cycle_request->permit, cycle_request->cause, cycle_request->effort);
  lock.Lock();
  cycle_request->done = true;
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

// Most requests do not wait, so that cycles run back to back beside the mutators. An interval of 1
// promises that objects move at every safepoint, so there each request waits for a whole cycle.
void ConcurrentHeap::CollectForStress(Mutator& self, CollectionKind kind) {
  if (config().stress_interval == 1 && kind != CollectionKind::kFull && self.critical_depth == 0) {
    CollectAndWait(self, "Stress", Effort::kMoveAll);
  } else if (kind == CollectionKind::kMinor || self.critical_depth != 0) {
    RequestCycle("Stress");
  } else if (kind == CollectionKind::kStartCycle) {
    const PausePermit wait_for_the_running_cycle(*this, &self);
    RequestCycle("Stress");
  } else {
    CollectAndWait(self, "Stress", Effort::kThorough);
  }
}

void ConcurrentHeap::CollectAndWait(Mutator& self, const char* cause, Effort effort) {
  const auto cycle_request = std::make_shared<CycleRequest>();
  cycle_request->cause = cause;
  cycle_request->effort = effort;
  if (effort >= Effort::kThorough && traits_.degenerates) {
    if (!cycle_request->claim.emplace(locker()).Await(self)) return;
    signals_.interrupted = true;
  }
  if (TakePermitFor(self, *cycle_request)) SubmitAndAwait(self, cycle_request);
}

void ConcurrentHeap::RequestCycle(const char* cause) {
  requested_cause_ = cause;
  thread_.Wake();
}

int64_t ConcurrentHeap::Step() {
  if (signals_.stopped) return kNever;
  if (RunSubmittedCycle()) return NowNanos();
  if (permit_waiters_ != 0) return NowNanos() + kMillisecond;
  // The permit's holder may be about to submit a request to this thread, so this thread must not
  // wait for it.
  const PausePermit permit(*this, nullptr, PausePermit::Mode::kIfFree);
  if (!permit.held()) return NowNanos() + kMillisecond;
  int64_t next = kNever;
  const char* cause = requested_cause_.exchange(nullptr);
  if (cause == nullptr) cause = policy_.DueCause();
  if (cause == nullptr) cause = policy_.IdleCause(NowNanos(), next);
  if (cause == nullptr) return next;
  first_effort_ = Effort::kUrgent;
  RunCycle(permit, cause, config().stress_interval != 0 ? Effort::kMoveAll : Effort::kUsual);
  return NowNanos();
}

void ConcurrentHeap::RunCycle(const PausePermit& permit, const char* cause, Effort effort) {
  signals_.interrupted = false;
  if (signals_.stopped) return;
  const bool asked_for =
      permit_waiters_ == 0 && !collecting_for_allocation_ && policy_.DueCause() == nullptr;
  GW_ASSERT(permit.held() && !cycle_running_);
  policy_.OnCycleStart();
  cycle_running_ = true;
  Cycle cycle(*this, &permit, traits_.style, signals_, cause);
  VerifyIf(config().verify_before, permit, cycle);
  Run(cycle, effort);
  policy_.OnCycleEnd(cycle.event(), !asked_for);
  VerifyIf(config().verify_after, permit, cycle);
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
  std::optional<PausePermit> permit;
  AwaitPermit(permit, self, PausePermit::Mode::kWait);
  Pause pause(*permit, "Inspection", cause);
  pause.event().collector = traits_.style.pause_collector;
  MakeWalkable();
  action();
}

void ConcurrentHeap::VerifyIf(bool wanted, const PausePermit& permit, const Cycle& cycle) {
  if (!wanted || signals_.stopped) return;
  Pause pause(permit, "Verify", "", cycle.event().id);
  pause.event().collector = traits_.style.pause_collector;
  pause.set_log_form(Pause::LogForm::kDetail);
  MakeWalkable();
  VerifyHeap(*this, [this](void* field, Object* target) { CheckField(field, target); });
}

}  // namespace gangway::gc
