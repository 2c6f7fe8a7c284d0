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
#include <optional>
#include <span>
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
  // Clears a block that Allocate has just given for `bytes`. That takes little time at any size.
  static void ClearNew(void* block, size_t bytes);
  void Free(void* block);
  // The size of a block, which is at least what was asked for.
  size_t SizeOf(void* block);
  bool Contains(const void* address);
  // How many bytes of a block lie from `address` on. Empty if the address is not this allocator's.
  std::optional<size_t> BytesFrom(const void* address);

  // The whole of the block in which `address` lies. Empty if none does. It may be one that has just
  // been freed, unless Trim has been called since.
  std::span<char> BlockAt(const void* address);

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

  bool Charge(size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Release(size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Extent* AddExtent(size_t least_units) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Extent* FindExtent(const void* address) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Extent& ExtentOf(const void* address) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Unit& UnitOf(const void* block) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::span<char> PlaceAt(const Extent& extent, const void* address, bool must_be_used)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Unit* TakeUnits(size_t block_bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ReturnUnits(Unit& first) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  void* AllocateLarge(size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void* AllocateInSlab(size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  size_t ChooseSlot(const Unit& slab, bool scatter) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void FreeInSlab(Unit& slab, char* block) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void DropIfEmpty(Unit& slab) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void FreeUncached(void* block) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ShrinkCache(size_t most_blocks, size_t most_bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  MemoryAccount& account_;
  Mutex mutex_{LockRank::kOffHeap};
  std::vector<std::unique_ptr<Extent>> extents_ ABSL_GUARDED_BY(mutex_);
  std::map<size_t, SizeClass> size_classes_ ABSL_GUARDED_BY(mutex_);
  std::vector<CachedBlock> cache_ ABSL_GUARDED_BY(mutex_);  // Oldest first.
  size_t cached_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t charged_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t blocks_in_use_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t scatter_state_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace gangway

#endif  // GANGWAY_BASE_MEMORY_OFF_HEAP_ALLOCATOR_H_
