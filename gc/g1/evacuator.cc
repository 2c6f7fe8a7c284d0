#include "gc/g1/evacuator.h"

#include <algorithm>
#include <cstring>

#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {
namespace {

using Field = Evacuator::Field;

constexpr size_t kArrayChunk = 256;
// The limit is more than the scan of one stride of cards can add.
constexpr size_t kQueueLimit = 24 * 1024;
// Fields are aligned, so this tells a chunk's task from theirs.
constexpr Evacuator::Task kChunkTag = 1;
constexpr size_t kPrefetchAhead = 256;
constexpr uint8_t kAnyState = 0xFF;

bool IsForwarded(uint64_t word) { return (word & header::kTagMask) == header::kForwarded; }
Field ForwardeeOf(uint64_t word) { return static_cast<Field>(word >> header::kShapeShift); }

// Copies a short body as two pieces of fixed size, which may overlap. That is quicker than a call
// of memcpy.
template <size_t kBytes>
void CopyEnds(char* to, const char* from, size_t size) {
  std::memcpy(to + kHeaderSize, from + kHeaderSize, kBytes);
  std::memcpy(to + size - kBytes, from + size - kBytes, kBytes);
}

void CopyBody(char* to, const char* from, size_t size) {
  constexpr size_t kWord = 8;
  if (size <= kHeaderSize + 2 * kWord) {
    if (size > kHeaderSize) CopyEnds<kWord>(to, from, size);
  } else if (size <= kHeaderSize + 4 * kWord) {
    CopyEnds<2 * kWord>(to, from, size);
  } else {
    std::memcpy(to + kHeaderSize, from + kHeaderSize, size - kHeaderSize);
  }
}

}  // namespace

Evacuator::Evacuator(G1CollectedHeap& heap, uint32_t id, TaskQueue<Task>& queue, ToSpace& to_space,
                     ReferenceProcessor<Field>& references, const PausePlan& plan)
    : base_(heap.regions().base()),
      states_(heap.regions().states()),
      model_(heap.model()),
      offsets_(heap.cards().offsets()),
      queue_(queue),
      field_shift_(heap.regions().region_shift() - NarrowReference::kShift),
      tenuring_threshold_(plan.tenuring_threshold),
      shared_(plan.workers > 1),
      id_(id),
      copies_until_failure_(heap.config().stress_copy_failure_interval),
      results_(heap.account()),
      set_aside_(heap.account()),
      heap_(heap),
      cards_(heap.cards()),
      to_space_(to_space),
      references_(references),
      retained_region_(heap.retained_old_region()),
      retained_top_(retained_region_ == nullptr ? nullptr : retained_region_->top) {}

[[gnu::always_inline]] inline void Evacuator::Visit(Field* field, uint8_t wanted_states) {
  const Field bits = *field;
  const uint8_t state = StateOf(bits);
  if ((state & wanted_states) == 0) return;
  if ((state & kCollectedBit) != 0) [[likely]] {
    __builtin_prefetch(Decode(bits), 1);
    queue_.Push(reinterpret_cast<Task>(field));
  } else {
    Remember(field, bits);
  }
}

// Notes, for later pauses, a field that refers to a survivor or into a tracked region.
[[gnu::noinline]] void Evacuator::Remember(Field* field, Field bits) {
  const size_t source = Encode(field) >> field_shift_;
  const size_t target = bits >> field_shift_;
  const uint8_t state = states_[target];
  if (source == target) return;
  if ((state & kHumongousBit) != 0) {
    std::atomic<bool>& reached = heap_.remembered_sets().Of(target)->reached;
    if (!reached.load(std::memory_order_relaxed)) reached.store(true, std::memory_order_relaxed);
  }
  if ((states_[source] & (kYoungBit | kCollectedBit)) != 0) return;
  const CardIndex card = cards_.IndexOf(field);
  if ((state & kTrackedBit) != 0) {
    from_cards_.Add(heap_.remembered_sets(), target, card);
  } else if ((state & (kYoungBit | kCollectedBit)) == kYoungBit) {
    NoteYoungCard(card);
  }
}

void Evacuator::NoteYoungCard(CardIndex card) {
  ChargedVector<CardIndex>& noted = results_.young_cards;
  if (!noted.empty() && noted.back() == card) return;
  // Sorting is slow, so repeats stay until they outnumber the heap's cards.
  if (noted.size() == noted.capacity() &&
      noted.size() / 2 > heap_.regions().limit() * heap_.regions().region_bytes() / kCardBytes) {
    std::ranges::sort(noted);
    noted.erase(std::ranges::unique(noted).begin(), noted.end());
  }
  noted.push_back(card);
}

[[gnu::always_inline]] inline bool Evacuator::IsQueueFull() const {
  return queue_.size() >= kQueueLimit;
}

[[gnu::noinline]] void Evacuator::SetAside(Object* copy) { set_aside_.Add(copy); }

[[gnu::always_inline]] inline void Evacuator::ScanCopy(Object* copy, const Shape& shape) {
  if (IsQueueFull()) [[unlikely]] {
    SetAside(copy);
    return;
  }
  if (shape.is_array()) {
    if (shape.kind == ShapeKind::kReferenceArray) ScanArray(copy, 0);
    return;
  }
  ObjectModel::ForEachStrongField<Field>(copy, shape,
                                         [this](Field* field) { Visit(field, kAnyState); });
  if (shape.kind == ShapeKind::kReference) [[unlikely]]
    ScanReferent(copy, shape);
}

// False if there was none. It leaves the queue room for what these objects lead to.
[[gnu::noinline]] bool Evacuator::ScanSomeSetAside() {
  if (set_aside_.empty()) return false;
  while (!set_aside_.empty() && queue_.size() < kQueueLimit / 2) {
    Object* copy = set_aside_.Take();
    ScanCopy(copy, model_.ShapeOf(copy));
  }
  return true;
}

[[gnu::noinline]] void Evacuator::ScanReferent(Object* reference, const Shape& shape) {
  auto* referent = ReferentOf<Field>(reference);
  // An old referent is for a marking to judge, which sees all paths to it.
  if (StateOf(*referent) == (kCollectedBit | kYoungBit) &&
      ReferenceProcessor<Field>::IsWeak(reference, shape, false)) {
    references_.Discover(id_, reference);
  } else {
    Visit(referent, kAnyState);
  }
}

[[gnu::noinline]] void Evacuator::ScanArray(Object* array, size_t chunk) {
  const auto length = static_cast<size_t>(array->length());
  for (size_t later = chunk == 0 ? DivideUp(length, kArrayChunk) : 0; later > 1; --later) {
    queue_.Push(Task{Encode(array)} << 32 | (later - 1) << 1 | kChunkTag);
  }
  // Backwards, so that the elements are popped, and so laid out, in their order.
  auto* first = array->elements<Field>() + chunk * kArrayChunk;
  for (size_t i = std::min(length - chunk * kArrayChunk, kArrayChunk); i > 0; --i) {
    Visit(first + i - 1, kAnyState);
  }
}

[[gnu::always_inline]] inline Field Evacuator::Evacuate(Field bits) {
  Object* object = Decode(bits);
  uint64_t word = object->header().load(std::memory_order_acquire);
  if (IsForwarded(word)) return ForwardeeOf(word);
  if ((word & header::kSelfForwarded) != 0) [[unlikely]]
    return bits;
  if (copies_until_failure_ != 0 && --copies_until_failure_ == 0) [[unlikely]]
    return ForwardToSelf(bits, word);

  // What was allocated soon after an object is often what it refers to.
  __builtin_prefetch(AddressOf(object) + kPrefetchAhead, 1);
  const Shape& shape = model_.ShapeAt(static_cast<ShapeId>(word >> header::kShapeShift));
  const size_t size = ObjectModel::SizeOf(object, shape);
  const uint64_t age =
      (StateOf(bits) & kYoungBit) != 0 ? (word & header::kAgeMask) >> header::kAgeShift : kAges;
  Destination destination = age < tenuring_threshold_ ? Destination::kSurvivor : Destination::kOld;
  Plab& plab = plabs_[static_cast<size_t>(destination)];
  char* copy = plab.top;
  if (static_cast<size_t>(plab.end - copy) >= size) [[likely]] {
    plab.top = copy + size;
  } else {
    Destination granted = destination;
    copy = AllocateSlow(granted, size);
    if (copy == nullptr) return ForwardToSelf(bits, word);
    destination = granted;
  }

  const Field moved = Encode(copy);
  const uint64_t forwarded = uint64_t{moved} << header::kShapeShift | header::kForwarded;
  if (!shared_) {
    object->header().store(forwarded, std::memory_order_relaxed);
  } else if (!object->header().compare_exchange_strong(word, forwarded,
                                                       std::memory_order_acq_rel)) {
    to_space_.Undo(destination, plabs_[static_cast<size_t>(destination)], copy, size);
    return IsForwarded(word) ? ForwardeeOf(word) : bits;
  }
  if (destination == Destination::kSurvivor) {
    word += uint64_t{1} << header::kAgeShift;
  } else {
    offsets_.Record(copy, copy + size);
  }
  ObjectAt(copy)->header().store(word, std::memory_order_relaxed);
  CopyBody(copy, AddressOf(object), size);
  results_.survived_bytes[age] += size;
  ScanCopy(ObjectAt(copy), shape);
  return moved;
}

[[gnu::noinline]] char* Evacuator::AllocateSlow(Destination& destination, size_t bytes) {
  if (destination == Destination::kSurvivor) {
    Plab& plab = plabs_[static_cast<size_t>(destination)];
    if (char* memory = to_space_.Allocate(destination, plab, bytes)) return memory;
    destination = Destination::kOld;
  }
  Plab& plab = plabs_[static_cast<size_t>(destination)];
  if (static_cast<size_t>(plab.end - plab.top) < bytes) {
    return to_space_.Allocate(destination, plab, bytes);
  }
  plab.top += bytes;
  return plab.top - bytes;
}

[[gnu::noinline]] Field Evacuator::ForwardToSelf(Field bits, uint64_t word) {
  copies_until_failure_ = heap_.config().stress_copy_failure_interval;
  Object* object = Decode(bits);
  if (!object->header().compare_exchange_strong(word, word | header::kSelfForwarded,
                                                std::memory_order_acquire)) {
    return IsForwarded(word) ? ForwardeeOf(word) : bits;
  }
  StoreRelaxed(&heap_.regions().Of(object).holds_failed_copies, true);
  ScanCopy(object, model_.ShapeAt(static_cast<ShapeId>(word >> header::kShapeShift)));
  return bits;
}

[[gnu::flatten]] bool Evacuator::ProcessBatch() {
  constexpr int kBatch = 128;
  Task task = 0;
  for (int i = 0; i < kBatch; ++i) {
    if (!queue_.Pop(task)) return ScanSomeSetAside();
    if ((task & kChunkTag) != 0) [[unlikely]] {
      ScanArray(Decode(static_cast<Field>(task >> 32)), static_cast<uint32_t>(task) >> 1);
      continue;
    }
    auto* field = reinterpret_cast<Field*>(task);  // NOLINT(performance-no-int-to-ptr)
    const Field moved = Evacuate(*field);
    *field = moved;
    if (StateOf(moved) != 0 && StateOf(Encode(field)) != kYoungBit) Remember(field, moved);
  }
  return true;
}

Field Evacuator::EvacuateRoot(Field bits) {
  const uint8_t state = StateOf(bits);
  if ((state & kHumongousBit) != 0) {
    heap_.remembered_sets().Of(bits >> field_shift_)->reached = true;
  }
  return (state & kCollectedBit) != 0 ? Evacuate(bits) : bits;
}

void Evacuator::ScanStack(Mutator& mutator) {
  heap_.ForEachStackRoot(mutator, [this](Object** slot) {
    const Field bits = Encode(*slot);
    if (StateOf(bits) != 0) *slot = Decode(EvacuateRoot(bits));
  });
}

void Evacuator::ScanRoots(RootId first, RootId end) {
  RootStorage& roots = heap_.roots();
  auto* slots = static_cast<Field*>(roots.slot(0));
  for (RootId id = first; id < end; ++id) {
    const Field bits = LoadRelaxed(slots + id);
    if ((StateOf(bits) & (kCollectedBit | kHumongousBit)) == 0) continue;
    if (StateOf(bits) == (kCollectedBit | kYoungBit) && roots.Is(id, RootKind::kWeak)) {
      results_.weak_roots.Add(slots + id);
    } else {
      CompareAndSwap(slots + id, bits, EvacuateRoot(bits));
    }
  }
}

[[gnu::flatten]] void Evacuator::ScanCard(CardIndex index) {
  const uint8_t card = std::exchange(*cards_.at(index), kCleanCard);
  const Region& region = cards_.RegionOf(index);
  if ((states_[region.index] & kCollectedBit) != 0) return;
  // Unless the card says otherwise, remembered sets have its references already.
  const auto wanted = static_cast<uint8_t>(kCollectedBit | kHumongousBit | (card & kTrackedBit));
  cards_.ForEachField(index, region, &region == retained_region_ ? retained_top_ : region.top,
                      [this, wanted](Field* field) { Visit(field, wanted); });
}

[[gnu::flatten]] void Evacuator::ScanPromotedRegion(const Region& region) {
  model_.ForEachObject(region.bottom, region.top, [this](Object* object, const Shape& shape) {
    char* end = AddressOf(object) + ObjectModel::SizeOf(object, shape);
    offsets_.Record(AddressOf(object), end);
    ObjectModel::ForEachFieldIn<Field>(object, shape, AddressOf(object), end,
                                       [this](Field* field) { KeepAlive(field); });
  });
}

void Evacuator::RetirePlabs() {
  for (Destination destination : {Destination::kSurvivor, Destination::kOld}) {
    to_space_.Retire(destination, plabs_[static_cast<size_t>(destination)]);
  }
}

void Evacuator::RepairFailedRegion(Region& region) {
  char* dead_from = region.bottom;
  for (char* address = region.bottom; address < region.top;) {
    Object* object = ObjectAt(address);
    const uint64_t word = object->header().load(std::memory_order_relaxed);
    address += model_.SizeOf(IsForwarded(word) ? Decode(ForwardeeOf(word)) : object);
    if (IsForwarded(word) || (word & header::kSelfForwarded) == 0) continue;
    offsets_.Fill(dead_from, AddressOf(object));
    dead_from = address;
    object->header().store(word & ~header::kSelfForwarded, std::memory_order_relaxed);
    offsets_.Record(AddressOf(object), address);
    ObjectModel::ForEachField<Field>(object, model_.ShapeOf(object), [this](Field* field) {
      if (StateOf(*field) != 0) Remember(field, *field);
    });
  }
  offsets_.Fill(dead_from, region.top);
}

void Evacuator::Store(Field* field, Object* value) {
  *field = NarrowReference::Encode(base_, value);
  if (StateOf(*field) != 0) Remember(field, *field);
}

Object* Evacuator::Survivor(Object* object) const {
  if ((StateOf(Encode(object)) & kCollectedBit) == 0) return object;
  const uint64_t word = object->header().load(std::memory_order_relaxed);
  if (IsForwarded(word)) return Decode(ForwardeeOf(word));
  return (word & header::kSelfForwarded) != 0 ? object : nullptr;
}

void Evacuator::KeepAlive(Field* field) {
  Visit(field, kAnyState);
  while (IsQueueFull()) ProcessBatch();
}

}  // namespace gangway::gc
