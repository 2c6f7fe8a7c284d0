// One worker's part in a young or mixed pause: copying the live objects of the collection set. This
// is G1's hottest loop.
//
// A task is either a field that refers into the collection set, or a chunk of a copied array. Each
// field is visited once. The header of an object that has been copied holds the copy's narrow
// reference, where the shape id was.
//
// Workers may race for an object. Each reads the header once for its attempt, and whoever replaces
// that very word has won the right to copy. The winner's CAS is a release, because the losers go on
// to read the state of the copy's region, which may have been taken only just now. They never read
// the copy itself.
//
// A task is twice the size of its field, so an unbounded queue could outgrow the heap. While the
// queue is full, objects are still copied, but are set aside, and their fields are scanned once it
// has run empty.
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

    // The size of the surviving objects, by their age. The last entry is for old objects.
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

  // The four scans queue a task for each reference into the collection set, or copy its object at
  // once.
  void ScanStack(Mutator& mutator);
  void ScanRoots(RootId first, RootId end);
  // This also cleans the card.
  void ScanCard(CardIndex index);
  // Scans a region that has been promoted in place, and records its block offsets.
  void ScanPromotedRegion(const Region& region);

  // Runs some tasks. False once none is left.
  bool ProcessBatch();
  void RetirePlabs();

  // Makes a region in which copies failed an ordinary old one. Its state must be clear.
  void RepairFailedRegion(Region& region);

  // The functions that ReferenceProcessor needs of a Tracer, except for Drain.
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
  // The old region that this pause goes on filling. Its cards are scanned only up to where its top
  // was, since workers are copying objects into the rest.
  const Region* const retained_region_;
  char* const retained_top_;
  FromCardCache from_cards_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_EVACUATOR_H_
