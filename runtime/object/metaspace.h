// The memory of a VM's metadata and translated code. It is one reserved range, so that 32-bit
// offsets reach all of it:
//
//   | shared class files | filler shapes | Universe | chunks ...
//                        ^ base
//
// Each class loader allocates from an Arena, which is a list of chunks. Nothing in an arena is
// freed until the whole of it is. Chunks are powers of two, and freed ones wait on a list for each
// size. What never changes and is seldom read fills a chunk from its end, and all else from its
// start. So the pages that a VM writes, or reads as it runs, are few and full.
//
// It holds no address of one VM, not even in the allocator's own state, so a template can save it
// as it is. Code does hold addresses of this process, which the boot snapshot must leave out. So
// the VM that makes the snapshot keeps its code apart, in a zone that begins at kZoneBytes. Only
// Method::code and LoaderData::code_arena point into that.
#ifndef GANGWAY_RUNTIME_OBJECT_METASPACE_H_
#define GANGWAY_RUNTIME_OBJECT_METASPACE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>

#include "base/memory/free_ranges.h"
#include "base/memory/memory_account.h"
#include "base/memory/reservation.h"
#include "base/mutex.h"
#include "gc/shape.h"

namespace gangway {

// A byte offset from the start of the metaspace; 0 is none. The offset of a
// Class is its gc::ShapeId.
using MetaOffset = uint32_t;

enum class Zone : uint8_t { kMetadata, kCode };

// Memory that is freed all at once, with its class loader.
struct Arena {
  Zone zone = Zone::kMetadata;
  MetaOffset chunks = 0;
  MetaOffset top = 0;
  MetaOffset end = 0;
  MetaOffset spares = 0;  // More free ranges, left by drafts that overlapped.
  uint32_t total_bytes = 0;
};

// Allocations that may yet be undone, such as those of a class that turns out to be invalid. A
// draft borrows the free range of its owner's arena. If it is kept, its chunks join that arena; if
// not, they are freed, and the range is cleared and given back.
struct Draft {
  Arena arena;
  MetaOffset borrowed = 0;
  MetaOffset borrowed_end = 0;
};

// Thread-safe, and never reaches a safepoint. Memory comes zeroed and 8-aligned,
// or is null when the zone is full or the memory limit is reached.
class Metaspace {
 public:
  static constexpr size_t kZoneBytes = size_t{512} << 20;
  // The room below the base; see runtime/link/load/shared_class_files.h.
  static constexpr size_t kSharedBytes = size_t{128} << 20;
  static constexpr MetaOffset kUniverseOffset = 2 * gc::kFirstHostShapeId;

  explicit Metaspace(MemoryAccount& account) : account_(account) {}
  Metaspace(const Metaspace&) = delete;
  Metaspace& operator=(const Metaspace&) = delete;

  [[nodiscard]] bool Reserve(size_t universe_bytes, bool keeps_code_apart);

  char* base() const { return base_; }
  // How much of the metadata zone has ever been used.
  size_t metadata_bytes() const { return zone(Zone::kMetadata).top; }

  MetaOffset OffsetOf(const void* address) const {
    return static_cast<MetaOffset>(static_cast<const char*>(address) - base_);
  }
  template <typename T>
  T* At(MetaOffset offset) const {
    return reinterpret_cast<T*>(base_ + offset);
  }

  enum class ChunkSide : uint8_t { kStart, kEnd };

  void* Allocate(Arena& arena, size_t bytes, ChunkSide side = ChunkSide::kStart);
  template <typename T>
  T* New(Arena& arena, size_t count = 1) {
    auto* items = static_cast<T*>(Allocate(arena, sizeof(T) * count));
    for (size_t i = 0; items != nullptr && i < count; ++i) new (items + i) T;
    return items;
  }
  template <typename T>
  T* Copy(Arena& arena, std::span<const T> items, ChunkSide side = ChunkSide::kStart) {
    auto* copy = static_cast<T*>(Allocate(arena, items.size_bytes(), side));
    if (copy != nullptr && !items.empty()) __builtin_memcpy(copy, items.data(), items.size_bytes());
    return copy;
  }
  // It takes the arena by value, since that may lie in one of its own chunks.
  void Free(Arena arena);

  Draft BeginDraft(Arena& owner);
  void KeepDraft(const Draft& draft, Arena& owner);
  void UndoDraft(const Draft& draft, Arena& owner);

  // Blocks belong to no arena, and are for tables that grow. Sizes are rounded up to a power of
  // two.
  void* AllocateBlock(size_t bytes);
  void FreeBlock(void* block, size_t bytes);

  // What is freed stays charged, for quick reuse, until this joins it into whole pages and gives
  // those back to the system.
  void Trim();

 private:
  struct ZoneState {
    MetaOffset top;
    std::array<MetaOffset, 30> free_blocks;  // By the logarithm of their size.
  };

  // The state of a zone that belongs to this process, and so is not in the snapshot.
  struct ZonePages {
    FreeRanges discarded;  // Pages that have been given back to the system.
    // How far the top has risen in this VM. What lies below that is shared, and uncharged.
    size_t grown_bytes = 0;
    bool has_new_free_blocks = false;
  };

  Zone ZoneOf(const Arena& arena) const { return keeps_code_apart_ ? arena.zone : Zone::kMetadata; }
  ZoneState& zone(Zone which) const;
  ZonePages& pages_of(Zone which) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return pages_[static_cast<size_t>(which)];
  }
  MetaOffset TakeBlock(Zone which, size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  MetaOffset TakeFreeBlock(Zone which, size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  MetaOffset TakeDiscardedBlock(Zone which, size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  MetaOffset TakeNewBlock(Zone which, size_t bytes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void AddFreeBlocks(Zone which, size_t start, size_t end) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void TrimZone(Zone which) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ReturnBlock(Zone which, MetaOffset block, size_t bytes)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Has the arena allocate from this range next, and keeps its present one as a spare.
  void SetFreeRange(Arena& arena, MetaOffset top, MetaOffset end)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  MemoryAccount& account_;
  Reservation memory_;
  std::array<GrowingRange, 2> zone_pages_;  // By Zone.
  char* base_ = nullptr;
  bool keeps_code_apart_ = false;
  ZoneState code_zone_{kZoneBytes, {}};
  std::array<ZonePages, 2> pages_ ABSL_GUARDED_BY(mutex_);
  Mutex mutex_{LockRank::kMetaspace};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_METASPACE_H_
