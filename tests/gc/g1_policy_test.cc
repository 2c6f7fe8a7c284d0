// Tests G1's policy alone, by feeding it made-up measurements.
#include <gtest/gtest.h>

#include "base/os/threads.h"
#include "gc/g1/g1_collected_heap.h"
#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

// The eden that the policy settles on when copying costs this much.
size_t EdenFor(uint32_t goal_millis, int64_t nanos_per_byte) {
  FakeVm vm({.max_pause_millis = goal_millis});
  G1Policy& policy = static_cast<G1CollectedHeap&>(vm.heap()).policy();
  const int64_t nanos = nanos_per_byte * static_cast<int64_t>(8 * kMiB);
  for (int i = 0; i < 50; ++i) {
    policy.OnPause({.total_nanos = nanos,
                    .variable_nanos = nanos,
                    .copy_nanos = nanos,
                    .copied_bytes = 8 * kMiB},
                   0);
  }
  return policy.eden_target_bytes();
}

TEST(G1PolicyTest, AnEdenThatAllSurvivesStillFitsTheGoal) {
  for (uint32_t goal : {2, 10, 30}) {
    for (int64_t cost : {1, 2}) {
      const double millis = Millis(static_cast<int64_t>(EdenFor(goal, cost)) * cost);
      EXPECT_LT(millis, goal);
      EXPECT_GT(millis, goal / 4.0);
    }
  }
}

TEST(G1PolicyTest, ManyDirtyCardsEndEdenEarly) {
  FakeVm vm({});
  const G1Policy& policy = static_cast<G1CollectedHeap&>(vm.heap()).policy();
  EXPECT_TRUE(policy.CanGrowEden(2, 100));
  EXPECT_FALSE(policy.CanGrowEden(2, 1000000));
}

TEST(G1PolicyTest, AProgramThatAllocatesSlowlyKeepsASmallEden) {
  FakeVm vm({});
  const G1Policy& policy = static_cast<G1CollectedHeap&>(vm.heap()).policy();
  SleepNanos(400 * kMillisecond);
  EXPECT_TRUE(policy.CanGrowEden(0, 0));
  EXPECT_FALSE(policy.CanGrowEden(1, 0));
}

TEST(G1PolicyTest, TheGangIsSkippedForSmallPausesAndAfterItWasSlowerThanOneWorker) {
  FakeVm vm({.parallel_threads = 4});
  G1Policy& policy = static_cast<G1CollectedHeap&>(vm.heap()).policy();
  EXPECT_EQ(policy.PlanPause(0, 0, false).workers, 1);
  EXPECT_EQ(policy.PlanPause(8, 0, false).workers, 4);
  policy.OnPause({.sharing_loss_nanos = 4 * kMillisecond}, 0);
  EXPECT_EQ(policy.PlanPause(8, 0, false).workers, 1);
}

TEST(G1PolicyTest, MarkingStartsByLiveDataAndNotByTheMaximum) {
  FakeVm vm({.max_bytes = size_t{4} << 30});
  G1Policy& policy = static_cast<G1CollectedHeap&>(vm.heap()).policy();
  policy.OnFullCollection(200 * kMiB, 200 * kMiB);
  EXPECT_FALSE(policy.ShouldStartMarking(230 * kMiB));
  EXPECT_TRUE(policy.ShouldStartMarking(300 * kMiB));
}

}  // namespace
}  // namespace gangway::gc
