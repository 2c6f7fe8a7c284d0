#include "gc/z/relocation.h"

#include <cstring>

#include "base/check.h"
#include "base/mutex.h"
#include "gc/core/concurrent/collection_set.h"

namespace gangway::gc {

// Each region that is emptied makes room for the next, so there is no budget.
void Relocation::Select(Cycle& cycle, Effort effort) {
  relocation_set_ = SweepAndSelect(heap_, cycle.live_bytes(), effort);
  heap_.OnMemoryFreed();
  other_tables_.resize(regions_.limit());
  size_t arena_bytes = 0;
  for (const Region* region : relocation_set_) arena_bytes += ForwardingTable::MaxBytes(*region);
  other_arena_ = std::make_unique<Reservation>();
  if (arena_bytes != 0 && !other_arena_->ReserveAndCommit(arena_bytes)) relocation_set_.clear();
  char* arena = other_arena_->start();
  size_t count = 0;
  size_t bytes = 0;
  for (Region* region : relocation_set_) {
    other_tables_[region->index] =
        ForwardingTable::Create(*region, heap_.marks(), regions_, heap_.account(), arena);
    if (other_tables_[region->index] == nullptr) break;
    ++count;
    bytes += region->marked_bytes;
  }
  relocation_set_.resize(count);
  cycle.set_copied_bytes(bytes);
}

void Relocation::Start(Coloured marked_colour) {
  GW_ASSERT(marked_colour == colour::kMarked0 || marked_colour == colour::kMarked1);
  GW_ASSERT(marked_colour != stale_colour_);
  for (Region* region : PinnedRegions(heap_)) {
    if (std::erase(relocation_set_, region) != 0) other_tables_[region->index].reset();
  }
  tables_.swap(other_tables_);
  arena_.swap(other_arena_);
  stale_colour_ = marked_colour;
  claims_.Reset(relocation_set_.size());
  if (relocation_set_.empty()) return;
  heap_.stacks().BeginEpoch([this](Object** slot, PointerBuffer*&) { *slot = Forward(*slot); });
}

bool Relocation::RelocateAll(Cycle& cycle, StopCondition stop) {
  other_tables_.clear();
  other_arena_.reset();
  heap_.stacks().FinishEpoch();
  return cycle.ForEachInParallel<CopySpace::Buffer>(
      claims_, stop, [this](size_t index, CopySpace::Buffer& buffer) {
        RelocateRegion(*tables_[relocation_set_[index]->index], buffer);
      });
}

bool Relocation::TryCopy(Object* object, Object** entry, CopySpace::Buffer* buffer) {
  if (LoadAcquire(entry) != nullptr) return true;
  const size_t bytes = heap_.model().SizeOf(object);
  Object* copy = heap_.copy_space().Copy(object, object->header().load(std::memory_order_relaxed),
                                         bytes, buffer);
  if (copy == nullptr) return false;
  if (CompareAndSwap(entry, nullptr, copy) != nullptr) CopySpace::GiveBack(copy, bytes);
  return true;
}

Object* Relocation::RelocateOne(ForwardingTable& table, Object* object, Object** entry) {
  if (ScopedSharedLock lock(table.mutex); TryCopy(object, entry, nullptr))
    return LoadAcquire(entry);
  ScopedLock lock(table.mutex);
  if (!table.done && LoadAcquire(entry) == nullptr) CompactInPlace(table);
  return LoadAcquire(entry);
}

void Relocation::RelocateRegion(ForwardingTable& table, CopySpace::Buffer& buffer) {
  constexpr size_t kPrefetchBytes = 2048;
  table.mutex.LockShared();
  const bool emptied = table.ForEach([&](Object* object, Object** entry) {
    __builtin_prefetch(AddressOf(object) + kPrefetchBytes);
    return TryCopy(object, entry, &buffer);
  });
  table.mutex.UnlockShared();
  ScopedLock lock(table.mutex);
  if (table.done) return;
  if (!emptied) {
    CompactInPlace(table);
    return;
  }
  table.done = true;
  regions_.Free(table.region());
  heap_.OnMemoryFreed();
}

// For when there is no room to copy into: slides the objects that have not moved to the bottom of
// their own region. That is safe beside the mutators. None has the address of an object whose entry
// is null, and an object whose entry has been set lies below all that is written later.
void Relocation::CompactInPlace(ForwardingTable& table) {
  GW_ASSERT(!table.done);
  Region& region = table.region();
  char* top = region.bottom;
  table.ForEach([&](Object* object, Object** entry) {
    if (LoadRelaxed(entry) != nullptr) return true;
    const size_t bytes = heap_.model().SizeOf(object);
    std::memmove(top, AddressOf(object), bytes);
    StoreRelease(entry, ObjectAt(top));
    top += bytes;
    return true;
  });
  table.done = true;
  if (top == region.bottom) {
    regions_.Free(region);
    return;
  }
  char* high_water_mark = region.top;
  StoreRelaxed(&region.top, top);
  StoreRelaxed(&region.tams, region.bottom);
  region.zeroed = false;
  regions_.mangler().MangleUnused(region, high_water_mark);
  heap_.copy_space().Adopt(region);
  heap_.log().Detail("gc,reloc", "Compacted region %u in place", region.index);
}

}  // namespace gangway::gc
