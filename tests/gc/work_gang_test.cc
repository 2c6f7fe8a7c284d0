// Tests the parts of gc/workgang, without a heap.
#include "gc/workgang/work_gang.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <thread>

#include "base/os/cores.h"
#include "gc/workgang/background_thread.h"
#include "gc/workgang/barrier_sync.h"
#include "gc/workgang/free_id_set.h"
#include "gc/workgang/sub_tasks.h"
#include "gc/workgang/task_queue.h"
#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

constexpr uint32_t kWorkers = 6;

class WorkGangTest : public testing::Test {
 protected:
  MemoryAccount account_;
  CpuAccount cpu_;
  FlexibleWorkGang gang_{"Test", kWorkers, account_, cpu_};
};

TEST_F(WorkGangTest, RunsEachActiveIdOnce) {
  for (uint32_t round = 0; round < 200; ++round) {
    const uint32_t active = 1 + round % kWorkers;
    std::array<int, kWorkers> runs{};
    gang_.Run(active, [&](uint32_t id) { ++runs.at(id); });
    for (uint32_t id = 0; id < kWorkers; ++id) ASSERT_EQ(runs.at(id), id < active ? 1 : 0);
  }
}

TEST_F(WorkGangTest, AThreadDoesNotInheritAnAvoidedCore) {
  const uint32_t processors = ProcessorCount();
  {
    const int core = sched_getcpu();
    const AvoidCoreScope off(core);
    EXPECT_EQ(sched_getcpu() == core, processors == 1);
    uint32_t seen = 0;
    OsThread thread(account_, cpu_);
    ASSERT_TRUE(thread.Start("Test", [&] { seen = ProcessorCount(); }));
    thread.Join();
    EXPECT_EQ(seen, processors);
  }
  EXPECT_EQ(ProcessorCount(), processors);
}

TEST_F(WorkGangTest, OneWorkerIsTheCaller) {
  std::thread::id ran_on;
  gang_.Run(1, [&](uint32_t) { ran_on = std::this_thread::get_id(); });
  EXPECT_EQ(ran_on, std::this_thread::get_id());
  EXPECT_EQ(account_.committed(), 0);
}

TEST_F(WorkGangTest, IdleWorkersLeaveAndComeBack) {
  FlexibleWorkGang gang("Test", 3, account_, cpu_, kMillisecond);
  for (int round = 0; round < 2; ++round) {
    WorkGangBarrierSync barrier;
    barrier.SetWorkers(3);
    size_t busy = 0;
    gang.Run(3, [&](uint32_t id) {
      if (id == 0) busy = CountThreads();
      EXPECT_TRUE(barrier.Enter());
    });
    while (CountThreads() > busy - 2) std::this_thread::yield();
  }
}

TEST_F(WorkGangTest, BarrierHoldsAllUntilTheLastAndIsReusable) {
  WorkGangBarrierSync barrier;
  barrier.SetWorkers(kWorkers);
  std::atomic<uint32_t> arrived{0};
  gang_.Run(kWorkers, [&](uint32_t) {
    for (uint32_t round = 1; round <= 50; ++round) {
      ++arrived;
      EXPECT_TRUE(barrier.Enter());
      EXPECT_GE(arrived, round * kWorkers);
    }
  });
}

// JDK-8040803
TEST_F(WorkGangTest, AbortFreesTheBarriersWaiters) {
  WorkGangBarrierSync barrier;
  barrier.SetWorkers(kWorkers);
  std::atomic<uint32_t> entering{0};
  gang_.Run(kWorkers, [&](uint32_t id) {
    if (id != 0) {
      ++entering;
      EXPECT_FALSE(barrier.Enter());
      return;
    }
    while (entering < kWorkers - 1) std::this_thread::yield();
    barrier.Abort();
  });
}

TEST_F(WorkGangTest, SubTasksAreClaimedOnceAndResetByTheLastWorker) {
  enum class Root : uint8_t { kStacks, kHandles };
  SubTasksDone<Root> tasks;
  std::atomic<int> claims{0};
  for (int round = 1; round <= 20; ++round) {
    gang_.Run(kWorkers, [&](uint32_t) {
      for (Root root : {Root::kStacks, Root::kHandles}) claims += tasks.TryClaim(root) ? 1 : 0;
      tasks.AllTasksCompleted(kWorkers);
    });
    ASSERT_EQ(claims, 2 * round);
  }
}

TEST_F(WorkGangTest, SequentialSubTasksAreHandedOutOnce) {
  std::vector<int> claims(10000);
  SequentialSubTasksDone tasks(claims.size());
  gang_.Run(kWorkers, [&](uint32_t) {
    while (const auto index = tasks.TryClaim()) ++claims[*index];
  });
  EXPECT_EQ(claims, std::vector<int>(claims.size(), 1));
}

TEST_F(WorkGangTest, FreeIdsAreLentToOneAtATime) {
  FreeIdSet ids(2);
  std::array<std::atomic<int>, 2> holders{};
  gang_.Run(kWorkers, [&](uint32_t) {
    for (int i = 0; i < 5000; ++i) {
      if (const auto id = ids.TryClaim()) {
        EXPECT_EQ(++holders.at(*id), 1);
        --holders.at(*id);
        ids.Release(*id);
      }
    }
  });
  EXPECT_EQ(ids.TryClaim(), 0);
  EXPECT_EQ(ids.TryClaim(), 1);
  EXPECT_EQ(ids.TryClaim(), std::nullopt);
}

// Each task of depth d makes two of depth d - 1. Worker 0 has the only seed, and
// does not begin before another has stolen from it.
class TreeTask final : public QueuedGangTask<int> {
 public:
  explicit TreeTask(MemoryAccount& account) : QueuedGangTask(account) { EnsureQueues(kWorkers); }

  void Work(uint32_t id) override {
    DrainAndSteal(id, [&] {
      if (id == 0 && !seeded) Seed();
      while (!seeded) std::this_thread::yield();
      for (int depth = 0; queue(id).Pop(depth); ShareIfWanted(queue(id))) {
        ++done;
        for (int i = 0; i < 2 && depth > 0; ++i) queue(id).Push(depth - 1);
      }
      return true;
    });
  }

  static constexpr int kDepth = 14;
  std::atomic<bool> seeded{false};
  std::atomic<int> done{0};

 private:
  void Seed() {
    queue(0).Push(kDepth);
    queue(0).Push(kDepth);
    seeded = true;
    for (; done == 0; std::this_thread::yield()) ShareIfWanted(queue(0));
  }
};

TEST_F(WorkGangTest, QueuedTaskIsSharedAndEndsWithNoWorkLeft) {
  TreeTask task(account_);
  gang_.RunTask(task, kWorkers);
  EXPECT_EQ(task.done, 2 * ((2 << TreeTask::kDepth) - 1));
}

TEST_F(WorkGangTest, BackgroundThreadRunsWhenWokenAndWhenDue) {
  std::atomic<int> steps{0};
  BackgroundThread thread("Test", account_, cpu_,
                          [&] { return ++steps < 3 ? NowNanos() + kMillisecond : kNever; });
  EXPECT_EQ(account_.committed(), 0);
  ASSERT_TRUE(thread.Wake());
  while (steps < 3) std::this_thread::yield();
  thread.Stop();
  EXPECT_FALSE(thread.Wake());
  EXPECT_EQ(steps, 3);
}

}  // namespace
}  // namespace gangway::gc
