#include "gc/core/compact/compactor.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "gc/core/space/boot_space.h"

namespace gangway::gc {
namespace {

constexpr size_t kBits = MarkBitmap::kBitsPerWord;

uint32_t BitsBelow(const uint64_t* words, uint32_t bit) {
  return static_cast<uint32_t>(
      std::popcount(words[bit / kBits] & ((uint64_t{1} << (bit % kBits)) - 1)));
}

struct PlainFields {
  using Field = NarrowReference::Field;
  Object* Load(const Field* field) const { return NarrowReference::Decode(base, *field); }
  char* base;
};

}  // namespace

Compactor::Compactor(CollectedHeap& heap, const SideTable& table, const BlockOffsetTable* offsets)
    : heap_(heap),
      regions_(heap.regions()),
      marks_(heap.marks()),
      base_(regions_.base()),
      destinations_(reinterpret_cast<Field*>(table.bytes)),
      offsets_(offsets) {}

size_t Compactor::Run(bool last_resort) {
  heap_.AssertInPause();
  // Each worker leaves one region partly empty, which a small or full heap cannot afford.
  constexpr size_t kRegionsPerWorker = 16;
  const auto workers = static_cast<uint32_t>(
      std::clamp<size_t>(last_resort ? 1 : regions_.used_count() / kRegionsPerWorker, 1,
                         heap_.gang().total_workers()));
  std::vector<Region*> regular;
  std::vector<Region*> humongous;
  for (Region& region : regions_.all()) {
    if (region.is_regular()) regular.push_back(&region);
    if (region.kind != RegionKind::kHumongousStart) continue;
    if (marks_.IsMarked(region.bottom)) {
      humongous.push_back(&region);
    } else {
      heap_.FreeRegions(region);
    }
  }

  std::vector<Chain> chains(workers);
  SequentialSubTasksDone regular_claims(regular.size());
  heap_.gang().Run(workers, [&](uint32_t worker_id) {
    while (const auto index = regular_claims.TryClaim()) Plan(chains[worker_id], *regular[*index]);
  });

  SequentialSubTasksDone chain_claims(chains.size());
  SequentialSubTasksDone humongous_claims(humongous.size());
  heap_.gang().Run(workers, [&](uint32_t) {
    while (const auto index = chain_claims.TryClaim()) {
      for (Region* region : chains[*index].regions) Move(chains[*index], *region);
    }
    UpdateRoots();
    roots_.AllTasksCompleted(workers);
    while (const auto index = humongous_claims.TryClaim()) {
      Object* object = ObjectAt(humongous[*index]->bottom);
      UpdateFields(object, heap_.model().ShapeOf(object));
    }
  });

  size_t moved_bytes = 0;
  for (const Chain& chain : chains) {
    ApplyNewTops(chain);
    moved_bytes += chain.moved_bytes;
  }
  marks_.ClearAll();
  DiscardPages(destinations_,
               AlignUp(regions_.limit() * regions_.region_bytes() >> kTableShift, kPageBytes));
  return moved_bytes;
}

// The objects that start under one bitmap word go to one region, together.
void Compactor::Plan(Chain& chain, Region& region) {
  chain.regions.push_back(&region);
  chain.new_tops.push_back(region.bottom);
  char* next = marks_.NextMarked(region.bottom, region.top);
  while (next < region.top) {
    const Field first = NarrowReference::EncodeNonNull(base_, ObjectAt(next));
    const char* group_end = base_ + (first / kBits + 1) * kBits * kObjectAlignment;
    size_t bytes = 0;
    while (next < group_end && next < region.top) {
      const size_t size = heap_.model().SizeOf(ObjectAt(next));
      marks_.MarkRange(next, next + size);
      bytes += size;
      next = marks_.NextMarked(next + size, region.top);
    }
    if (chain.new_tops[chain.filling] + bytes > chain.regions[chain.filling]->end) ++chain.filling;
    char*& top = chain.new_tops[chain.filling];
    destinations_[first / kBits] =
        NarrowReference::EncodeNonNull(base_, ObjectAt(top)) - BitsBelow(marks_.words(), first);
    top += bytes;
  }
}

Compactor::Field Compactor::Forward(Field bits) const {
  if (!regions_.Of(NarrowReference::DecodeNonNull(base_, bits)).is_regular()) return bits;
  return destinations_[bits / kBits] + BitsBelow(marks_.words(), bits);
}

Object* Compactor::Forward(Object* object) const {
  return NarrowReference::DecodeNonNull(base_,
                                        Forward(NarrowReference::EncodeNonNull(base_, object)));
}

void Compactor::UpdateFields(Object* object, const Shape& shape) const {
  ObjectModel::ForEachField<Field>(object, shape, [this](Field* field) {
    const Field bits = Forward(*field);
    if (bits != *field) *field = bits;
  });
}

void Compactor::UpdateRoots() {
  if (roots_.TryClaim(Root::kStacks)) {
    for (Mutator* mutator : heap_.mutators()) {
      heap_.ForEachStackRoot(*mutator, [this](Object** slot) { *slot = Forward(*slot); });
    }
  }
  if (roots_.TryClaim(Root::kStorage)) {
    for (RootId id = 1, limit = heap_.roots().limit(); id < limit; ++id) {
      auto* slot = static_cast<Field*>(heap_.roots().slot(id));
      const Field bits = LoadRelaxed(slot);
      if (Forward(bits) != bits) CompareAndSwap(slot, bits, Forward(bits));
    }
  }
  if (roots_.TryClaim(Root::kBoot)) UpdateBootObjects();
}

void Compactor::UpdateBootObjects() {
  PlainFields fields{base_};
  heap_.model().ForEachObject(base_, regions_.boot_end(), [&](Object* object, const Shape& shape) {
    if (marks_.IsMarked(object)) {
      UpdateFields(object, shape);
    } else {
      ScrubBootObject(regions_, fields, object, shape);
    }
  });
}

void Compactor::Move(Chain& chain, Region& region) {
  size_t moved_bytes = 0;
  for (char* from = marks_.NextMarked(region.bottom, region.top); from < region.top;) {
    const Shape& shape = heap_.model().ShapeOf(ObjectAt(from));
    const size_t size = ObjectModel::SizeOf(ObjectAt(from), shape);
    UpdateFields(ObjectAt(from), shape);
    char* to = AddressOf(Forward(ObjectAt(from)));
    if (to != from) {
      std::memmove(to, from, size);
      moved_bytes += size;
    }
    if (offsets_ != nullptr) offsets_->Record(to, to + size);
    from = marks_.NextMarked(from + size, region.top);
  }
  chain.moved_bytes += moved_bytes;
}

void Compactor::ApplyNewTops(const Chain& chain) {
  for (size_t i = 0; i < chain.regions.size(); ++i) {
    Region& region = *chain.regions[i];
    if (chain.new_tops[i] == region.bottom) {
      regions_.Free(region);
      continue;
    }
    char* high_water_mark = region.top;
    StoreRelaxed(&region.top, chain.new_tops[i]);
    region.kind = RegionKind::kOld;
    region.zeroed = false;
    regions_.mangler().MangleUnused(region, high_water_mark);
  }
}

}  // namespace gangway::gc
