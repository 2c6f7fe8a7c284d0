#include "gc/g1/young_collection.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/os/clock.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {
namespace {

constexpr RootId kRootStride = 4096;
constexpr size_t kCardStride = 256;
// How many cards ahead of the scan their memory is fetched.
constexpr size_t kCardLookahead = 4;

}  // namespace

// Reference processing is brief, so worker 0 does it.
struct YoungCollection::Tracer {
  Object* Load(Field* field) { return evacuator.Load(field); }
  void Store(Field* field, Object* value) { evacuator.Store(field, value); }
  void StoreRoot(Field* slot, Object* value) { evacuator.StoreRoot(slot, value); }
  Object* Survivor(Object* object) { return evacuator.Survivor(object); }
  void KeepAlive(Field* field) { evacuator.KeepAlive(field); }
  void Drain() { collection.Drain(0); }

  YoungCollection& collection;
  Evacuator& evacuator;
};

YoungCollection::YoungCollection(G1CollectedHeap& heap, Pause& pause, const PausePlan& plan,
                                 const std::vector<Region*>& eden)
    : QueuedGangTask(heap.account()),
      heap_(heap),
      regions_(heap.regions()),
      pause_(pause),
      plan_(plan),
      eden_(eden),
      cards_(heap.account()),
      to_space_(heap, plan.max_survivor_regions),
      references_(heap.model(), heap.roots(), heap.account()) {}

PauseStats YoungCollection::Run() {
  GatherCards();
  BuildCollectionSet();
  pause_.EndPhase("Pre Evacuate Collection Set");
  Evacuate();
  pause_.EndPhase("Evacuate Collection Set");
  ProcessWeakReferences();
  pause_.EndPhase("Reference Processing");
  FreeCollectionSet();
  ReclaimHumongous();
  RedirtyCards();
  SumUp();
  pause_.EndPhase("Post Evacuate Collection Set");
  return stats_;
}

void YoungCollection::GatherCards() {
  const int64_t start = NowNanos();
  CardTable& table = heap_.cards();
  cards_.reserve(table.queued());
  auto add = [&](void* card) { cards_.push_back(table.IndexOfCard(card)); };
  table.young_queue().Drain(add);
  table.dirty_queue().Drain(add);

  RememberedSets& sets = heap_.remembered_sets();
  for (Region* region : plan_.old_regions) Merge(*sets.Of(region->index));
  stats_.variable_nanos = stats_.card_nanos = NowNanos() - start;

  for (Region& region : regions_.all()) {
    if (region.kind == RegionKind::kSurvivor) survivors_.push_back(&region);
    if (region.kind != RegionKind::kHumongousStart || sets.Of(region.index) == nullptr) continue;
    RememberedSet& set = *sets.Of(region.index);
    if (set.overflowed()) {
      sets.Untrack(region);
    } else if (heap_.cycle().AllowsReclaiming(region)) {
      // The scan adds back the cards that still refer to it.
      Merge(set);
      set.Clear();
      set.reached = false;
      humongous_.push_back(&region);
    }
  }
  stats_.cards = cards_.size();
}

void YoungCollection::Merge(RememberedSet& set) {
  CardTable& table = heap_.cards();
  for (CardIndex index : set.cards()) {
    if (*table.at(index) != kCleanCard) continue;
    const Region& region = table.RegionOf(index);
    if (!region.has_objects() || table.StartOf(index) >= region.top) continue;
    *table.at(index) = kYoungBit;
    cards_.push_back(index);
  }
}

void YoungCollection::BuildCollectionSet() {
  uint8_t* states = regions_.states();
  for (Region* region : eden_) {
    // The oldest region is copied in any case, to see whether eden is still dense.
    if (plan_.promote_in_place && region != eden_.front() &&
        region->used() == regions_.region_bytes()) {
      heap_.MakeOld(*region);
      stats_.in_place_bytes += region->used();
      promoted_.push_back(region);
    } else {
      stats_.eden_bytes += region->used();
      collected_.push_back(region);
    }
  }
  for (Region* region : survivors_) {
    stats_.survivor_bytes += region->used();
    collected_.push_back(region);
  }
  for (Region* region : plan_.old_regions) {
    heap_.remembered_sets().Untrack(*region);
    collected_.push_back(region);
  }
  for (Region* region : collected_) {
    GW_ASSERT(states[region->index] == (region->is_young() ? kYoungBit : 0));
    states[region->index] |= kCollectedBit;
  }
}

void YoungCollection::Evacuate() {
  EnsureQueues(plan_.workers);
  references_.EnsureWorkers(plan_.workers);
  for (uint32_t id = 0; id < plan_.workers; ++id) {
    evacuators_.emplace_back(heap_, id, queue(id), to_space_, references_, plan_);
  }
  root_limit_ = heap_.roots().limit();
  stack_claims_.Reset(heap_.mutators().size());
  root_claims_.Reset(DivideUp(root_limit_, kRootStride));
  promoted_claims_.Reset(promoted_.size());
  card_claims_.Reset(DivideUp(cards_.size(), kCardStride));

  const int64_t start = NowNanos();
  heap_.gang().RunTask(*this, plan_.workers);
  const int64_t elapsed = NowNanos() - start;
  stats_.variable_nanos += elapsed;
  if (plan_.workers > 1) stats_.sharing_loss_nanos = elapsed;
  for (Evacuator& evacuator : evacuators_) {
    const Evacuator::Results& results = evacuator.results();
    stats_.card_nanos += results.card_nanos;
    stats_.copy_nanos += results.copy_nanos;
    stats_.sharing_loss_nanos -= results.cpu_nanos;
    stats_.variable_nanos -= results.root_nanos / plan_.workers;
  }
}

void YoungCollection::Work(uint32_t worker_id) {
  Evacuator& evacuator = evacuators_[worker_id];
  DrainAndSteal(worker_id, [&] {
    const int64_t start = ThreadCpuNanos();
    ScanRoots(worker_id);
    do {
      Drain(worker_id);
    } while (ScanSomeCards(evacuator));
    evacuator.results().cpu_nanos += ThreadCpuNanos() - start;
    return true;
  });
}

void YoungCollection::ScanRoots(uint32_t worker_id) {
  Evacuator& evacuator = evacuators_[worker_id];
  if (stack_claims_.exhausted() && root_claims_.exhausted() && promoted_claims_.exhausted()) return;
  const int64_t start = NowNanos();
  while (const auto index = stack_claims_.TryClaim())
    evacuator.ScanStack(*heap_.mutators()[*index]);
  while (const auto stride = root_claims_.TryClaim()) {
    const auto first = static_cast<RootId>(*stride * kRootStride);
    evacuator.ScanRoots(first, std::min(first + kRootStride, root_limit_));
  }
  while (const auto index = promoted_claims_.TryClaim()) {
    evacuator.ScanPromotedRegion(*promoted_[*index]);
  }
  evacuator.results().root_nanos += NowNanos() - start;
  heap_.gang().AddSpan("Scan Roots", worker_id, start);
}

bool YoungCollection::ScanSomeCards(Evacuator& evacuator) {
  const auto stride = card_claims_.TryClaim();
  if (!stride) return false;
  const int64_t start = NowNanos();
  const CardTable& table = heap_.cards();
  const size_t end = std::min((*stride + 1) * kCardStride, cards_.size());
  for (size_t i = *stride * kCardStride; i < end; ++i) {
    if (i + 2 * kCardLookahead < end) table.PrefetchEntries(cards_[i + 2 * kCardLookahead]);
    if (i + kCardLookahead < end) table.PrefetchObjects(cards_[i + kCardLookahead]);
    evacuator.ScanCard(cards_[i]);
  }
  evacuator.results().card_nanos += NowNanos() - start;
  return true;
}

void YoungCollection::Drain(uint32_t worker_id) {
  Evacuator& evacuator = evacuators_[worker_id];
  const int64_t start = NowNanos();
  while (evacuator.ProcessBatch()) ShareIfWanted(queue(worker_id));
  evacuator.results().copy_nanos += NowNanos() - start;
}

void YoungCollection::ProcessWeakReferences() {
  Tracer tracer{*this, evacuators_.front()};
  references_.Process(tracer);
  char* base = regions_.base();
  for (Evacuator& evacuator : evacuators_) {
    while (Field* slot = evacuator.results().weak_roots.Take()) {
      const Field bits = LoadRelaxed(slot);
      Object* survivor = tracer.Survivor(NarrowReference::DecodeNonNull(base, bits));
      CompareAndSwap(slot, bits, NarrowReference::Encode(base, survivor));
      if (survivor == nullptr) pause_.set_weak_roots_cleared();
    }
    evacuator.RetirePlabs();
  }
  heap_.set_retained_old_region(to_space_.old_region());
}

void YoungCollection::FreeCollectionSet() {
  std::vector<Region*> failed;
  for (Region* region : collected_) {
    if (std::exchange(region->holds_failed_copies, false)) {
      heap_.MakeOld(*region);
      stats_.promoted_bytes += region->used();
      failed.push_back(region);
    } else {
      if (region->is_young()) heap_.cards().SetAll(*region, kCleanCard);
      regions_.Free(*region);
    }
  }
  stats_.failed = !failed.empty();
  if (failed.empty()) return;
  SequentialSubTasksDone claims(failed.size());
  heap_.gang().Run(plan_.workers, [&](uint32_t worker_id) {
    while (const auto index = claims.TryClaim()) {
      evacuators_[worker_id].RepairFailedRegion(*failed[*index]);
    }
  });
}

void YoungCollection::ReclaimHumongous() {
  for (Region* region : humongous_) {
    if (heap_.remembered_sets().Of(region->index)->reached) continue;
    const size_t bytes = heap_.model().SizeOf(ObjectAt(region->bottom));
    stats_.reclaimed_humongous_bytes += bytes;
    heap_.cycle().OnReclaiming(*region, bytes);
    heap_.remembered_sets().Untrack(*region);
    heap_.FreeRegions(*region);
  }
}

void YoungCollection::RedirtyCards() {
  CardTable& table = heap_.cards();
  PointerBuffer* buffer = nullptr;
  for (Evacuator& evacuator : evacuators_) {
    for (CardIndex index : evacuator.results().young_cards) {
      if (*table.at(index) != kCleanCard || !table.RegionOf(index).has_objects()) continue;
      *table.at(index) = kYoungBit;
      table.young_queue().Enqueue(buffer, table.at(index));
    }
  }
  table.young_queue().Flush(buffer);
}

void YoungCollection::SumUp() {
  size_t young_bytes = 0;
  for (Evacuator& evacuator : evacuators_) {
    const auto& survived = evacuator.results().survived_bytes;
    for (uint32_t age = 0; age < kAges; ++age) {
      stats_.survived_by_age[age] += survived[age];
      young_bytes += survived[age];
    }
    stats_.copied_bytes += survived[kAges];
  }
  stats_.copied_bytes += young_bytes;
  stats_.new_survivor_bytes = to_space_.SurvivorBytes();
  stats_.promoted_bytes +=
      stats_.in_place_bytes + young_bytes - std::min(young_bytes, stats_.new_survivor_bytes);
}

}  // namespace gangway::gc
