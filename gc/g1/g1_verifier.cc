#include "gc/g1/g1_verifier.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/check.h"
#include "gc/core/verify/verifier.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {
namespace {

void VerifyCards(G1CollectedHeap& heap) {
  CardTable& cards = heap.cards();
  const RegionTable& regions = heap.regions();
  size_t dirty = 0;
  for (const Region& region : regions.all()) {
    if (!region.committed && region.kind != RegionKind::kBoot) continue;
    CheckHeap(region.is_young() == (regions.states()[region.index] == kYoungBit),
              "a region's state does not match its kind", region.bottom);
    const uint8_t* first = cards.at(cards.IndexOf(region.bottom));
    const size_t count = regions.region_bytes() >> kCardShift;
    const uint8_t usual = region.is_young() ? kYoungCard : kCleanCard;
    const size_t others = count - static_cast<size_t>(std::count(first, first + count, usual));
    CheckHeap(others == 0 || (region.has_objects() && !region.is_young()),
              "a young or free region has a wrong card", region.bottom);
    dirty += others;
  }
  heap.FlushCardBuffers();
  CheckHeap(dirty == cards.queued(), "the dirty cards are not those that are queued");
}

void VerifyBlockOffsets(G1CollectedHeap& heap, const Region& region, const char* end) {
  const CardTable& cards = heap.cards();
  heap.model().ForEachObject(region.bottom, end, [&](Object* object, const Shape& shape) {
    const char* object_end = AddressOf(object) + ObjectModel::SizeOf(object, shape);
    for (CardIndex card = cards.IndexOf(AddressOf(object) + kCardBytes - 1);
         cards.StartOf(card) < object_end; ++card) {
      CheckHeap(cards.offsets().ObjectCovering(cards.StartOf(card)) == AddressOf(object),
                "a block offset leads to the wrong object", object);
    }
  });
}

}  // namespace

void VerifyG1Heap(G1CollectedHeap& heap) {
  const RegionTable& regions = heap.regions();
  const CardTable& cards = heap.cards();
  std::unordered_map<size_t, std::vector<CardIndex>> sorted_sets;
  VerifyHeap(heap, [&](void* field, Object* target) {
    const Region& from = regions.Of(field);
    const Region& to = regions.Of(target);
    if (from.is_young() || &from == &to) return;
    const uint8_t card = *cards.at(cards.IndexOf(field));
    CheckHeap(!to.is_young() || card != kCleanCard,
              "a reference to a young object has a clean card", field);
    const RememberedSet* set = heap.remembered_sets().Of(to.index);
    if (set == nullptr || set->overflowed() || (card & kTrackedBit) != 0) return;
    if (!to.is_humongous() && heap.cycle().rebuilding()) return;
    auto [sorted, fresh] =
        sorted_sets.try_emplace(to.index, set->cards().begin(), set->cards().end());
    if (fresh) std::ranges::sort(sorted->second);
    CheckHeap(std::ranges::binary_search(sorted->second, cards.IndexOf(field)),
              "a remembered set lacks a card", field);
  });
  VerifyCards(heap);
  regions.ForEachWalkable([&](const Region& region, const char* end) {
    if (!region.is_young() && !region.is_humongous()) VerifyBlockOffsets(heap, region, end);
  });
}

}  // namespace gangway::gc
