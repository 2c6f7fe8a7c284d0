// Tests the rules of java.lang.ref and of class unloading, under every collector.
#include <gtest/gtest.h>

#include <string>
#include <tuple>

#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

using enum ReferenceStrength;

class ReferenceTest : public testing::TestWithParam<std::tuple<Collector, CollectionKind>> {
 protected:
  static CollectionKind kind() { return std::get<1>(GetParam()); }

  // A cycle's first pause must not be what clears them.
  void AgeForCycle() {
    if (kind() == CollectionKind::kStartCycle) thread_.Collect(CollectionKind::kFull);
  }
  void Collect() {
    if (kind() == CollectionKind::kStartCycle) {
      thread_.RunCycle();
    } else {
      thread_.Collect(kind());
    }
  }
  Object*& Refer(ReferenceStrength strength) {
    return thread_.Root(thread_.NewReference(strength, target_));
  }
  Object* ReferentOf(Object* reference) { return thread_.Peek(FakeThread::Referent(reference)); }

  FakeVm vm_{CheckedConfig(8 * kMiB, std::get<0>(GetParam()))};
  FakeThread thread_{vm_};
  Object*& target_ = thread_.Root(thread_.NewNode(42));
};

TEST_P(ReferenceTest, ALiveReferentIsFollowed) {
  Object*& weak = Refer(kWeak);
  Object*& phantom = Refer(kPhantom);
  const RootId slot = thread_.AddRoot(RootKind::kWeak, target_);
  Collect();
  EXPECT_EQ(ReferentOf(weak), target_);
  EXPECT_EQ(ReferentOf(phantom), target_);
  EXPECT_EQ(thread_.Peek(thread_.Slot(slot)), target_);
  EXPECT_FALSE(vm_.heap().HasPendingReferences());
}

TEST_P(ReferenceTest, ADeadReferentIsClearedAndEnqueuedOnce) {
  Object*& weak = Refer(kWeak);
  Object*& phantom = Refer(kPhantom);
  thread_.NewReference(kWeak, target_);
  const RootId slot = thread_.AddRoot(RootKind::kWeak, target_);
  AgeForCycle();
  target_ = nullptr;
  Collect();
  Collect();
  EXPECT_EQ(ReferentOf(weak), nullptr);
  EXPECT_EQ(ReferentOf(phantom), nullptr);
  EXPECT_EQ(thread_.Peek(thread_.Slot(slot)), nullptr);
  EXPECT_GT(vm_.pending_notices, 0);
  EXPECT_GT(vm_.weak_root_notices, 0);
  EXPECT_EQ(thread_.TakePending().size(), 2);
  EXPECT_FALSE(vm_.heap().HasPendingReferences());
}

TEST_P(ReferenceTest, FinalizationComesAfterWeakAndBeforePhantom) {
  Object*& weak = Refer(kWeak);
  Object*& final = Refer(kFinal);
  Object*& phantom = Refer(kPhantom);
  AgeForCycle();
  target_ = nullptr;
  Collect();
  EXPECT_EQ(ReferentOf(weak), nullptr);
  EXPECT_EQ(thread_.TakePending().size(), 2);
  Collect();
  EXPECT_EQ(FakeThread::IdOf(ReferentOf(final)), 42);
  EXPECT_EQ(ReferentOf(phantom), ReferentOf(final));
  EXPECT_FALSE(vm_.heap().HasPendingReferences());

  final = nullptr;
  Collect();
  EXPECT_EQ(thread_.TakePending(), std::vector<Object*>{phantom});
}

TEST_P(ReferenceTest, ASoftReferentGoesOnlyWhenMemoryRunsOut) {
  target_ = thread_.NewBytes(5 * kMiB);
  Object*& soft = Refer(kSoft);
  Object*& weak = Refer(kWeak);
  target_ = nullptr;
  Collect();
  EXPECT_NE(ReferentOf(soft), nullptr);
  EXPECT_NE(ReferentOf(weak), nullptr);
  EXPECT_NE(thread_.NewBytes(5 * kMiB), nullptr);
  EXPECT_EQ(ReferentOf(soft), nullptr);
  EXPECT_EQ(ReferentOf(weak), nullptr);
}

TEST_P(ReferenceTest, AnInstanceKeepsItsClassLoaded) {
  RootStorage& roots = vm_.heap().roots();
  Shape shape = vm_.shape(vm_.node());
  shape.holder = thread_.AddRoot(RootKind::kClass, target_);
  const ShapeId id = vm_.Define(shape);
  Object*& instance = thread_.Root(thread_.NewNodeOf(id, 1));
  thread_.GrowList(thread_.Root(), 100);
  target_ = nullptr;
  Collect();
  EXPECT_EQ(FakeThread::IdOf(thread_.LoadWeak(thread_.Slot(shape.holder))), 42);
  EXPECT_FALSE(roots.IsUnloaded(shape.holder));

  instance = nullptr;
  if (kind() == CollectionKind::kMinor) thread_.RunCycle();
  Collect();
  EXPECT_TRUE(roots.IsUnloaded(shape.holder));
  // The verifier would trip over any instance that is left.
  vm_.shape(id) = {};
  thread_.Collect(CollectionKind::kMinor);
}

INSTANTIATE_TEST_SUITE_P(Collectors, ReferenceTest,
                         testing::Combine(testing::ValuesIn(kCollectors),
                                          testing::Values(CollectionKind::kMinor,
                                                          CollectionKind::kStartCycle,
                                                          CollectionKind::kFull)));

}  // namespace
}  // namespace gangway::gc
