// Tests a full heap, the memory limit and the live-bytes signal, under every collector.
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "tests/gc/fake_vm.h"
#include "tests/gc/phases.h"

namespace gangway::gc {
namespace {

class LimitsTest : public testing::TestWithParam<Collector> {
 protected:
  static HeapConfig Config(size_t max_bytes) {
    return {.collector = GetParam(), .max_bytes = max_bytes, .parallel_threads = 2};
  }

  // Adds up to `bytes` to a list, in pieces of a kilobyte. Returns what it added.
  static size_t Leak(FakeThread& thread, Object*& head, size_t bytes) {
    size_t leaked = 0;
    for (; leaked < bytes; leaked += kKiB) {
      Object* piece = thread.NewArray(
          static_cast<int32_t>((kKiB - kArrayDataOffset) / ReferenceSize(GetParam())));
      if (piece == nullptr) break;
      thread.Set(piece, 0, head);
      head = piece;
    }
    return leaked;
  }

  // What the latest marking found.
  static size_t LiveBytes(FakeVm& vm) {
    size_t live = 0;
    for (const Event& event : vm.events()) live = event.live_bytes_known ? event.live_bytes : live;
    return live;
  }
};

TEST_P(LimitsTest, TheHookComesBeforeFailureAndTheHeapCarriesOn) {
  FakeVm vm(CheckedConfig(8 * kMiB, GetParam()));
  std::vector<size_t> asked;
  vm.near_limit = [&](size_t bytes) {
    asked.push_back(bytes);
    return false;
  };
  FakeThread thread(vm);
  Object*& head = thread.Root();
  for (int round = 0; round < 2; ++round) {
    EXPECT_GT(Leak(thread, head, SIZE_MAX), 7 * kMiB);
    head = nullptr;
  }
  EXPECT_EQ(thread.NewBytes(100 * kMiB), nullptr);
  EXPECT_EQ(asked, (std::vector<size_t>{kKiB, kKiB, 100 * kMiB + kArrayDataOffset}));
  EXPECT_NE(thread.NewBytes(6 * kMiB), nullptr);
}

TEST_P(LimitsTest, TheHookCanRaiseTheLimit) {
  FakeVm vm(Config(32 * kMiB));
  vm.heap().SetMaxBytes(4 * kMiB);
  int calls = 0;
  vm.near_limit = [&](size_t) {
    vm.heap().SetMaxBytes(SIZE_MAX);
    return ++calls == 1;
  };
  FakeThread thread(vm);
  EXPECT_EQ(Leak(thread, thread.Root(), 16 * kMiB), 16 * kMiB);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(vm.heap().Usage().max, 32 * kMiB);
}

TEST_P(LimitsTest, TheMemoryLimitCapsTheHeapAndItsTables) {
  constexpr size_t kLimit = 12 * kMiB;
  FakeVm vm(Config(size_t{1} << 30), kLimit);
  FakeThread thread(vm);
  EXPECT_GT(Leak(thread, thread.Root(), SIZE_MAX), 10 * kMiB);
  EXPECT_LE(vm.account().committed(), kLimit);
}

// JDK-8253857
TEST_P(LimitsTest, ThreadsThatRunOutTogetherAllGetAnAnswer) {
  HeapConfig config = Config(8 * kMiB);
  config.parallel_threads = 4;
  FakeVm vm(config);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      FakeThread thread(vm);
      EXPECT_LE(Leak(thread, thread.Root(), SIZE_MAX), 8 * kMiB);
    });
  }
}

TEST_P(LimitsTest, ANearlyFullHeapFailsInsteadOfThrashing) {
  FakeVm vm(Config(16 * kMiB));
  FakeThread thread(vm);
  Object*& head = thread.Root();
  Leak(thread, head, SIZE_MAX);
  for (int i = 0; i < 200; ++i) head = thread.Get(head, 0);
  // Each batch outlives the young generation, and only just fits.
  Object*& batch = thread.Root();
  const size_t before = vm.events().size();
  for (int round = 0; round < 1000; ++round) {
    batch = nullptr;
    if (Leak(thread, batch, 150 * kKiB) < 150 * kKiB) break;
  }
  EXPECT_LT(vm.events().size() - before, 200);
}

TEST_P(LimitsTest, TheHeapFollowsLiveDataAndGivesMemoryBack) {
  FakeVm vm(Config(size_t{1} << 30));
  FakeThread thread(vm);
  Object*& head = thread.Root();
  thread.MakeGarbage(300 * kMiB);
  EXPECT_LT(vm.account().committed(), 100 * kMiB);
  Leak(thread, head, 150 * kMiB);
  head = nullptr;
  thread.Collect(CollectionKind::kFull);
  thread.BlockUntil([&] { return vm.account().committed() < 64 * kMiB; });
}

TEST_P(LimitsTest, LiveBytesIgnoreGarbageThenCatchALeakThenClear) {
  constexpr size_t kHeap = 64 * kMiB;
  FakeVm vm(Config(kHeap));
  vm.heap().SetLiveBytesLevel(kHeap / 2);
  FakeThread thread(vm);
  Object*& head = thread.Root();
  size_t live = Leak(thread, head, kHeap / 10);
  thread.MakeGarbage(4 * kHeap);
  EXPECT_LT(LiveBytes(vm), kHeap / 2);

  while (live < kHeap * 65 / 100) {
    live += Leak(thread, head, kHeap / 100);
    thread.MakeGarbage(kHeap / 20);
  }
  // The marking has begun by now, with no further allocation to help it.
  thread.BlockUntil([&] { return LiveBytes(vm) >= kHeap / 2; });
  head = nullptr;
  thread.BlockUntil([&] { return LiveBytes(vm) < kHeap / 2; });
}

TEST_P(LimitsTest, OneHugeObjectCrossesTheLevel) {
  FakeVm vm(Config(64 * kMiB));
  vm.heap().SetLiveBytesLevel(32 * kMiB);
  FakeThread thread(vm);
  thread.Root(thread.NewBytes(40 * kMiB));
  thread.BlockUntil([&] { return LiveBytes(vm) != 0; });
  EXPECT_EQ(LiveBytes(vm), 40 * kMiB + kArrayDataOffset);
}

TEST_P(LimitsTest, DataThatIsReplacedDuringAMarkingStillCounts) {
  constexpr int32_t kCount = 12;
  // Ordinary and humongous objects, each overwritten by a store and by a copy.
  for (const size_t bytes : {20 * kKiB, kMiB}) {
    FakeVm vm(CheckedConfig(128 * kMiB, GetParam()));
    FakeThread thread(vm);
    Object*& table = thread.Root(thread.NewArray(kCount));
    Object*& spare = thread.Root(thread.NewArray(1));
    auto replace_all = [&] {
      for (size_t i = 0; i < kCount; ++i) {
        Object* fresh = thread.NewBytes(bytes);
        thread.Set(i % 2 == 0 ? table : spare, i % 2 == 0 ? i : 0, fresh);
        if (i % 2 != 0) thread.Copy(table, i, spare, 0, 1);
      }
    };
    replace_all();
    thread.StartCycleAndHoldAt(MarkPhaseOf(GetParam()));
    replace_all();
    if (GetParam() == Collector::kG1) thread.Collect(CollectionKind::kMinor);
    thread.FinishCycle();
    EXPECT_GE(LiveBytes(vm), kCount * bytes);
    EXPECT_LE(LiveBytes(vm), kCount * bytes + kKiB);
  }
}

INSTANTIATE_TEST_SUITE_P(Collectors, LimitsTest, testing::ValuesIn(kCollectors));

}  // namespace
}  // namespace gangway::gc
