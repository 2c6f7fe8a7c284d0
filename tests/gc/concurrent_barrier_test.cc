// Shows that each barrier of Shenandoah and ZGC is needed. Each scene must pass with its barrier,
// and when the barrier is left out, the verifier must find the damage.
#include <gtest/gtest.h>

#include <utility>

#include "gc/z/coloured.h"
#include "tests/gc/fake_vm.h"
#include "tests/gc/phases.h"

namespace gangway::gc {
namespace {

constexpr char kUnmarked[] = "a reachable object is not marked";

// Each takes the node out of the array, to where the marking has been already.
using Removal = Object* (*)(FakeThread& thread, Object* array, Object* scanned);
constexpr Removal kRemovals[] = {
    [](FakeThread& thread, Object* array, Object* /*scanned*/) {
      Object* node = thread.Get(array, 0);
      thread.Set(array, 0, nullptr);
      return node;
    },
    [](FakeThread& thread, Object* array, Object* /*scanned*/) {
      return thread.Exchange(array, 0, nullptr);
    },
    [](FakeThread& thread, Object* array, Object* /*scanned*/) {
      return thread.CompareAndExchange(array, 0, thread.Get(array, 0), nullptr);
    },
    [](FakeThread& thread, Object* array, Object* scanned) {
      thread.Copy(scanned, 0, array, 0, 1);
      thread.Copy(array, 0, scanned, 1, 1);
      return thread.Get(scanned, 0);
    },
};

class Scene {
 public:
  Scene(const Phases& phases, bool barrier)
      : phases_(phases), barrier_(barrier), vm_(CheckedConfig(16 * kMiB, phases.collector)) {}

  // Shenandoah notices the store, and ZGC the load.
  void HideFromMarking(Removal remove) {
    Object*& array = NewTable(thread_, 1);
    thread_.StartCycleAndHoldAt(phases_.mark);
    Object* scanned = thread_.Root(thread_.NewArray(2));
    thread_.marking = barrier_;
    Object*& hidden = thread_.Root(remove(thread_, array, scanned));
    thread_.FinishCycle();
    EXPECT_EQ(hidden->shape_id(), vm_.node());
  }

  void ReviveFromWeakRoot() {
    const RootId slot = thread_.AddRoot(RootKind::kWeak, thread_.NewNode(9));
    thread_.StartCycleAndHoldAt(phases_.mark_end);
    thread_.marking = barrier_;
    Object*& node = thread_.Root(thread_.LoadWeak(thread_.Slot(slot)));
    thread_.FinishCycle();
    EXPECT_EQ(FakeThread::IdOf(node), 9);
  }

  void ReadDeadRootBeforeItIsCleared() {
    const RootId slot = thread_.AddRoot(RootKind::kWeak, thread_.NewNode());
    thread_.StartCycleAndHoldAt(phases_.references);
    thread_.clearing = barrier_;
    Object*& node = thread_.Root(thread_.LoadWeak(thread_.Slot(slot)));
    thread_.FinishCycle();
    EXPECT_EQ(node, nullptr);
  }

  void ResumeWithAnUnscannedStack() {
    FakeThread parked(vm_);
    Object*& root = parked.Root(parked.NewNode(7));
    parked.Block([&] {
      thread_.StartCycleAndHoldAt(phases_.roots);
      if (barrier_) parked.OnResume();
      Object*& moved = thread_.Root(std::exchange(root, nullptr));
      thread_.FinishCycle();
      EXPECT_EQ(FakeThread::IdOf(moved), 7);
    });
  }

  void LoadAnObjectThatMoves() {
    Object*& array = NewTable(thread_, 1);
    thread_.StartCycleAndHoldAt(phases_.move);
    Object*& node = thread_.Root(barrier_ ? thread_.Get(array, 0) : LoadBare(array));
    thread_.FinishCycle();
    EXPECT_EQ(thread_.Get(array, 0), node);
  }

 private:
  Object* LoadBare(Object* array) {
    if (phases_.collector != Collector::kZ) return vm_.heap().PeekField(array->elements<char>());
    return ObjectAt(vm_.heap().regions().base() + (*array->elements<Coloured>() & ~colour::kAll));
  }

  const Phases& phases_;
  const bool barrier_;
  FakeVm vm_;
  FakeThread thread_{vm_};
};

class ConcurrentBarrierDeathTest : public testing::TestWithParam<Phases> {
 protected:
  template <typename... Arguments>
  void ExpectEnoughAndNeeded(const char* damage, void (Scene::*play)(Arguments...),
                             Arguments... arguments) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    (Scene(GetParam(), true).*play)(arguments...);
    EXPECT_DEATH((Scene(GetParam(), false).*play)(arguments...), damage);
  }
};

TEST_P(ConcurrentBarrierDeathTest, Marking) {
  for (Removal remove : kRemovals)
    ExpectEnoughAndNeeded(kUnmarked, &Scene::HideFromMarking, remove);
}

TEST_P(ConcurrentBarrierDeathTest, WeakLoadWhileMarking) {
  ExpectEnoughAndNeeded(kUnmarked, &Scene::ReviveFromWeakRoot);
}

TEST_P(ConcurrentBarrierDeathTest, WeakLoadWhileClearing) {
  ExpectEnoughAndNeeded(kUnmarked, &Scene::ReadDeadRootBeforeItIsCleared);
}

TEST_P(ConcurrentBarrierDeathTest, Stack) {
  ExpectEnoughAndNeeded(kUnmarked, &Scene::ResumeWithAnUnscannedStack);
}

TEST_P(ConcurrentBarrierDeathTest, LoadWhileMoving) {
  ExpectEnoughAndNeeded("a root refers to no object", &Scene::LoadAnObjectThatMoves);
}

INSTANTIATE_TEST_SUITE_P(Collectors, ConcurrentBarrierDeathTest, testing::ValuesIn(kPhases));

}  // namespace
}  // namespace gangway::gc
