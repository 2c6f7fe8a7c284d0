#include "gc/shenandoah/shenandoah_heap.h"

#include <algorithm>

#include "base/check.h"
#include "gc/core/concurrent/marking.h"
#include "gc/shenandoah/barrier.h"

namespace gangway::gc {
namespace {

constexpr CollectorTraits kTraits{.style = {.pause_collector = "Shenandoah Pauses",
                                            .cycle_collector = "Shenandoah Cycles",
                                            .action = "Concurrent Cycle",
                                            .covered_pools = 1,
                                            .pause_form = Pause::LogForm::kPlain,
                                            .phase_tags = nullptr},
                                  .pool = "Shenandoah",
                                  .stall_cause = "Allocation Failure",
                                  .degenerates = true};

constexpr MarkingPhases kMarkingPhases{.reset = "reset",
                                       .start = "Init Mark",
                                       .roots = "marking roots",
                                       .mark = "marking",
                                       .end = "Final Mark",
                                       .references = "weak references"};

// Nothing is forwarded while a marking runs.
struct ShenandoahFields {
  using Field = NarrowReference::Field;

  Object* Resolve(Field bits) const { return NarrowReference::Decode(base, bits); }
  Field Encode(Object* object) const { return NarrowReference::Encode(base, object); }
  Object* Load(const Field* field) const { return Resolve(LoadAcquire(field)); }
  Object* Peek(const Field* field) const { return Load(field); }
  Object* LoadFinalizable(const Field* field) const { return Load(field); }

  char* base;
};

}  // namespace

ShenandoahHeap::ShenandoahHeap(const HeapConfig& config, Host& host, MemoryAccount& account)
    : ConcurrentHeap(config, host, account, kTraits) {}

SetupError ShenandoahHeap::Initialize() {
  log().Info("Using Shenandoah");
  return InitializeHeap(NarrowReference::kReach, &compaction_table_);
}

void ShenandoahHeap::Run(Cycle& cycle, Effort effort) {
  log().Info("Trigger: %s", cycle.event().cause);
  // Whoever asks for a full collection holds a GcLocker::Claim.
  const bool full = effort >= Effort::kThorough;
  if (full) {
    cycle.FinishInPause("Full", "");
  } else if (effort == Effort::kUrgent) {
    cycle.FinishInPause("Degenerated GC", "Outside of Cycle");
  }
  ConcurrentMarking marking(*this, cycle, effort, ShenandoahFields{regions().base()});
  marking.Run(kMarkingPhases, [] {});
  if (full) {
    cycle.Uninterrupted("compaction", [&] { Compact(cycle, effort); });
  } else {
    EvacuateAndUpdate(cycle, effort);
  }
  cycle.End();
  cycle.Report();
}

void ShenandoahHeap::EvacuateAndUpdate(Cycle& cycle, Effort effort) {
  cycle.Uninterrupted("cleanup", [&] { evacuation_.Select(cycle, effort); });
  cycle.InPause("Final Roots", [&] {
    SetClearing(false);
    SetForwarding(evacuation_.Start());
  });
  if (!forwarding_) return;
  cycle.set_stage("Evacuation");
  cycle.Concurrently("evacuation",
                     [&](StopCondition stop) { return evacuation_.EvacuateAll(cycle, stop); });
  cycle.InPause("Init Update Refs", [&] { evacuation_.StartUpdating(); });
  cycle.set_stage("Update References");
  cycle.Concurrently("update references",
                     [&](StopCondition stop) { return evacuation_.UpdateReferences(cycle, stop); });
  cycle.InPause("Final Update Refs", [&] { SetForwarding(false); });
  cycle.Uninterrupted("cleanup", [&] { evacuation_.Reclaim(); });
}

void ShenandoahHeap::Compact(Cycle& cycle, Effort effort) {
  SetClearing(false);
  cycle.set_copied_bytes(Compactor(*this, compaction_table_, nullptr)
                             .Run(/*last_resort=*/effort == Effort::kClearSoft));
  for (Region& region : regions().all()) {
    region.tams = region.bottom;
    if (region.is_regular()) copy_space().Adopt(region);
  }
}

void ShenandoahHeap::SetForwarding(bool forwarding) {
  GW_ASSERT(!marking() && !(forwarding && forwarding_));
  forwarding_ = forwarding;
  for (Mutator* mutator : mutators()) mutator->forwarding = forwarding;
}

void ShenandoahHeap::OnAttach(Mutator& mutator) {
  ConcurrentHeap::OnAttach(mutator);
  mutator.forwarding = forwarding_;
  mutator.field_region_shift =
      static_cast<uint8_t>(regions().region_shift() - NarrowReference::kShift);
}

Object* ShenandoahHeap::TakePendingReferences(Mutator& self) {
  auto* head = static_cast<NarrowReference::Field*>(roots().slot(RootStorage::kPendingReferences));
  return ShenandoahBarrier::Exchange(self, nullptr, head, nullptr);
}

Object* ShenandoahHeap::PeekField(void* field) {
  return NarrowReference::Decode(regions().base(),
                                 LoadRelaxed(static_cast<NarrowReference::Field*>(field)));
}

void ShenandoahHeap::CheckField(void* field, Object* target) {
  CheckHeap(regions().states()[regions().IndexOf(target)] == 0,
            "a field refers to the collection set", field);
}

}  // namespace gangway::gc
