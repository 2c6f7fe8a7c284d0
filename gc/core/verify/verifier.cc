#include "gc/core/verify/verifier.h"

#include <cstdint>
#include <vector>

#include "base/check.h"
#include "gc/core/heap/field_walk.h"

namespace gangway::gc {
namespace {

class ObjectSet {
 public:
  explicit ObjectSet(const RegionTable& regions)
      : regions_(regions), bits_(regions.limit() * regions.region_bytes() / kObjectAlignment) {}

  bool Contains(const Object* object) const {
    const size_t offset = regions_.OffsetOf(object);
    return offset % kObjectAlignment == 0 && offset / kObjectAlignment < bits_.size() &&
           bits_[offset / kObjectAlignment];
  }
  void Add(const Object* object) { bits_.at(regions_.OffsetOf(object) / kObjectAlignment) = true; }

 private:
  const RegionTable& regions_;
  std::vector<bool> bits_;
};

template <typename Visit>
void ForEachRoot(CollectedHeap& heap, Visit visit) {
  for (Mutator* mutator : heap.mutators()) {
    heap.ForEachStackRoot(*mutator, [&](Object** slot) { visit(slot, *slot); });
  }
  for (RootId id = 1, limit = heap.roots().limit(); id < limit; ++id) {
    void* slot = heap.roots().slot(id);
    if (Object* object = heap.PeekField(slot)) visit(slot, object);
  }
}

void VerifyRegions(const RegionTable& regions) {
  size_t used = 0;
  size_t committed = 0;
  for (const Region& region : regions.all()) {
    if (region.kind == RegionKind::kBoot) continue;
    used += region.kind != RegionKind::kFree ? 1 : 0;
    committed += region.committed ? 1 : 0;
    CheckHeap(region.committed || region.kind == RegionKind::kFree,
              "a used region is not committed");
    if (!region.committed) continue;
    CheckHeap(region.bottom <= region.top && region.top <= region.end,
              "a top is outside its region");
    CheckHeap(regions.mangler().CheckFull(region), "unused memory was written to", region.top);
  }
  CheckHeap(used == regions.used_count(), "the count of used regions is wrong");
  CheckHeap(committed * regions.region_bytes() == regions.committed_bytes(),
            "the count of committed regions is wrong");
}

void FindObjects(CollectedHeap& heap, const Region& region, const char* end, ObjectSet& objects) {
  char* address = region.bottom;
  while (address < end) {
    Object* object = ObjectAt(address);
    const uint64_t word = object->header();
    CheckHeap(word != SpaceMangler::kPattern && object->shape_id() != 0, "no object is here",
              object);
    CheckHeap(
        (word & header::kTagMask) != header::kForwarded && (word & header::kSelfForwarded) == 0,
        "an object is still forwarded", object);
    const size_t size = heap.model().SizeOf(object);
    CheckHeap(size != 0 && size % kObjectAlignment == 0, "an object has a bad size", object);
    if (!ObjectModel::IsFiller(object) && !heap.IsKnownDead(object)) objects.Add(object);
    address += size;
  }
  if (region.kind == RegionKind::kHumongousStart) end = heap.regions().SeriesOf(region).back().top;
  CheckHeap(address == end, "the last object does not end at the top", address);
}

}  // namespace

void VerifyHeap(CollectedHeap& heap, const FieldCheck& check_field) {
  heap.RetireTlabs();
  RegionTable& regions = heap.regions();
  VerifyRegions(regions);
  ObjectSet objects(regions);
  regions.ForEachWalkable(
      [&](const Region& region, const char* end) { FindObjects(heap, region, end, objects); });
  ForEachRoot(heap, [&](const void* slot, const Object* object) {
    CheckHeap(objects.Contains(object), "a root refers to no object", slot);
  });
  heap.WalkObjects([&](Object* object) {
    ForEachFieldOfAnyWidth(heap, object, [&](void* field) {
      Object* target = heap.PeekField(field);
      if (target == nullptr) return;
      // A dead boot object stays, and may refer to another.
      CheckHeap(objects.Contains(target) || (AddressOf(object) < regions.boot_end() &&
                                             AddressOf(target) < regions.boot_end()),
                "a field refers to no object", field);
      check_field(field, target);
    });
  });
}

void VerifyMarking(CollectedHeap& heap) {
  ObjectSet reached(heap.regions());
  std::vector<Object*> stack;
  auto reach = [&](const void* from, Object* object) {
    if (object == nullptr || reached.Contains(object)) return;
    CheckHeap(heap.marks().IsLive(object), "a reachable object is not marked", from);
    reached.Add(object);
    stack.push_back(object);
  };
  ForEachRoot(heap, reach);
  while (!stack.empty()) {
    Object* object = stack.back();
    stack.pop_back();
    const RootId holder = heap.model().ShapeOf(object).holder;
    CheckHeap(holder == 0 || heap.roots().Is(holder, RootKind::kClass),
              "the class of a reachable object was unloaded", object);
    ForEachFieldOfAnyWidth(heap, object, [&](void* field) { reach(field, heap.PeekField(field)); });
  }
}

}  // namespace gangway::gc
