// A cancelled mutator leaves whatever takes long, and the heap carries on without it.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "tests/gc/fake_vm.h"
#include "tests/gc/phases.h"

namespace gangway::gc {
namespace {

class CancellationTest : public testing::TestWithParam<Collector> {
 protected:
  // Lets the thread begin its work, and cancels it a few steps into that.
  void CancelSoon() {
    thread_.is_cancelled = [asked = 0]() mutable { return ++asked > 5; };
  }
  void Resume() { thread_.is_cancelled = nullptr; }

  size_t Markings() { return std::ranges::count(vm_.events(), true, &Event::live_bytes_known); }

  // Keeps new arrays in a list, until one is refused.
  void Fill(Object*& head) {
    while (Object* piece = thread_.NewArray(1000)) {
      thread_.Set(piece, 0, head);
      head = piece;
    }
  }

  FakeVm vm_{CheckedConfig(32 * kMiB, GetParam())};
  FakeThread thread_{vm_};
};

TEST_P(CancellationTest, AHalfClearedArrayIsGivenBack) {
  const size_t used = vm_.heap().regions().used_count();
  CancelSoon();
  EXPECT_EQ(thread_.NewBytes(12 * kMiB), nullptr);
  EXPECT_EQ(vm_.heap().regions().used_count(), used);

  Resume();
  Object* bytes = thread_.Root(thread_.NewBytes(24 * kMiB));
  ASSERT_NE(bytes, nullptr);
  const char* data = bytes->elements<char>();
  EXPECT_EQ(std::count(data, data + bytes->length(), 0), bytes->length());
  thread_.Collect(CollectionKind::kFull);
}

TEST_P(CancellationTest, FreeMemoryGivesWayToALargeArrayInSteps) {
  // A survivor in the middle of the free memory leaves no run that is committed already.
  Object*& before = thread_.Root(thread_.NewBytes(14 * kMiB));
  thread_.Root(thread_.NewBytes(kMiB));
  Object*& after = thread_.Root(thread_.NewBytes(6 * kMiB));
  before = after = nullptr;
  thread_.RunCycle();
  const RegionTable& regions = vm_.heap().regions();
  const size_t committed = regions.committed_bytes();

  thread_.is_cancelled = [] { return true; };
  EXPECT_EQ(thread_.NewBytes(20 * kMiB), nullptr);
  EXPECT_GE(regions.committed_bytes() + kHugePageBytes, committed);
  Resume();
  EXPECT_NE(thread_.NewBytes(20 * kMiB), nullptr);
  EXPECT_LE(regions.committed_bytes(), regions.max_bytes());
}

TEST_P(CancellationTest, AChainOfLastResortsEndsWithTheCollectionUnderWay) {
  Object*& head = thread_.Root();
  Fill(head);
  vm_.near_limit = [](size_t) {
    ADD_FAILURE() << "A cancelled allocation has not met the limit";
    return false;
  };
  const size_t before = Markings();
  thread_.is_cancelled = [&] { return Markings() > before; };
  EXPECT_EQ(thread_.NewBytes(4 * kMiB), nullptr);
  EXPECT_EQ(Markings(), before + 1);

  Resume();
  head = nullptr;
  EXPECT_NE(thread_.NewBytes(4 * kMiB), nullptr);
}

TEST_P(CancellationTest, AStallEndsThoughTheCycleDoesNot) {
  Object*& head = thread_.Root();
  thread_.StartCycleAndHoldAt(MarkPhaseOf(GetParam()));
  // Only a thread that has asked many times with no pause in between is stalled.
  thread_.is_cancelled = [this, asked = 0, events = size_t{0}]() mutable {
    if (std::exchange(events, vm_.events().size()) != events) asked = 0;
    return ++asked > 20;
  };
  Fill(head);
  EXPECT_NE(vm_.Count("Allocation Stall"), 0);
  EXPECT_EQ(Markings(), 0);

  Resume();
  head = nullptr;
  thread_.FinishCycle();
  EXPECT_NE(thread_.NewBytes(16 * kMiB), nullptr);
}

TEST_P(CancellationTest, ACollectionThatWasAskedForGoesOnAlone) {
  thread_.Root(thread_.NewBytes(8 * kMiB));
  vm_.heap().breakpoints().RunTo(MarkPhaseOf(GetParam()));
  // The second time, the thread waits for the first cycle to get out of its way.
  for (int round = 0; round < 2; ++round) {
    CancelSoon();
    vm_.heap().CollectInShortPauses(thread_, "Test");
    EXPECT_EQ(Markings(), 0);
  }
  vm_.heap().breakpoints().RunTo({});
  thread_.BlockUntil([&] { return Markings() != 0; });
}

TEST_P(CancellationTest, ACancelledThreadBeginsNoCollection) {
  thread_.is_cancelled = [] { return true; };
  vm_.heap().Collect(thread_, "Test");
  EXPECT_TRUE(vm_.events().empty());
}

TEST_P(CancellationTest, ShortPausesReclaimAllThatALongOneWould) {
  constexpr int32_t kNodes = 300000;
  Object*& table = NewTable(thread_, kNodes);
  Object*& last = thread_.Root(thread_.Get(table, kNodes - 1));
  Object*& weak = thread_.Root(thread_.NewReference(ReferenceStrength::kWeak, last));
  // This cycle's snapshot still holds what dies below.
  thread_.StartCycleAndHoldAt(MarkPhaseOf(GetParam()));
  for (size_t i = 0; i < kNodes; ++i) {
    if (i % 10 != 0) thread_.Set(table, i, nullptr);
  }
  last = nullptr;
  const size_t used = vm_.heap().Usage().used;
  vm_.heap().breakpoints().RunTo({});

  vm_.heap().CollectInShortPauses(thread_, "Test");
  EXPECT_EQ(thread_.LoadWeak(FakeThread::Referent(weak)), nullptr);
  EXPECT_LT(vm_.heap().Usage().used, used / 2);
  EXPECT_EQ(vm_.Count("Full") + vm_.Count("Degenerated"), 0);
}

TEST_P(CancellationTest, OtherThreadsCanLeaveBetweenTwoPauses) {
  thread_.GrowList(thread_.Root(), 200000);
  const size_t first = vm_.events().size();
  for (int i = 0; i < 3; ++i) thread_.Collect(CollectionKind::kFull);
  const std::vector<Event> events = vm_.events();
  int64_t allowed = 0;
  for (const Event& event : std::span(events).subspan(first)) {
    if (event.kind != EventKind::kPause) continue;
    EXPECT_GE(event.start_nanos + 100 * kMicrosecond, allowed);
    allowed = event.start_nanos + event.duration_nanos +
              std::min(event.duration_nanos / 8, 8 * kMillisecond);
  }
}

INSTANTIATE_TEST_SUITE_P(Collectors, CancellationTest, testing::ValuesIn(kCollectors));

}  // namespace
}  // namespace gangway::gc
