#include "base/memory/off_heap_allocator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstring>
#include <new>
#include <optional>
#include <span>

#include "base/check.h"
#include "base/memory/free_ranges.h"
#include "base/memory/reservation.h"
#include "base/mutex.h"

namespace gangway {
namespace {

constexpr size_t kUnitBytes = 64 * kKiB;
constexpr size_t kSmallestBlock = 64;
constexpr size_t kLargestInSlab = 16 * kKiB;
constexpr size_t kLargestBlock = size_t{1} << 46;
constexpr size_t kSmallestExtentUnits = 64;
// Enough for a deflater and an inflater that are made and ended in a loop.
constexpr size_t kCachedBlocks = 16;
constexpr size_t kCachedBytes = 384 * kKiB;

// A slab's blocks come in sixteen sizes for each power of two.
size_t BlockBytesFor(size_t bytes) {
  if (bytes > kLargestInSlab) return AlignUp(bytes, kPageBytes);
  bytes = std::max(bytes, kSmallestBlock);
  return AlignUp(bytes, std::max(std::bit_floor(bytes) / 16, alignof(std::max_align_t)));
}

}  // namespace

// Describes a slab, or the first unit of a large block.
struct OffHeapAllocator::Unit {
  size_t slot_count() const { return kUnitBytes / block_bytes; }
  // The entries of blocks_on_page for the pages on which a slot lies.
  std::span<uint8_t> PagesOf(size_t slot) {
    const size_t offset = slot * block_bytes;
    return {blocks_on_page.data() + offset / kPageBytes,
            blocks_on_page.data() + DivideUp(offset + block_bytes, kPageBytes)};
  }

  char* start;
  size_t block_bytes;  // Zero in a unit that is free, or that goes on with a large block.
  // The rest is for a slab.
  Unit* previous = nullptr;
  Unit* next = nullptr;
  size_t used_count = 0;
  std::array<uint8_t, kUnitBytes / kPageBytes> blocks_on_page{};
  std::bitset<kUnitBytes / kSmallestBlock> used{};
};

// One mapping: the units, and after them their descriptions.
struct OffHeapAllocator::Extent {
  size_t data_bytes() const { return unit_count * kUnitBytes; }
  size_t description_bytes() const { return AlignUp(unit_count * sizeof(Unit), kPageBytes); }
  Unit* units() const { return reinterpret_cast<Unit*>(memory.start() + data_bytes()); }
  size_t IndexOf(const void* address) const {
    return (reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(memory.start())) /
           kUnitBytes;
  }

  Reservation memory;
  size_t unit_count = 0;
  size_t used_count = 0;
  FreeRanges free;
};

void OffHeapAllocator::SizeClass::Append(Unit& slab) {
  slab.previous = last_with_room;
  slab.next = nullptr;
  (last_with_room != nullptr ? last_with_room->next : first_with_room) = &slab;
  last_with_room = &slab;
}

void OffHeapAllocator::SizeClass::Remove(Unit& slab) {
  (slab.previous != nullptr ? slab.previous->next : first_with_room) = slab.next;
  (slab.next != nullptr ? slab.next->previous : last_with_room) = slab.previous;
}

OffHeapAllocator::OffHeapAllocator(MemoryAccount& account) : account_(account) {}

OffHeapAllocator::~OffHeapAllocator() { account_.Release(charged_bytes_, MemoryUse::kNative); }

bool OffHeapAllocator::Charge(size_t bytes) {
  if (!account_.TryCharge(bytes, MemoryUse::kNative)) return false;
  charged_bytes_ += bytes;
  return true;
}

void OffHeapAllocator::Release(size_t bytes) {
  charged_bytes_ -= bytes;
  account_.ReleaseReclaimed(bytes, MemoryUse::kNative);
}

// A new extent is at least a quarter as large as all the others together, so a guest cannot use up
// the process's mappings.
OffHeapAllocator::Extent* OffHeapAllocator::AddExtent(size_t least_units) {
  size_t all_units = 0;
  for (const auto& extent : extents_) all_units += extent->unit_count;
  auto extent = std::make_unique<Extent>();
  extent->unit_count = std::max({least_units, all_units / 4, kSmallestExtentUnits});
  if (!extent->memory.ReserveAndCommit(extent->data_bytes() + extent->description_bytes()) ||
      !Charge(extent->description_bytes())) {
    return nullptr;
  }
  extent->free.Add(0, extent->unit_count);
  return extents_.emplace_back(std::move(extent)).get();
}

OffHeapAllocator::Extent* OffHeapAllocator::FindExtent(const void* address) {
  const auto owner = std::ranges::find_if(
      extents_, [&](const auto& extent) { return extent->IndexOf(address) < extent->unit_count; });
  return owner == extents_.end() ? nullptr : owner->get();
}

OffHeapAllocator::Extent& OffHeapAllocator::ExtentOf(const void* address) {
  Extent* owner = FindExtent(address);
  CheckHeap(owner != nullptr, "a block was freed that this VM has not allocated", address);
  return *owner;
}

OffHeapAllocator::Unit& OffHeapAllocator::UnitOf(const void* block) {
  const Extent& extent = ExtentOf(block);
  return extent.units()[extent.IndexOf(block)];
}

OffHeapAllocator::Unit* OffHeapAllocator::TakeUnits(size_t block_bytes) {
  const size_t count = DivideUp(block_bytes, kUnitBytes);
  auto take_from = [&](Extent& extent) -> Unit* {
    const std::optional<size_t> index = extent.free.Take(count);
    if (!index) return nullptr;
    extent.used_count += count;
    return new (extent.units() + *index)
        Unit{.start = extent.memory.start() + *index * kUnitBytes, .block_bytes = block_bytes};
  };
  for (const auto& extent : extents_) {
    if (Unit* unit = take_from(*extent)) return unit;
  }
  Extent* added = AddExtent(count);
  return added == nullptr ? nullptr : take_from(*added);
}

void OffHeapAllocator::ReturnUnits(Unit& first) {
  const size_t count = DivideUp(first.block_bytes, kUnitBytes);
  Extent& extent = ExtentOf(first.start);
  extent.free.Add(extent.IndexOf(first.start), count);
  extent.used_count -= count;
  first.block_bytes = 0;
  if (extent.used_count != 0) return;
  Release(extent.description_bytes());
  std::erase_if(extents_, [&](const auto& each) { return each.get() == &extent; });
}

void* OffHeapAllocator::AllocateLarge(size_t bytes) {
  if (!Charge(bytes)) return nullptr;
  if (const Unit* unit = TakeUnits(bytes)) return unit->start;
  Release(bytes);
  return nullptr;
}

// If blocks lay in the order in which they were made, a program that keeps one in every few would
// hold on to every page. Scattered, some of the kept ones share pages, and so leave others empty.
size_t OffHeapAllocator::ChooseSlot(const Unit& slab, bool scatter) {
  constexpr uint64_t kMultiplier = 6364136223846793005;
  scatter_state_ = scatter_state_ * kMultiplier + 1;
  const size_t count = slab.slot_count();
  size_t slot = scatter ? (scatter_state_ >> 32) % count : slab.used_count;
  while (slab.used[slot]) slot = slot + 1 == count ? 0 : slot + 1;
  return slot;
}

void* OffHeapAllocator::AllocateInSlab(size_t bytes) {
  SizeClass& size_class = size_classes_[bytes];
  if (size_class.first_with_room == nullptr) {
    Unit* added = TakeUnits(bytes);
    if (added == nullptr) return nullptr;
    size_class.Append(*added);
    ++size_class.slab_count;
  }
  Unit& slab = *size_class.first_with_room;
  // The first few blocks of a size stay together, or each would take a page.
  const size_t slot = ChooseSlot(slab, /*scatter=*/size_class.slab_count > 1);
  const std::span<uint8_t> pages = slab.PagesOf(slot);
  if (!Charge(std::ranges::count(pages, 0) * kPageBytes)) {
    DropIfEmpty(slab);
    return nullptr;
  }
  for (uint8_t& blocks : pages) ++blocks;
  slab.used[slot] = true;
  if (++slab.used_count == slab.slot_count()) size_class.Remove(slab);
  return slab.start + slot * bytes;
}

void OffHeapAllocator::FreeInSlab(Unit& slab, char* block) {
  const size_t slot = static_cast<size_t>(block - slab.start) / slab.block_bytes;
  CheckHeap(slab.used[slot], "a block was freed twice", block);
  slab.used[slot] = false;
  if (slab.used_count-- == slab.slot_count()) size_classes_[slab.block_bytes].Append(slab);
  const std::span<uint8_t> pages = slab.PagesOf(slot);
  for (uint8_t& blocks : pages) --blocks;
  // Only the first and the last page can be shared, so the empty ones lie together.
  if (const size_t bytes = std::ranges::count(pages, 0) * kPageBytes; bytes != 0) {
    const size_t first = &*std::ranges::find(pages, 0) - slab.blocks_on_page.data();
    DiscardPages(slab.start + first * kPageBytes, bytes);
    Release(bytes);
  }
  DropIfEmpty(slab);
}

void OffHeapAllocator::DropIfEmpty(Unit& slab) {
  if (slab.used_count != 0) return;
  SizeClass& size_class = size_classes_[slab.block_bytes];
  size_class.Remove(slab);
  --size_class.slab_count;
  ReturnUnits(slab);
}

void OffHeapAllocator::FreeUncached(void* block) {
  Unit& unit = UnitOf(block);
  if (unit.block_bytes <= kLargestInSlab) return FreeInSlab(unit, static_cast<char*>(block));
  DiscardPages(block, unit.block_bytes);
  Release(unit.block_bytes);
  ReturnUnits(unit);
}

void OffHeapAllocator::ShrinkCache(size_t most_blocks, size_t most_bytes) {
  while (cache_.size() > most_blocks || cached_bytes_ > most_bytes) {
    FreeUncached(cache_.front().start);
    cached_bytes_ -= cache_.front().bytes;
    cache_.erase(cache_.begin());
  }
}

void* OffHeapAllocator::Allocate(size_t bytes) {
  if (bytes > kLargestBlock) return nullptr;
  bytes = BlockBytesFor(bytes);
  ScopedLock lock(mutex_);
  void* block = nullptr;
  if (const auto cached = std::ranges::find(cache_, bytes, &CachedBlock::bytes);
      cached != cache_.end()) {
    block = cached->start;
    cached_bytes_ -= bytes;
    cache_.erase(cached);
  } else {
    block = bytes <= kLargestInSlab ? AllocateInSlab(bytes) : AllocateLarge(bytes);
  }
  if (block != nullptr) ++blocks_in_use_;
  return block;
}

// A block that is too large for the cache lies on pages that are fresh, or have been discarded.
void OffHeapAllocator::ClearNew(void* block, size_t bytes) {
  if (bytes <= kCachedBytes) std::memset(block, 0, bytes);
}

void OffHeapAllocator::Free(void* block) {
  ScopedLock lock(mutex_);
  --blocks_in_use_;
  const size_t bytes = UnitOf(block).block_bytes;
  if (bytes > kCachedBytes) return FreeUncached(block);
  cache_.push_back({block, bytes});
  cached_bytes_ += bytes;
  ShrinkCache(kCachedBlocks, kCachedBytes);
}

size_t OffHeapAllocator::SizeOf(void* block) {
  ScopedLock lock(mutex_);
  return UnitOf(block).block_bytes;
}

bool OffHeapAllocator::Contains(const void* address) {
  ScopedLock lock(mutex_);
  return FindExtent(address) != nullptr;
}

// The large block or the slot of a slab in which the address lies. Empty if there is none.
std::span<char> OffHeapAllocator::PlaceAt(const Extent& extent, const void* address,
                                          bool must_be_used) {
  size_t index = extent.IndexOf(address);
  while (index > 0 && extent.units()[index].block_bytes == 0) --index;
  const Unit& unit = extent.units()[index];
  if (unit.block_bytes == 0) return {};
  const size_t slot = (static_cast<const char*>(address) - unit.start) / unit.block_bytes;
  const bool is_there = unit.block_bytes > kLargestInSlab
                            ? slot == 0
                            : slot < unit.slot_count() && (!must_be_used || unit.used[slot]);
  return is_there ? std::span(unit.start + slot * unit.block_bytes, unit.block_bytes)
                  : std::span<char>();
}

std::optional<size_t> OffHeapAllocator::BytesFrom(const void* address) {
  ScopedLock lock(mutex_);
  const Extent* extent = FindExtent(address);
  if (extent == nullptr) return std::nullopt;
  const std::span<char> place = PlaceAt(*extent, address, /*must_be_used=*/false);
  return place.empty() ? 0 : place.data() + place.size() - static_cast<const char*>(address);
}

std::span<char> OffHeapAllocator::BlockAt(const void* address) {
  ScopedLock lock(mutex_);
  const Extent* extent = FindExtent(address);
  return extent != nullptr ? PlaceAt(*extent, address, /*must_be_used=*/true) : std::span<char>();
}

void OffHeapAllocator::Trim() {
  ScopedLock lock(mutex_);
  ShrinkCache(0, 0);
}

bool OffHeapAllocator::HasBlocks() {
  ScopedLock lock(mutex_);
  return blocks_in_use_ != 0;
}

}  // namespace gangway
