// Runs the shadow model under every collector, with settings that force their rare paths.
#include "tests/gc/shadow_model.h"

#include <gtest/gtest.h>

#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

class ShadowModelTest : public testing::TestWithParam<Collector> {
 protected:
  // --gtest_shuffle with --gtest_repeat tries other seeds.
  static uint64_t Seed() {
    return GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1;
  }

  // A concurrent collector joins the requests that come during a cycle, so how many steps make
  // that many events is up to the scheduler.
  static void RunThrough(FakeVm& vm, int threads, int steps, size_t events) {
    for (int round = 0; round < 20 && vm.events().size() <= events; ++round) {
      RunShadowModel(vm, threads, steps, Seed() + 100 * round);
    }
    EXPECT_GT(vm.events().size(), events);
  }
};

TEST_P(ShadowModelTest, OneThreadOneWorker) {
  HeapConfig config = CheckedConfig(16 * kMiB, GetParam());
  config.parallel_threads = 1;
  config.stress_interval = 500;
  FakeVm vm(config);
  RunThrough(vm, 1, 60000, 50);
}

TEST_P(ShadowModelTest, MoreThreadsAndWorkersThanCores) {
  HeapConfig config = CheckedConfig(32 * kMiB, GetParam());
  config.parallel_threads = 8;
  config.concurrent_threads = 3;
  config.stress_interval = 1500;
  FakeVm vm(config);
  RunThrough(vm, 5, 30000, 30);
}

TEST_P(ShadowModelTest, FailingCopiesAndTinyMarkStacks) {
  HeapConfig config = CheckedConfig(32 * kMiB, GetParam());
  config.parallel_threads = 3;
  config.concurrent_threads = 2;
  config.stress_interval = 1000;
  config.stress_copy_failure_interval = 37;
  config.mark_stack_limit = 4;
  FakeVm vm(config);
  RunThrough(vm, 2, 50000, 30);
}

TEST_P(ShadowModelTest, CollectsByItselfInASmallHeap) {
  HeapConfig config = CheckedConfig(16 * kMiB, GetParam());
  config.verify_before = false;
  FakeVm vm(config);
  RunThrough(vm, 3, 300000, 10);
}

INSTANTIATE_TEST_SUITE_P(Collectors, ShadowModelTest, testing::ValuesIn(kCollectors));

}  // namespace
}  // namespace gangway::gc
