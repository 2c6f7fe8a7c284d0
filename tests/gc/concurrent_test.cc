// Tests what Shenandoah and ZGC share, mostly with a cycle held at a named phase.
#include <gtest/gtest.h>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "gc/core/concurrent/concurrent_heap.h"
#include "tests/gc/fake_vm.h"
#include "tests/gc/phases.h"
#include "tests/gc/shadow_model.h"

namespace gangway::gc {
namespace {

using enum ReferenceStrength;

class ConcurrentTest : public testing::TestWithParam<Phases> {
 protected:
  static const Phases& phases() { return GetParam(); }
  static HeapConfig Config(size_t max_bytes = 64 * kMiB) {
    return CheckedConfig(max_bytes, phases().collector);
  }

  // Every other node is garbage, so the next cycle moves the rest.
  static Object*& NewSparseTable(FakeThread& thread, int32_t length) {
    Object*& table = NewTable(thread, 2 * length);
    for (size_t i = 0; i < static_cast<size_t>(length); ++i) thread.Set(table, 2 * i + 1, nullptr);
    return table;
  }

  FakeVm vm_{Config()};
  FakeThread thread_{vm_};
};

TEST_P(ConcurrentTest, ObjectsMoveWhileTheMutatorRunsAndNotInAPause) {
  Object*& table = NewSparseTable(thread_, 100);
  Object* before = thread_.Get(table, 8);
  thread_.StartCycleAndHoldAt(phases().move);
  EXPECT_EQ(FakeThread::IdOf(before), 8);
  EXPECT_EQ(before->header() & header::kTagMask, header::kUnlocked);
  const size_t pauses = vm_.events().size();
  Object* after = thread_.Get(table, 8);
  EXPECT_NE(after, before);
  EXPECT_EQ(FakeThread::IdOf(after), 8);
  EXPECT_EQ(vm_.events().size(), pauses);
  thread_.FinishCycle();
  EXPECT_EQ(thread_.Get(table, 8), after);
}

TEST_P(ConcurrentTest, IncrementsThatRaceAnEvacuationAreNeverLost) {
  constexpr int32_t kNodes = 20000;
  constexpr int kThreads = 3;
  constexpr size_t kCounterOffset = 8;
  for (const uint32_t failure_interval : {0, 5000}) {
    HeapConfig config = Config();
    config.stress_copy_failure_interval = failure_interval;
    FakeVm vm(config);
    FakeThread main(vm);
    Object*& table = NewSparseTable(main, kNodes);
    const RootId shared = main.AddRoot(RootKind::kStrong, table);
    const Object* last = main.Get(table, 2 * (kNodes - 1));
    main.StartCycleAndHoldAt(phases().move);
    std::atomic<int> started{0};
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread& each : threads) {
      each = std::jthread([&] {
        FakeThread thread(vm);
        if (++started == kThreads) vm.heap().breakpoints().RunTo({});
        thread.BlockUntil([&] { return started == kThreads; });
        for (size_t i = 0; i < kNodes; ++i, thread.Poll()) {
          Object* node = thread.Get(thread.Load(thread.Slot(shared)), 2 * i);
          ++std::atomic_ref(*node->At<int32_t>(kCounterOffset));
        }
      });
    }
    main.Block([&] { threads.clear(); });
    main.FinishCycle();
    EXPECT_TRUE(failure_interval != 0 || main.Get(table, 2 * (kNodes - 1)) != last);
    for (size_t i = 0; i < kNodes; ++i)
      ASSERT_EQ(*main.Get(table, 2 * i)->At<int32_t>(kCounterOffset), kThreads);
  }
}

TEST_P(ConcurrentTest, AtomicsAndBulkCopiesSeeOnlyNewCopies) {
  Object*& table = NewSparseTable(thread_, 10);
  Object*& expected = thread_.Root(thread_.Get(table, 0));
  Object*& other = thread_.Root(NewTable(thread_, 1));
  thread_.StartCycleAndHoldAt(phases().move);
  EXPECT_EQ(thread_.CompareAndExchange(table, 0, expected, nullptr), expected);
  EXPECT_EQ(thread_.Get(table, 0), nullptr);
  Object*& taken = thread_.Root(thread_.Exchange(table, 2, nullptr));
  // These two are too new for the collector to look at.
  Object*& copy = thread_.Root(thread_.NewArray(1));
  Object*& clone = thread_.Root(thread_.NewArray(1));
  thread_.Copy(copy, 0, table, 4, 1);
  thread_.Clone(clone, other);
  thread_.FinishCycle();
  thread_.RunCycle();
  EXPECT_EQ(FakeThread::IdOf(taken), 2);
  EXPECT_EQ(thread_.Get(copy, 0), thread_.Get(table, 4));
  EXPECT_EQ(thread_.Get(clone, 0), thread_.Get(other, 0));
}

TEST_P(ConcurrentTest, AnObjectHiddenFromTheMarkingSurvives) {
  Object*& table = NewTable(thread_, 4);
  Object*& nothing = thread_.Root(thread_.NewArray(1));
  thread_.StartCycleAndHoldAt(phases().mark);
  Object*& hidden = thread_.Root(thread_.NewArray(4));
  for (size_t i = 0; i < 3; ++i) thread_.Set(hidden, i, thread_.Get(table, i));
  thread_.Copy(hidden, 3, table, 3, 1);
  thread_.Set(table, 0, nullptr);
  thread_.Exchange(table, 1, nullptr);
  thread_.CompareAndExchange(table, 2, thread_.Get(hidden, 2), nullptr);
  thread_.Copy(table, 3, nothing, 0, 1);
  thread_.FinishCycle();
  for (size_t i = 0; i < 4; ++i) EXPECT_EQ(FakeThread::IdOf(thread_.Get(hidden, i)), i);
}

TEST_P(ConcurrentTest, AParkedStackIsProcessedOutsideThePauses) {
  FakeThread parked(vm_);
  Object*& root = parked.Root(parked.NewNode(7));
  const Object* before = root;
  parked.Block([&] {
    thread_.StartCycleAndHoldAt(phases().roots);
    EXPECT_EQ(parked.stack_state, Mutator::kStackBehind);
    EXPECT_EQ(thread_.stack_state, Mutator::kStackCurrent);
    thread_.RunCycleTo(phases().move);
    EXPECT_EQ(root, before);
    thread_.FinishCycle();
    EXPECT_NE(root, before);
  });
  EXPECT_EQ(FakeThread::IdOf(root), 7);
}

TEST_P(ConcurrentTest, ARootReadBeforeItsScanMayBeRemoved) {
  const RootId slot = thread_.AddRoot(RootKind::kStrong, thread_.NewNode(7));
  thread_.StartCycleAndHoldAt(phases().roots);
  Object*& node = thread_.Root(thread_.LoadWeak(thread_.Slot(slot)));
  vm_.heap().roots().Remove(slot);
  thread_.FinishCycle();
  EXPECT_EQ(FakeThread::IdOf(node), 7);
}

TEST_P(ConcurrentTest, AReadBeforeTheMarkingEndsRevivesAReferentButAPeekDoesNot) {
  Object*& target = thread_.Root(thread_.NewNode(1));
  Object*& read = thread_.Root(thread_.NewReference(kWeak, target));
  target = thread_.NewNode(2);
  Object*& peeked = thread_.Root(thread_.NewReference(kWeak, target));
  target = nullptr;
  thread_.StartCycleAndHoldAt(phases().mark_end);
  target = thread_.LoadWeak(FakeThread::Referent(read));
  EXPECT_NE(thread_.Peek(FakeThread::Referent(peeked)), nullptr);
  thread_.FinishCycle();
  EXPECT_EQ(thread_.Peek(FakeThread::Referent(read)), target);
  EXPECT_EQ(thread_.TakePending(), std::vector<Object*>{peeked});
}

TEST_P(ConcurrentTest, WeakFieldsReadAsClearedBeforeTheyAre) {
  Object*& target = thread_.Root(thread_.NewNode(1));
  Object*& dead = thread_.Root(thread_.NewReference(kWeak, target));
  const RootId dead_slot = thread_.AddRoot(RootKind::kWeak, target);
  // Only a finaliser will reach this one, through another object.
  target = thread_.NewNode(2);
  Object*& weak = thread_.Root(thread_.NewReference(kWeak, target));
  Object*& phantom = thread_.Root(thread_.NewReference(kPhantom, target));
  const RootId slot = thread_.AddRoot(RootKind::kWeak, target);
  Object* owner = thread_.NewNode(3);
  thread_.Set(owner, 0, target);
  target = owner;
  thread_.Root(thread_.NewReference(kFinal, target));
  target = nullptr;

  thread_.StartCycleAndHoldAt(phases().references);
  EXPECT_NE(vm_.heap().PeekField(FakeThread::Referent(dead)), nullptr);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(thread_.LoadWeak(FakeThread::Referent(dead)), nullptr);
    EXPECT_EQ(thread_.Peek(thread_.Slot(dead_slot)), nullptr);
    EXPECT_EQ(thread_.LoadWeak(FakeThread::Referent(weak)), nullptr);
    EXPECT_NE(thread_.Peek(FakeThread::Referent(phantom)), nullptr);
    EXPECT_EQ(FakeThread::IdOf(thread_.LoadWeak(thread_.Slot(slot))), 2);
    if (round == 0) thread_.FinishCycle();
  }
  EXPECT_EQ(thread_.TakePending().size(), 3);
}

TEST_P(ConcurrentTest, AHeldArrayStaysWhileOtherObjectsMove) {
  Object*& node = thread_.Root(thread_.NewNode());
  thread_.MakeGarbage(kMiB);
  FakeThread holder(vm_);
  Object*& array = holder.Root(holder.NewBytes(100));
  const Object* array_before = array;
  const Object* node_before = node;
  vm_.heap().EnterCritical(holder);
  holder.Block([&] { thread_.Collect(CollectionKind::kMinor); });
  EXPECT_EQ(array, array_before);
  EXPECT_NE(node, node_before);
  vm_.heap().ExitCritical(holder);
  holder.Block([&] { thread_.Collect(CollectionKind::kMinor); });
  EXPECT_NE(array, array_before);
}

TEST_P(ConcurrentTest, AllocationIsPacedAndThenStalls) {
  HeapConfig config = Config(8 * kMiB);
  config.log_level = LogLevel::kDetail;
  FakeVm vm(config);
  FakeThread thread(vm);
  thread.MakeGarbage(2 * kMiB);
  thread.StartCycleAndHoldAt(phases().mark);
  std::jthread allocator([&] { FakeThread(vm).MakeGarbage(12 * kMiB); });
  thread.BlockUntil([&] { return static_cast<ConcurrentHeap&>(vm.heap()).stalled_threads() != 0; });
  thread.FinishCycle();
  thread.Block([&] { allocator.join(); });
  EXPECT_GT(vm.Count("Allocation Stall"), 0);
  const std::string log = vm.log();
  EXPECT_NE(log.find("Allocation Stall ("), std::string::npos);
  EXPECT_GT(std::stod(log.substr(log.find("paced ") + 6)), 0);
  EXPECT_EQ(log.find("Pause Degenerated GC (Mark)") != std::string::npos,
            phases().collector == Collector::kShenandoah);
}

INSTANTIATE_TEST_SUITE_P(Collectors, ConcurrentTest, testing::ValuesIn(kPhases),
                         [](const auto& each) { return NameOf(each.param.collector); });

TEST(SideBySideTest, HeapsOfEveryCollectorRunInOneProcess) {
  std::vector<std::jthread> threads;
  for (const Collector collector : kCollectors) {
    threads.emplace_back([collector] {
      HeapConfig config = CheckedConfig(16 * kMiB, collector);
      config.stress_interval = 1000;
      FakeVm vm(config);
      RunShadowModel(vm, 1, 30000, 5);
      EXPECT_FALSE(vm.events().empty());
    });
  }
}

}  // namespace
}  // namespace gangway::gc
