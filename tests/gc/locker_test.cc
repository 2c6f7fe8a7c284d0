// Tests G1's collections while threads hold the addresses of arrays. A JDK bug id names a fault of
// that kind that HotSpot once had.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

// Holds an array's address on another thread, until Release.
class Holder {
 public:
  Holder(FakeVm& vm, FakeThread& caller) : caller_(caller) {
    thread_ = std::thread([this, &vm] {
      FakeThread thread(vm);
      Object*& array = thread.Root(thread.NewBytes(100));
      vm.heap().EnterCritical(thread);
      vm.heap().EnterCritical(thread);
      const Object* address = array;
      vm.heap().ExitCritical(thread);
      entered_ = true;
      thread.BlockUntil([this] { return released_.load(); });
      EXPECT_EQ(array, address);
      vm.heap().ExitCritical(thread);
    });
    caller.BlockUntil([this] { return entered_.load(); });
  }

  void Release() { released_ = true; }
  void Join() {
    caller_.Block([this] { thread_.join(); });
  }

 private:
  FakeThread& caller_;
  std::atomic<bool> entered_{false};
  std::atomic<bool> released_{false};
  std::thread thread_;
};

TEST(GcLockerTest, EdenGrowsAndTheLastOneOutCollectsOnce) {
  FakeVm vm(CheckedConfig(32 * kMiB));
  FakeThread thread(vm);
  Holder first(vm, thread);
  Holder second(vm, thread);
  thread.MakeGarbage(16 * kMiB);
  first.Release();
  first.Join();
  EXPECT_EQ(vm.events().size(), 0);
  second.Release();
  second.Join();
  ASSERT_EQ(vm.events().size(), 1);
  EXPECT_STREQ(vm.events()[0].cause, "GCLocker Initiated GC");
}

// JDK-8048556
TEST(GcLockerTest, NoDeferredCollectionFollowsOneThatWaitedForTheHolder) {
  FakeVm vm(CheckedConfig(8 * kMiB));
  FakeThread thread(vm);
  Holder holder(vm, thread);
  std::jthread releaser([&] {
    while (!vm.heap().locker().closed()) std::this_thread::yield();
    holder.Release();
  });
  thread.Collect(CollectionKind::kMinor);
  holder.Join();
  EXPECT_EQ(vm.events().size(), 1);
}

// JDK-8192647
TEST(GcLockerTest, BusyHoldersNeverCauseAFalseOutOfMemory) {
  FakeVm vm({.max_bytes = 4 * kMiB});
  std::atomic<bool> done{false};
  std::vector<std::jthread> holders;
  holders.reserve(3);
  for (int i = 0; i < 3; ++i) {
    holders.emplace_back([&] {
      FakeThread thread(vm);
      Object*& array = thread.Root(thread.NewBytes(100));
      while (!done) {
        vm.heap().EnterCritical(thread);
        const Object* address = array;
        thread.Block([] { std::this_thread::sleep_for(std::chrono::microseconds(500)); });
        EXPECT_EQ(array, address);
        vm.heap().ExitCritical(thread);
      }
    });
  }
  FakeThread thread(vm);
  for (int i = 0; i < 100; ++i) EXPECT_NE(thread.NewBytes(3 * kMiB / 2), nullptr);
  thread.MakeGarbage(40 * kMiB);
  done = true;
}

}  // namespace
}  // namespace gangway::gc
