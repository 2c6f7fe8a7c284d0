#include "gc/z/z_collected_heap.h"

#include "base/check.h"
#include "gc/core/concurrent/marking.h"
#include "gc/z/barrier.h"

namespace gangway::gc {
namespace {

constexpr CollectorTraits kTraits{.style = {.pause_collector = "ZGC Pauses",
                                            .cycle_collector = "ZGC Cycles",
                                            .action = "Concurrent Cycle",
                                            .covered_pools = 1,
                                            .pause_form = Pause::LogForm::kDetail,
                                            .phase_tags = "gc,phases"},
                                  .pool = "ZHeap",
                                  .stall_cause = "Allocation Stall",
                                  .degenerates = false};

constexpr MarkingPhases kMarkingPhases{.reset = "Reset Marks",
                                       .start = "Mark Start",
                                       .roots = "Mark Roots",
                                       .mark = "Mark",
                                       .end = "Mark End",
                                       .references = "Process Non-Strong References"};

// A marking heals each field that it follows. A failed CAS means that a mutator has.
struct ZFields {
  using Field = Coloured;

  Object* Resolve(Field bits) const { return relocation->Resolve(bits); }
  Field Encode(Object* object) const { return colour::Apply(bias, object); }
  Object* Peek(const Field* field) const { return Resolve(LoadAcquire(field)); }
  Object* Load(Field* field) const { return Heal(field, 0); }
  Object* LoadFinalizable(Field* field) const { return Heal(field, colour::kFinalizable); }

  Object* Heal(Field* field, Coloured extra) const {
    const Field bits = LoadAcquire(field);
    if ((bits & bad) == 0) return colour::Remove(bias, bits);
    Object* object = Resolve(bits);
    // Boot objects never move, so Remapped stays true of them and the image's pages stay shared.
    const bool as_in_image = AddressOf(object) < boot_end && (bits & colour::kRemapped) != 0 &&
                             reinterpret_cast<char*>(field) < boot_end &&
                             reinterpret_cast<char*>(field) >= base;
    if (!as_in_image) CompareAndSwap(field, bits, Encode(object) | extra);
    return object;
  }

  Relocation* relocation;
  Coloured bad;
  uintptr_t bias;
  char* base;
  char* boot_end;
};

}  // namespace

ZCollectedHeap::ZCollectedHeap(const HeapConfig& config, Host& host, MemoryAccount& account)
    : ConcurrentHeap(config, host, account, kTraits) {}

SetupError ZCollectedHeap::Initialize() {
  log().Info("Using The Z Garbage Collector");
  return InitializeHeap(SIZE_MAX, nullptr);
}

void ZCollectedHeap::Run(Cycle& cycle, Effort effort) {
  const Coloured marked =
      relocation_.stale_colour() == colour::kMarked0 ? colour::kMarked1 : colour::kMarked0;
  ConcurrentMarking marking(*this, cycle, effort,
                            ZFields{.relocation = &relocation_,
                                    .bad = colour::kAll & ~marked,
                                    .bias = colour::BiasOf(regions().base(), marked),
                                    .base = regions().base(),
                                    .boot_end = regions().boot_end()});
  marking.Run(kMarkingPhases, [&] { SetGoodColour(marked); });
  cycle.Uninterrupted("Select Relocation Set", [&] { relocation_.Select(cycle, effort); });
  cycle.InPause("Relocate Start", [&] {
    SetClearing(false);
    SetGoodColour(colour::kRemapped);
    relocation_.Start(marked);
  });
  cycle.Concurrently("Relocate",
                     [&](StopCondition stop) { return relocation_.RelocateAll(cycle, stop); });
  cycle.End();
  cycle.Report();
  LogCycle(cycle);
}

void ZCollectedHeap::LogCycle(const Cycle& cycle) const {
  const Event& event = cycle.event();
  if (cycle.aborted()) {
    log().Info("GC(%lu) Garbage Collection (%s) Aborted", event.id, event.cause);
    return;
  }
  const size_t max = std::max<size_t>(event.after.max, 1);
  log().Info("GC(%lu) Garbage Collection (%s) %zuM(%zu%%)->%zuM(%zu%%)", event.id, event.cause,
             event.before.used / kMiB, 100 * event.before.used / max, event.after.used / kMiB,
             100 * event.after.used / max);
}

void ZCollectedHeap::CopyColourTo(Mutator& mutator) {
  mutator.bad_colours = colour::kAll & ~good_colour_;
  mutator.colour_bias = colour::BiasOf(regions().base(), good_colour_);
}

void ZCollectedHeap::SetGoodColour(Coloured good) {
  // The good colour goes Remapped, Marked0, Remapped, Marked1, and round again.
  GW_ASSERT((good == colour::kRemapped) != (good_colour_ == colour::kRemapped));
  GW_ASSERT(good != relocation_.stale_colour() && !marking());
  good_colour_ = good;
  for (Mutator* mutator : mutators()) CopyColourTo(*mutator);
}

void ZCollectedHeap::OnAttach(Mutator& mutator) {
  ConcurrentHeap::OnAttach(mutator);
  CopyColourTo(mutator);
}

Object* ZCollectedHeap::TakePendingReferences(Mutator& self) {
  auto* head = static_cast<Coloured*>(roots().slot(RootStorage::kPendingReferences));
  return ZBarrier::Exchange(self, nullptr, head, nullptr);
}

void ZCollectedHeap::CheckField(void* field, Object* /*target*/) {
  const Coloured found = *static_cast<Coloured*>(field) & colour::kAll;
  CheckHeap(found == colour::kRemapped ||
                (found != 0 && (found & ~colour::kFinalizable) == relocation_.stale_colour()),
            "a field has the colour of neither the last marking nor the last relocation", field);
}

}  // namespace gangway::gc
