// Tests what gives memory back outside the heap: OffHeapAllocator, FreeRanges and RootStorage.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <set>
#include <span>
#include <vector>

#include "base/memory/free_ranges.h"
#include "base/memory/off_heap_allocator.h"
#include "base/os/pages.h"
#include "gc/root_storage.h"

namespace gangway::gc {
namespace {

bool IsResident(uintptr_t page) {
  unsigned char state = 0;
  return mincore(reinterpret_cast<void*>(page * kPageBytes), 1, &state) == 0 && (state & 1) != 0;
}

void AddPagesOf(std::span<char> block, std::set<uintptr_t>& pages) {
  const auto start = reinterpret_cast<uintptr_t>(block.data());
  for (uintptr_t page = start / kPageBytes; page * kPageBytes < start + block.size(); ++page)
    pages.insert(page);
}

TEST(FreeRangesTest, JoinsNeighboursAndTakesTheBestFit) {
  FreeRanges ranges;
  ranges.Add(0, 2);
  ranges.Add(4, 2);
  ranges.Add(10, 3);
  EXPECT_EQ(ranges.Take(4), std::nullopt);
  ranges.Add(2, 2);
  EXPECT_EQ(ranges.Take(2), 10);
  EXPECT_EQ(ranges.Take(6), 0);
  EXPECT_EQ(ranges.Take(1), 12);
  EXPECT_EQ(ranges.Take(1), std::nullopt);
}

TEST(OffHeapAllocatorTest, KnowsWhereEachBlockEndsAndClearsNewOnes) {
  MemoryAccount account;
  OffHeapAllocator allocator(account);
  EXPECT_EQ(allocator.BytesFrom(&account), std::nullopt);
  void* keeps_the_extent = allocator.Allocate(1);
  for (const size_t bytes : {900'000, 900'000, 100, 100, 100'000, 100'000, 5000, 500'000}) {
    auto* block = static_cast<char*>(allocator.Allocate(bytes));
    OffHeapAllocator::ClearNew(block, bytes);
    EXPECT_EQ(std::count(block, block + bytes, 0), bytes);
    for (const size_t offset : {size_t{0}, bytes / 2, bytes - 1})
      EXPECT_EQ(allocator.BytesFrom(block + offset), allocator.SizeOf(block) - offset);
    std::memset(block, 1, bytes);
    allocator.Free(block);
  }
  allocator.Free(keeps_the_extent);
}

TEST(OffHeapAllocatorTest, BlocksKeepTheirContentsAndTheChargeIsWhatIsResident) {
  MemoryAccount account;
  OffHeapAllocator allocator(account);
  std::mt19937 random(1);
  std::vector<std::span<char>> blocks;
  std::set<uintptr_t> touched;
  auto free_one = [&] {
    std::swap(blocks[random() % blocks.size()], blocks.back());
    const std::span<char> block = blocks.back();
    EXPECT_EQ(std::ranges::count(block, block.front()), block.size());
    allocator.Free(block.data());
    blocks.pop_back();
  };
  for (int i = 0; i < 6000; ++i) {
    const size_t bytes = random() % (size_t{2} << random() % 17);
    auto* start = static_cast<char*>(allocator.Allocate(bytes));
    ASSERT_EQ(reinterpret_cast<uintptr_t>(start) % 16, 0);
    const std::span<char> block = blocks.emplace_back(start, allocator.SizeOf(start));
    ASSERT_GE(block.size(), bytes);
    std::memset(start, i, block.size());
    AddPagesOf(block, touched);
    if (i % 3 == 0) free_one();
  }
  while (blocks.size() > 500) free_one();
  allocator.Trim();

  std::set<uintptr_t> used;
  for (const std::span<char> block : blocks) AddPagesOf(block, used);
  EXPECT_EQ(std::ranges::count_if(touched, IsResident), used.size());
  // The rest is the descriptions of the units.
  EXPECT_GE(account.committed(), used.size() * kPageBytes);
  EXPECT_LE(account.committed(), used.size() * kPageBytes + 400 * kKiB);

  while (!blocks.empty()) free_one();
  EXPECT_FALSE(allocator.HasBlocks());
  allocator.Trim();
  EXPECT_EQ(account.committed(), 0);
}

TEST(OffHeapAllocatorTest, ARefusalCostsNothing) {
  for (const size_t bytes : {size_t{100}, 5 * kKiB, 100 * kKiB, 2 * kMiB, SIZE_MAX}) {
    MemoryAccount account;
    account.set_limit(kMiB);
    {
      OffHeapAllocator allocator(account);
      size_t total = 0;
      while (allocator.Allocate(bytes) != nullptr) total += bytes;
      EXPECT_EQ(total > kMiB * 3 / 4, bytes < kMiB);
      EXPECT_LE(account.committed(), total == 0 ? 0 : kMiB);
    }
    EXPECT_EQ(account.committed(), 0);
  }
}

TEST(RootStorageTest, FreeGroupsAreGivenBackAndUsedAgain) {
  constexpr RootId kCount = 50'000;
  MemoryAccount account;
  {
    RootStorage roots(sizeof(uint64_t), account);
    ASSERT_TRUE(roots.Reserve());
    for (RootId id = 1; id < kCount; ++id) ASSERT_EQ(roots.Add(RootKind::kWeak), id);
    const size_t full = account.committed();
    auto is_kept = [](RootId id) { return id % 20'000 == 0; };
    for (const auto& [first, end] : {std::pair<RootId, RootId>{30'000, kCount}, {1, 30'000}}) {
      for (RootId id = first; id < end; ++id) {
        if (!is_kept(id)) roots.Remove(id);
      }
      roots.Trim();
    }
    EXPECT_LT(account.committed(), full / 10);
    std::set<RootId> added;
    for (RootId count = 3; count < kCount; ++count) added.insert(roots.Add(RootKind::kStrong));
    EXPECT_EQ(added.size(), kCount - 3);
    EXPECT_EQ(std::ranges::count_if(added, is_kept), 0);
    EXPECT_EQ(roots.limit(), kCount);
    EXPECT_EQ(account.committed(), full);
  }
  EXPECT_EQ(account.committed(), 0);
}

TEST(HandlerReserveTest, TheEndOfALoanLeavesItOpen) {
  MemoryAccount account;
  account.set_limit(16 * kMiB);
  const size_t full = account.FullHandlerReserve();
  account.set_handler_reserve(full);
  const size_t closed_margin = account.HeapMargin(0);
  account.BorrowHandlerReserve();
  EXPECT_EQ(account.lent(), full / 4 * 3);
  EXPECT_EQ(account.HeapMargin(0), closed_margin - account.lent());
  account.set_handler_reserve(full / 4);  // As an error does.
  account.ReturnHandlerReserve();
  EXPECT_EQ(account.lent(), 0U);
  EXPECT_EQ(account.HeapMargin(0), closed_margin - full / 4 * 3);
}

}  // namespace
}  // namespace gangway::gc
