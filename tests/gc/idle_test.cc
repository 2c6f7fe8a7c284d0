// A heap whose program has gone quiet keeps no garbage, and then does nothing more.
#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

class IdleTest : public testing::TestWithParam<Collector> {
 protected:
  static constexpr int64_t kQuiet = 20 * kMillisecond;

  IdleTest() { vm_.heap().idle_watch().set_quiet_nanos(kQuiet); }

  void AwaitAtMost(size_t bytes) {
    thread_.BlockUntil([&] { return vm_.heap().regions().committed_bytes() <= bytes; });
  }
  void StayQuiet() {
    thread_.Block([] { std::this_thread::sleep_for(std::chrono::nanoseconds(5 * kQuiet)); });
  }

  FakeVm vm_{{.collector = GetParam()}};
  FakeThread thread_{vm_};
};

TEST_P(IdleTest, GarbageGoesAfterEverySpellOfWork) {
  Object*& head = thread_.Root();
  int64_t sum = 0;
  // The least of these causes no collection by itself.
  for (const size_t garbage : {3 * kMiB, 30 * kMiB, 5 * kMiB, 100 * kMiB}) {
    for (int part = 0; part < 10; ++part) {
      thread_.MakeGarbage(garbage / 10);
      thread_.GrowList(head, 10);
      sum += 55;
    }
    AwaitAtMost(2 * kMiB);
  }
  EXPECT_EQ(thread_.SumList(head), sum);
}

TEST_P(IdleTest, OldAndHumongousGarbageGoesToo) {
  Object*& table = NewTable(thread_, 500000);
  Object*& survivors = thread_.Root(thread_.NewArray(500));
  for (size_t i = 0; i < 500; ++i) thread_.Set(survivors, i, thread_.Get(table, 1000 * i));
  table = nullptr;
  thread_.NewBytes(10 * kMiB);
  AwaitAtMost(kMiB);
  EXPECT_EQ(FakeThread::IdOf(thread_.Get(survivors, 499)), 499000);
}

TEST_P(IdleTest, ASettledHeapIsLeftAlone) {
  thread_.MakeGarbage(kMiB / 2);
  StayQuiet();
  EXPECT_TRUE(vm_.events().empty());

  thread_.NewBytes(30 * kMiB);
  AwaitAtMost(kMiB);
  const size_t events = vm_.events().size();
  StayQuiet();
  EXPECT_EQ(vm_.events().size(), events);
  EXPECT_EQ(vm_.heap().idle_watch().due(), kNever);

  // Work that is too small for another collection takes no more memory than it needs.
  thread_.MakeGarbage(900 * kKiB);
  EXPECT_LE(vm_.heap().regions().committed_bytes(), 3 * kMiB / 2);
}

TEST_P(IdleTest, AHeldArrayKeepsNoOtherHolderOut) {
  ASSERT_TRUE(vm_.heap().EnterCritical(thread_));
  thread_.Block([&] { std::jthread([&] { FakeThread(vm_).NewBytes(2 * kMiB); }); });
  StayQuiet();
  EXPECT_FALSE(vm_.heap().locker().closed());
  vm_.heap().ExitCritical(thread_);
  AwaitAtMost(kMiB);
}

INSTANTIATE_TEST_SUITE_P(Collectors, IdleTest, testing::ValuesIn(kCollectors));

}  // namespace
}  // namespace gangway::gc
