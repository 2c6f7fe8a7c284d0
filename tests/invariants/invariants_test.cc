// Breaks each rule of docs/invariants.md on purpose, and expects to be caught.
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/mutex.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/service/service_thread.h"
#include "runtime/thread/sync/monitors.h"
#include "tools/assembly/start.h"

namespace gangway {
namespace {

using Job = absl::FunctionRef<void(JavaThread&)>;

void InNewVm(Job job, uint32_t stress_interval = 0) {
  Options options;
  options.java_home = std::getenv("GANGWAY_TEST_JAVA_HOME");  // NOLINT(concurrency-mt-unsafe)
  options.heap.stress_interval = stress_interval;
  Vm vm(options);
  ASSERT_TRUE(StartVm(vm).ok());
  vm.main_thread().Enter([&] { job(vm.main_thread()); });
}

// Each of these can reach a safepoint, though none has a reason to here.
struct PossibleSafepoint {
  const char* name;
  void (*reach)(JavaThread& thread);
};

constexpr PossibleSafepoint kPossibleSafepoints[] = {
    {"Poll", [](JavaThread& thread) { EXPECT_TRUE(thread.Poll()); }},
    {"Allocation", [](JavaThread& thread) { NewString(thread, "new"); }},
    {"Blocking", [](JavaThread& thread) { const BlockingRegion region(thread); }},
    {"Loading", [](JavaThread& thread) { RequireClass(thread, jdk::kString); }},
    {"Initialising",
     [](JavaThread& thread) {
       EXPECT_TRUE(InitializeClass(thread, *thread.universe().string_class));
     }},
    {"Locking",
     [](JavaThread& thread) {
       Local mirror(thread, MirrorOf(thread, *thread.universe().string_class));
       EXPECT_TRUE(EnterMonitor(thread, mirror));
       ReleaseMonitors(thread);
     }},
    {"Java",
     [](JavaThread& thread) {
       Call(thread, FindLoadedMethod(thread, jdk::kClassLoaderGetSystem));
     }},
};

class Safepoints : public testing::TestWithParam<PossibleSafepoint> {};

INSTANTIATE_TEST_SUITE_P(Each, Safepoints, testing::ValuesIn(kPossibleSafepoints),
                         [](const auto& info) { return info.param.name; });

uint64_t CountCollections(Vm& vm) {
  uint64_t count = 0;
  for (const CollectorTotals& totals : vm.Part<ServiceThread>().totals()) count += totals.count;
  return count;
}

TEST_P(Safepoints, CollectUnderFullStress) {
  InNewVm(
      [](JavaThread& thread) {
        Local text(thread, NewString(thread, "kept"));
        const uint64_t before = CountCollections(thread.vm());
        GetParam().reach(thread);
        EXPECT_GT(CountCollections(thread.vm()), before);
        EXPECT_EQ(ToUtf8(thread, *text), "kept");
      },
      /*stress_interval=*/1);
}

#ifndef NDEBUG

void ExpectCaught(Job job, const char* report) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(InNewVm(job), report);
}

void CarelessLeaf(JavaThread& thread) { Safepoints::GetParam().reach(thread); }

TEST_P(Safepoints, AreCaughtInALeaf) {
  ExpectCaught([](JavaThread& thread) { glue::CallLeaf<CarelessLeaf>(thread, nullptr); },
               "a safepoint is possible inside a NoSafepointScope");
}

TEST_P(Safepoints, AreAllowedInANative) {
  InNewVm([](JavaThread& thread) {
    glue::CallNative<CarelessLeaf>(thread, nullptr, nullptr);
    EXPECT_FALSE(thread.has_exception());
  });
}

TEST(Safepoint, IsCaughtUnderALock) {
  ExpectCaught(
      [](JavaThread& thread) {
        ScopedLock lock(thread.vm().metadata_mutex());
        NewString(thread, "new");
      },
      "about to reach a safepoint while holding the lock Metadata");
}

TEST(Heap, IsNotReadWhileStopped) {
  ExpectCaught(
      [](JavaThread& thread) {
        Local text(thread, NewString(thread, "text"));
        const BlockingRegion region(thread);
        GetField(thread, *text, jdk::kStringCoder);
      },
      "is_running");
}

TEST(Binding, IsNotUsedOnAnotherClass) {
  ExpectCaught(
      [](JavaThread& thread) { GetField(thread, NewString(thread, "text"), jdk::kThreadName); },
      "HasMember");
}

void TakeBoth(LockRank first, LockRank second) {
  Mutex outer(first);
  SpinLock inner(second);
  ScopedLock outer_lock(outer);
  ScopedLock inner_lock(inner);
  outer.AssertHeld();
}

TEST(LockOrder, IsEnforced) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  TakeBoth(LockRank::kMetadata, LockRank::kThreadList);
  EXPECT_DEATH(TakeBoth(LockRank::kThreadList, LockRank::kMetadata),
               "lock order reversed: about to take Metadata while holding ThreadList");
  EXPECT_DEATH(TakeBoth(LockRank::kTask, LockRank::kTask), "about to take Task while holding Task");
}

TEST(LockOrder, CoversTheEndOfAWait) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto wait_under_later_lock = [] {
    Mutex earlier(LockRank::kMetadata);
    Mutex later(LockRank::kThreadList);
    CondVar never;
    ScopedLock earlier_lock(earlier);
    ScopedLock later_lock(later);
    never.WaitUntil(earlier, DeadlineAfter({}));
  };
  EXPECT_DEATH(wait_under_later_lock(), "lock order reversed");
}

TEST(Lock, IsNotClaimedFalsely) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Mutex mutex(LockRank::kTask);
  EXPECT_DEATH(mutex.AssertHeld(), "Contains");
}

#endif

}  // namespace
}  // namespace gangway
