// One worker's part in copying a collection set.
//
// A task is a field that refers into the collection set, or a chunk of a copied
// array; each field is visited once. The header of a copied object holds the
// copy's narrow reference where the shape id was. It is read once for each
// attempt, and whoever replaces that very word has won the right to copy. The
// winner releases it, since the others go on to read the state of the copy's region,
// which may be newly taken. They never read the copy itself.
//
// A task is twice the size of its field, so the queue is bounded: while it is full, the
// objects that survive are set aside, and they are scanned once it has run empty.
#ifndef GANGWAY_GC_G1_EVACUATOR_H_
#define GANGWAY_GC_G1_EVACUATOR_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/memory/charged_vector.h"
#include "gc/core/mark/address_set.h"
#include "gc/core/mark/reference_processor.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/core/space/object_model.h"
#include "gc/g1/card_table.h"
#include "gc/g1/policy.h"
#include "gc/g1/remembered_set.h"
#include "gc/g1/to_space.h"
#include "gc/mutator.h"
#include "gc/workgang/task_queue.h"

namespace gangway::gc {

class G1CollectedHeap;

class alignas(kCacheLineBytes) Evacuator {
 public:
  using Field = NarrowReference::Field;
  using Task = uint64_t;

  // What the worker did, for the end of the pause.
  struct Results {
    explicit Results(MemoryAccount& account) : young_cards(account), weak_roots(account) {}

    // Of objects by age; the last entry is for old ones.
    std::array<size_t, kAges + 1> survived_bytes{};
    // Cards of old objects that now refer to survivors.
    ChargedVector<CardIndex> young_cards;
    // Weak slots that refer into the collection set.
    AddressSet<Field> weak_roots;
    int64_t root_nanos = 0;
    int64_t card_nanos = 0;
    int64_t copy_nanos = 0;
    int64_t cpu_nanos = 0;
  };

  Evacuator(G1CollectedHeap& heap, uint32_t id, TaskQueue<Task>& queue, ToSpace& to_space,
            ReferenceProcessor<Field>& references, const PausePlan& plan);

  Results& results() { return results_; }

  // These queue what they find.
  void ScanStack(Mutator& mutator);
  void ScanRoots(RootId first, RootId end);
  // Cleans the card too.
  void ScanCard(CardIndex index);
  // Of a region that has become old where it lies.
  void ScanPromotedRegion(const Region& region);

  // Runs some tasks. False once none is left.
  bool ProcessBatch();
  void RetirePlabs();

  // Makes a region in which copies failed an ordinary old one. Its state must be clear.
  void RepairFailedRegion(Region& region);

  // What ReferenceProcessor needs, but for Drain.
  Object* Load(const Field* field) const {
    return NarrowReference::Decode(base_, LoadRelaxed(field));
  }
  void Store(Field* field, Object* value);
  void StoreRoot(Field* slot, Object* value) const {
    StoreRelaxed(slot, NarrowReference::Encode(base_, value));
  }
  Object* Survivor(Object* object) const;
  void KeepAlive(Field* field);

 private:
  uint8_t StateOf(Field bits) const { return states_[bits >> field_shift_]; }
  Object* Decode(Field bits) const { return NarrowReference::DecodeNonNull(base_, bits); }
  Field Encode(const void* object) const {
    return NarrowReference::EncodeNonNull(base_, static_cast<const Object*>(object));
  }

  void Visit(Field* field, uint8_t wanted_states);
  void Remember(Field* field, Field bits);
  Field EvacuateRoot(Field bits);
  Field Evacuate(Field bits);
  char* AllocateSlow(Destination& destination, size_t bytes);
  Field ForwardToSelf(Field bits, uint64_t word);
  void NoteYoungCard(CardIndex card);
  bool IsQueueFull() const;
  void SetAside(Object* copy);
  bool ScanSomeSetAside();
  void ScanCopy(Object* copy, const Shape& shape);
  void ScanReferent(Object* reference, const Shape& shape);
  void ScanArray(Object* array, size_t chunk);

  char* const base_;
  const uint8_t* const states_;
  const ObjectModel model_;
  const BlockOffsetTable offsets_;
  TaskQueue<Task>& queue_;
  std::array<Plab, 2> plabs_;
  const int field_shift_;
  const uint32_t tenuring_threshold_;
  const bool shared_;
  const uint32_t id_;
  uint32_t copies_until_failure_;
  Results results_;
  AddressSet<Object> set_aside_;

  G1CollectedHeap& heap_;
  CardTable& cards_;
  ToSpace& to_space_;
  ReferenceProcessor<Field>& references_;
  // Cards are scanned only up to where this region's top was.
  const Region* const retained_region_;
  char* const retained_top_;
  FromCardCache from_cards_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_EVACUATOR_H_
