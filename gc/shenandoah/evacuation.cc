#include "gc/shenandoah/evacuation.h"

#include <bit>
#include <variant>

#include "base/check.h"
#include "gc/core/concurrent/collection_set.h"

namespace gangway::gc {
namespace {

bool IsForwarded(uint64_t word) { return (word & header::kTagMask) == header::kForwarded; }

// Null while it has no new copy.
Object* ForwardeeOf(Object* object, uint64_t word) {
  if (IsForwarded(word)) return std::bit_cast<Object*>(word - header::kForwarded);
  return (word & header::kSelfForwarded) != 0 ? object : nullptr;
}

Object* ForwardeeOf(Object* object) {
  return ForwardeeOf(object, object->header().load(std::memory_order_acquire));
}

// Points a field at the new copy, once every object of the collection set has one.
struct FieldUpdater {
  using Field = NarrowReference::Field;

  explicit FieldUpdater(const RegionTable& regions)
      : base(regions.base()),
        states(regions.states()),
        shift(regions.region_shift() - NarrowReference::kShift) {}

  // A failed CAS means that a mutator has healed or overwritten it.
  void operator()(Field* field) const {
    const Field bits = LoadRelaxed(field);
    if (states[bits >> shift] == 0) return;
    Object* copy = ForwardeeOf(NarrowReference::DecodeNonNull(base, bits));
    GW_ASSERT(copy != nullptr);
    CompareAndSwap(field, bits, NarrowReference::EncodeNonNull(base, copy));
  }

  char* base;
  const uint8_t* states;
  int shift;
};

}  // namespace

Object* Evacuation::Evacuate(Object* object, CopySpace::Buffer* buffer) {
  GW_ASSERT(StateOf(heap_.regions().Of(object)) != 0);
  uint64_t word = object->header().load(std::memory_order_acquire);
  if (Object* copy = ForwardeeOf(object, word)) return copy;
  // The shape comes from the word that was read, as the header may be an address by now.
  const size_t bytes = ObjectModel::SizeOf(
      object, heap_.model().ShapeAt(static_cast<ShapeId>(word >> header::kShapeShift)));
  Object* copy = heap_.copy_space().Copy(object, word, bytes, buffer);
  if (copy == nullptr) StoreRelaxed(&heap_.regions().Of(object).holds_failed_copies, true);
  const uint64_t forwarded = copy != nullptr ? std::bit_cast<uint64_t>(copy) | header::kForwarded
                                             : word | header::kSelfForwarded;
  if (object->header().compare_exchange_strong(word, forwarded))
    return copy != nullptr ? copy : object;
  if (copy != nullptr) CopySpace::GiveBack(copy, bytes);
  return ForwardeeOf(object, word);
}

// Nothing is freed until all is copied, so the copies must fit beside what mutators allocate.
void Evacuation::Select(Cycle& cycle, Effort effort) {
  RegionTable& regions = heap_.regions();
  collection_set_ = SweepAndSelect(heap_, cycle.live_bytes(), effort);
  const size_t free = regions.AvailableCount();
  const size_t budget = std::max(free / 2, std::min(free, heap_.policy().ReservedCount()));
  size_t count = 0;
  size_t bytes = 0;
  for (const Region* region : collection_set_) {
    if (bytes + region->marked_bytes > budget * regions.region_bytes()) break;
    bytes += region->marked_bytes;
    ++count;
  }
  collection_set_.resize(count);
  heap_.policy().ReserveForCopies(bytes);
  heap_.OnMemoryFreed();
  cycle.set_copied_bytes(bytes);
  update_ranges_.clear();
  update_ranges_.reserve(2 * regions.limit());
}

bool Evacuation::Start() {
  for (Region* region : PinnedRegions(heap_)) std::erase(collection_set_, region);
  if (collection_set_.empty()) return false;
  for (const Region* region : collection_set_) {
    GW_ASSERT(region->is_regular() && StateOf(*region) == 0);
    StateOf(*region) = 1;
  }
  heap_.RetireTlabs();
  for (Region& region : heap_.regions().all()) {
    if (region.has_objects() && StateOf(region) == 0)
      update_ranges_.push_back({&region, region.top});
  }
  claims_.Reset(collection_set_.size());
  heap_.stacks().BeginEpoch([this](Object** slot, PointerBuffer*&) {
    if (StateOf(heap_.regions().Of(*slot)) != 0) *slot = Evacuate(*slot, nullptr);
  });
  return true;
}

bool Evacuation::EvacuateAll(Cycle& cycle, StopCondition stop) {
  heap_.stacks().FinishEpoch();
  return cycle.ForEachInParallel<CopySpace::Buffer>(
      claims_, stop, [this](size_t index, CopySpace::Buffer& buffer) {
        heap_.marks().ForEachMarked(*collection_set_[index],
                                    [&](Object* object) { Evacuate(object, &buffer); });
        heap_.policy().OnCopied(collection_set_[index]->marked_bytes);
      });
}

// The pause has waited for the mutators that were making a copy.
void Evacuation::StartUpdating() {
  heap_.AssertInPause();
  heap_.copy_space().ForEachTaken(
      [this](Region& region) { update_ranges_.push_back({&region, region.top}); });
  for (Region* region : collection_set_) {
    if (region->holds_failed_copies) update_ranges_.push_back({region, region->top});
  }
  heap_.policy().ReserveForCopies(0);
  claims_.Reset(update_ranges_.size() + 1);
}

bool Evacuation::UpdateReferences(Cycle& cycle, StopCondition stop) {
  return cycle.ForEachInParallel<std::monostate>(claims_, stop,
                                                 [this](size_t index, std::monostate) {
                                                   if (index == update_ranges_.size()) {
                                                     UpdateRoots();
                                                   } else {
                                                     Update(update_ranges_[index]);
                                                   }
                                                 });
}

void Evacuation::UpdateRoots() const {
  const FieldUpdater update(heap_.regions());
  for (RootId id = 1, limit = heap_.roots().limit(); id < limit; ++id) {
    update(static_cast<Field*>(heap_.roots().slot(id)));
  }
}

[[gnu::flatten]] void Evacuation::Update(const UpdateRange& range) const {
  const FieldUpdater update(heap_.regions());
  const ObjectModel model = heap_.model();
  const Region& region = *range.region;
  if (region.is_humongous()) {
    Object* object = ObjectAt(heap_.regions().at(region.head).bottom);
    ObjectModel::ForEachFieldIn<Field>(object, model.ShapeOf(object), region.bottom, range.top,
                                       update);
    return;
  }
  auto update_object = [&](Object* object, const Shape& shape) {
    ObjectModel::ForEachField<Field>(object, shape, update);
  };
  constexpr size_t kPrefetchBytes = 1024;
  heap_.marks().ForEachMarked(region, [&](Object* object) {
    __builtin_prefetch(AddressOf(object) + kPrefetchBytes);
    if (!IsForwarded(object->header().load(std::memory_order_relaxed)))
      update_object(object, model.ShapeOf(object));
  });
  model.ForEachObject(region.tams, range.top, [&](Object* object, const Shape& shape) {
    __builtin_prefetch(AddressOf(object) + 2 * kPrefetchBytes);
    update_object(object, shape);
  });
}

void Evacuation::Reclaim() {
  for (Region* region : collection_set_) {
    if (!std::exchange(region->holds_failed_copies, false)) {
      heap_.regions().Free(*region);
      continue;
    }
    StateOf(*region) = 0;
    heap_.marks().ForEachMarked(*region, [&](Object* object) {
      if (ForwardeeOf(object) == object) {
        object->header() &= ~header::kSelfForwarded;
      } else {
        heap_.marks().Unmark(object);
      }
    });
  }
  collection_set_.clear();
}

}  // namespace gangway::gc
