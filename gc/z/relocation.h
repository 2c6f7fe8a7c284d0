// The second half of a ZGC cycle: it moves the live objects out of the chosen regions, the
// relocation set.
//
// A region is freed as soon as its objects have moved, while fields still hold their old addresses.
// Those stale pointers have the colour of the marking that came before, which tells them from
// pointers to the region's new contents. A load or the next marking looks them up in the forwarding
// tables.
//
// The tables therefore stay until the next cycle's Relocate Start. By then that cycle's marking has
// healed every field that can be read, and the pause has waited for every barrier to end.
#ifndef GANGWAY_GC_Z_RELOCATION_H_
#define GANGWAY_GC_Z_RELOCATION_H_

#include <memory>
#include <vector>

#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/workgang/sub_tasks.h"
#include "gc/z/coloured.h"
#include "gc/z/forwarding_table.h"

namespace gangway::gc {

class Relocation {
 public:
  explicit Relocation(ConcurrentHeap& heap) : heap_(heap), regions_(heap.regions()) {}

  // The present address, whatever the colour. It moves an object that is due to move.
  Object* Resolve(Coloured bits) {
    if (bits == 0) return nullptr;
    Object* object = ObjectAt(regions_.base() + (bits & ~colour::kAll));
    return (bits & stale_colour_) != 0 ? Forward(object) : object;
  }
  // Null unless the last relocation emptied the region of this address.
  ForwardingTable* TableOf(const void* address) const {
    const size_t index = regions_.IndexOf(address);
    return index < tables_.size() ? tables_[index].get() : nullptr;
  }
  Coloured stale_colour() const { return stale_colour_; }

  // The steps of a cycle, in order. Start is for a pause.
  void Select(Cycle& cycle, Effort effort);
  void Start(Coloured marked_colour);
  bool RelocateAll(Cycle& cycle, StopCondition stop);

 private:
  Object* Forward(Object* old_address) {
    ForwardingTable* table = TableOf(old_address);
    if (table == nullptr) return old_address;
    Object** entry = table->EntryOf(old_address);
    Object* moved = LoadAcquire(entry);
    return moved != nullptr ? moved : RelocateOne(*table, old_address, entry);
  }
  Object* RelocateOne(ForwardingTable& table, Object* object, Object** entry);
  // Under the table's shared lock. False if there is no room.
  bool TryCopy(Object* object, Object** entry, CopySpace::Buffer* buffer);
  void RelocateRegion(ForwardingTable& table, CopySpace::Buffer& buffer);
  void CompactInPlace(ForwardingTable& table) ABSL_EXCLUSIVE_LOCKS_REQUIRED(table.mutex);

  ConcurrentHeap& heap_;
  RegionTable& regions_;
  Coloured stale_colour_ = 0;
  // The forwarding tables, by region. `other_tables_` holds the next ones from Select until Start,
  // and after that the last ones, so that the pause neither makes nor frees any.
  std::vector<std::unique_ptr<ForwardingTable>> tables_;
  std::vector<std::unique_ptr<ForwardingTable>> other_tables_;
  // The memory for the entries of each set of tables. Malloc would keep it after it was freed,
  // beyond the VM's limit.
  std::unique_ptr<Reservation> arena_;
  std::unique_ptr<Reservation> other_arena_;
  std::vector<Region*> relocation_set_;
  SequentialSubTasksDone claims_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_Z_RELOCATION_H_
