// A VM's own malloc, for blocks whose number and size a guest decides: direct buffers, zlib streams
// and lock stacks. The C library's would keep freed blocks resident where no account sees them.
//
// A page is charged exactly while some block lies on it, and is given back to the system when the
// last one is freed. So the holes between blocks count against the limit, as they take memory.
//
// Addresses come from a few large mappings, the extents, in units of 64 KiB. A large block has
// whole units to itself. Small blocks of one size share a unit, which is then called a slab.
#ifndef GANGWAY_BASE_MEMORY_OFF_HEAP_ALLOCATOR_H_
#define GANGWAY_BASE_MEMORY_OFF_HEAP_ALLOCATOR_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "base/memory/memory_account.h"
#include "base/mutex.h"

namespace gangway {

// Thread-safe, and never reaches a safepoint. The destructor frees the blocks that are left.
class OffHeapAllocator {
 public:
  explicit OffHeapAllocator(MemoryAccount& account);
  OffHeapAllocator(const OffHeapAllocator&) = delete;
  OffHeapAllocator& operator=(const OffHeapAllocator&) = delete;
  ~OffHeapAllocator();

  // Aligned to 16 bytes, and not cleared. Null if the account or the system refuses.
  void* Allocate(size_t bytes);
  void Free(void* block);
  // At least what was asked for.
  size_t SizeOf(void* block);
  bool Contains(const void* address);

  // The last few blocks to be freed stay charged, for quick reuse. This gives them back too.
  void Trim();
  // Whether any block is in use.
  bool HasBlocks();

 private:
  struct Unit;
  struct Extent;
  // The slabs of one block size.
  struct SizeClass {
    Unit* first_with_room = nullptr;
    Unit* last_with_room = nullptr;
    size_t slab_count = 0;

    void Append(Unit& slab);
    void Remove(Unit& slab);
  };
  struct CachedBlock {
    void* start;
    size_t bytes;
  };

  bool Charge(size_t bytes);
  void Release(size_t bytes);

  Extent* AddExtent(size_t least_units);
  Extent* FindExtent(const void* address);
  Extent& ExtentOf(const void* address);
  Unit& UnitOf(const void* block);
  Unit* TakeUnits(size_t block_bytes);
  void ReturnUnits(const Unit& first);

  void* AllocateLarge(size_t bytes);
  void* AllocateInSlab(size_t bytes);
  size_t ChooseSlot(const Unit& slab, bool scatter);
  void FreeInSlab(Unit& slab, char* block);
  void DropIfEmpty(Unit& slab);
  void FreeUncached(void* block);
  void ShrinkCache(size_t most_blocks, size_t most_bytes);

  MemoryAccount& account_;
  Mutex mutex_{LockRank::kOffHeap};  // Guards all that follows.
  std::vector<std::unique_ptr<Extent>> extents_;
  std::map<size_t, SizeClass> size_classes_;
  std::vector<CachedBlock> cache_;  // Oldest first.
  size_t cached_bytes_ = 0;
  size_t charged_bytes_ = 0;
  size_t blocks_in_use_ = 0;
  uint64_t scatter_state_ = 0;
};

}  // namespace gangway

#endif  // GANGWAY_BASE_MEMORY_OFF_HEAP_ALLOCATOR_H_
