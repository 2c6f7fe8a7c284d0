#include "runtime/object/metaspace.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "base/mutex.h"

namespace gangway {
namespace {

constexpr size_t kSmallestBlock = 128;
constexpr size_t kSmallestChunk = 1024;
constexpr size_t kLargestChunk = size_t{64} << 10;

// Starts each chunk of an arena.
struct Chunk {
  MetaOffset next;
  uint32_t bytes;
};

// Starts each of an arena's spare ranges.
struct Spare {
  MetaOffset next;
  MetaOffset end;
};

// The memory beans read the total without our lock.
void CountChunk(Arena& arena, uint32_t bytes) { std::atomic_ref(arena.total_bytes) += bytes; }

size_t BlockBytes(size_t bytes) { return std::bit_ceil(std::max(bytes, kSmallestBlock)); }

// Cuts `bytes` off one side of the free range from `top` to `end`.
MetaOffset Cut(MetaOffset& top, MetaOffset& end, size_t bytes, Metaspace::ChunkSide side) {
  if (side == Metaspace::ChunkSide::kEnd) return end -= static_cast<MetaOffset>(bytes);
  return std::exchange(top, static_cast<MetaOffset>(top + bytes));
}

}  // namespace

bool Metaspace::Reserve(size_t universe_bytes, bool keeps_code_apart) {
  // A template's metadata may lie on huge pages.
  if (!memory_.ReserveForGrowth(kSharedBytes + 2 * kZoneBytes, kHugePageBytes)) return false;
  keeps_code_apart_ = keeps_code_apart;
  zone_pages_ = {memory_.RangeAt(kSharedBytes, keeps_code_apart ? kZoneBytes : 2 * kZoneBytes),
                 memory_.RangeAt(kSharedBytes + kZoneBytes, kZoneBytes)};
  if (!zone_pages_.front().CommitUpTo(kUniverseOffset + universe_bytes)) return false;
  base_ = memory_.start() + kSharedBytes;
  zone(Zone::kMetadata).top =
      static_cast<MetaOffset>(AlignUp(kUniverseOffset + universe_bytes, kSmallestBlock));
  return true;
}

Metaspace::ZoneState& Metaspace::zone(Zone which) const {
  static_assert(gc::kFirstHostShapeId + sizeof(ZoneState) <= kUniverseOffset);
  return which == Zone::kCode ? const_cast<ZoneState&>(code_zone_)
                              : *At<ZoneState>(gc::kFirstHostShapeId);
}

MetaOffset Metaspace::TakeBlock(Zone which, size_t bytes) {
  if (bytes > kZoneBytes) return 0;
  if (MetaOffset block = TakeFreeBlock(which, bytes)) return block;
  if (MetaOffset block = TakeDiscardedBlock(which, bytes)) return block;
  return TakeNewBlock(which, bytes);
}

MetaOffset Metaspace::TakeFreeBlock(Zone which, size_t bytes) {
  for (size_t found = bytes; found <= kZoneBytes; found *= 2) {
    MetaOffset& free = zone(which).free_blocks[std::countr_zero(found)];
    if (free == 0) continue;
    const MetaOffset block = std::exchange(free, *At<MetaOffset>(free));
    AddFreeBlocks(which, block + bytes, block + found);
    std::memset(At<char>(block), 0, bytes);
    return block;
  }
  return 0;
}

MetaOffset Metaspace::TakeDiscardedBlock(Zone which, size_t bytes) {
  FreeRanges& discarded = pages_of(which).discarded;
  const size_t whole_pages = AlignUp(bytes, kPageBytes);
  const std::optional<size_t> block = discarded.Take(whole_pages);
  if (!block) return 0;
  if (!account_.TryCharge(whole_pages, MemoryUse::kClasses)) {
    discarded.Add(*block, whole_pages);
    return 0;
  }
  AddFreeBlocks(which, *block + bytes, *block + whole_pages);
  return static_cast<MetaOffset>(*block);
}

MetaOffset Metaspace::TakeNewBlock(Zone which, size_t bytes) {
  ZoneState& state = zone(which);
  size_t end = which == Zone::kMetadata && keeps_code_apart_ ? kZoneBytes : 2 * kZoneBytes;
  GrowingRange& pages = zone_pages_[static_cast<size_t>(which)];
  if (bytes > end - state.top || !pages.CommitUpTo(state.top + bytes - OffsetOf(pages.start())) ||
      !account_.TryCharge(bytes, MemoryUse::kClasses)) {
    return 0;
  }
  pages_of(which).grown_bytes += bytes;
  state.top += static_cast<MetaOffset>(bytes);
  return state.top - static_cast<MetaOffset>(bytes);
}

// Cuts a range into as few blocks as it can.
void Metaspace::AddFreeBlocks(Zone which, size_t start, size_t end) {
  while (start < end) {
    const size_t bytes = std::bit_floor(end - start);
    MetaOffset& free = zone(which).free_blocks[std::countr_zero(bytes)];
    const auto block = static_cast<MetaOffset>(start);
    *At<MetaOffset>(block) = std::exchange(free, block);
    start += bytes;
  }
}

void Metaspace::ReturnBlock(Zone which, MetaOffset block, size_t bytes) {
  GW_ASSERT(std::has_single_bit(bytes) && block + bytes <= zone(which).top);
  AddFreeBlocks(which, block, block + bytes);
  pages_of(which).has_new_free_blocks = true;
}

void Metaspace::TrimZone(Zone which) {
  ZoneState& state = zone(which);
  ZonePages& pages = pages_of(which);
  if (!std::exchange(pages.has_new_free_blocks, false)) return;
  std::vector<std::pair<MetaOffset, MetaOffset>> blocks;  // The start and the end of each.
  for (size_t shift = 0; shift < state.free_blocks.size(); ++shift) {
    for (MetaOffset block = std::exchange(state.free_blocks[shift], 0); block != 0;
         block = *At<MetaOffset>(block)) {
      blocks.emplace_back(block, block + (MetaOffset{1} << shift));
    }
  }
  std::ranges::sort(blocks);
  const size_t first_charged = state.top - pages.grown_bytes;
  for (auto next = blocks.begin(); next != blocks.end();) {
    auto [start, end] = *next;
    while (++next != blocks.end() && next->first == end) end = next->second;
    const size_t first_page = AlignUp(std::max<size_t>(start, first_charged), kPageBytes);
    const size_t pages_end = end / kPageBytes * kPageBytes;
    if (first_page >= pages_end) {
      AddFreeBlocks(which, start, end);
      continue;
    }
    AddFreeBlocks(which, start, first_page);
    AddFreeBlocks(which, pages_end, end);
    DiscardPages(base_ + first_page, pages_end - first_page);
    pages.discarded.Add(first_page, pages_end - first_page);
    account_.ReleaseReclaimed(pages_end - first_page, MemoryUse::kClasses);
  }
}

void Metaspace::Trim() {
  ScopedLock lock(mutex_);
  TrimZone(Zone::kMetadata);
  TrimZone(Zone::kCode);
}

void* Metaspace::Allocate(Arena& arena, size_t bytes, ChunkSide side) {
  bytes = AlignUp(std::max<size_t>(bytes, 1), 8);
  ScopedLock lock(mutex_);
  if (bytes <= arena.end - arena.top) return At<char>(Cut(arena.top, arena.end, bytes, side));
  size_t usual = std::clamp<size_t>(arena.total_bytes / 2, kSmallestChunk, kLargestChunk);
  size_t chunk_bytes = BlockBytes(std::max(usual, bytes + sizeof(Chunk)));
  MetaOffset chunk = TakeBlock(ZoneOf(arena), chunk_bytes);
  if (chunk == 0) return nullptr;
  *At<Chunk>(chunk) = {arena.chunks, static_cast<uint32_t>(chunk_bytes)};
  arena.chunks = chunk;
  CountChunk(arena, static_cast<uint32_t>(chunk_bytes));
  auto top = static_cast<MetaOffset>(chunk + sizeof(Chunk));
  auto end = static_cast<MetaOffset>(chunk + chunk_bytes);
  const MetaOffset taken = Cut(top, end, bytes, side);
  // Go on in whichever chunk has more room left.
  if (end - top > arena.end - arena.top) {
    arena.top = top;
    arena.end = end;
  }
  return At<char>(taken);
}

void Metaspace::Free(Arena arena) {
  ScopedLock lock(mutex_);
  for (MetaOffset chunk = arena.chunks; chunk != 0;) {
    Chunk header = *At<Chunk>(chunk);
    ReturnBlock(ZoneOf(arena), chunk, header.bytes);
    chunk = header.next;
  }
}

Draft Metaspace::BeginDraft(Arena& owner) {
  ScopedLock lock(mutex_);
  Draft draft{
      {.zone = owner.zone, .top = owner.top, .end = owner.end, .total_bytes = owner.total_bytes},
      owner.top,
      owner.end};
  Spare spare = owner.spares == 0 ? Spare{} : std::exchange(*At<Spare>(owner.spares), {});
  owner.top = std::exchange(owner.spares, spare.next);
  owner.end = spare.end;
  return draft;
}

void Metaspace::SetFreeRange(Arena& arena, MetaOffset top, MetaOffset end) {
  if (arena.top != arena.end) {
    *At<Spare>(arena.top) = {arena.spares, arena.end};
    arena.spares = arena.top;
  }
  arena.top = top;
  arena.end = end;
}

void Metaspace::KeepDraft(const Draft& draft, Arena& owner) {
  ScopedLock lock(mutex_);
  for (MetaOffset next = draft.arena.chunks; next != 0;) {
    Chunk& chunk = *At<Chunk>(next);
    CountChunk(owner, chunk.bytes);
    next = std::exchange(chunk.next, std::exchange(owner.chunks, next));
  }
  SetFreeRange(owner, draft.arena.top, draft.arena.end);
}

void Metaspace::UndoDraft(const Draft& draft, Arena& owner) {
  auto clear = [&](MetaOffset start, MetaOffset end) {
    std::memset(At<char>(start), 0, end - start);
  };
  if (draft.arena.top >= draft.borrowed && draft.arena.end <= draft.borrowed_end) {
    clear(draft.borrowed, draft.arena.top);
    clear(draft.arena.end, draft.borrowed_end);
  } else {
    clear(draft.borrowed, draft.borrowed_end);
  }
  Free(draft.arena);
  ScopedLock lock(mutex_);
  SetFreeRange(owner, draft.borrowed, draft.borrowed_end);
}

void* Metaspace::AllocateBlock(size_t bytes) {
  ScopedLock lock(mutex_);
  MetaOffset block = TakeBlock(Zone::kMetadata, BlockBytes(bytes));
  return block == 0 ? nullptr : At<char>(block);
}

void Metaspace::FreeBlock(void* block, size_t bytes) {
  ScopedLock lock(mutex_);
  ReturnBlock(Zone::kMetadata, OffsetOf(block), BlockBytes(bytes));
}

}  // namespace gangway
