// Tests what is particular to G1. Many hold its cycle at a named phase. A JDK bug id names a fault
// of that kind that HotSpot once had.
#include <gtest/gtest.h>

#include <atomic>
#include <regex>
#include <thread>

#include "gc/g1/g1_collected_heap.h"
#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

using enum CollectionKind;

G1CollectedHeap& G1(FakeVm& vm) { return static_cast<G1CollectedHeap&>(vm.heap()); }
RegionKind KindOf(FakeVm& vm, Object* object) { return vm.heap().regions().Of(object).kind; }

// A table like NewTable's, but in old regions, and with only every fourth node left. The next cycle
// will make candidates of those regions.
Object*& NewSparseTable(FakeThread& thread, int32_t length) {
  Object*& table = NewTable(thread, length);
  thread.Collect(kFull);
  for (size_t i = 0; i < static_cast<size_t>(length); ++i) {
    if (i % 4 != 0) thread.Set(table, i, nullptr);
  }
  return table;
}

TEST(G1Test, LogsInHotSpotsForm) {
  FakeVm vm(CheckedConfig(16 * kMiB));
  FakeThread thread(vm);
  thread.MakeGarbage(3 * kMiB);
  thread.RunCycle();
  vm.heap().Collect(thread, "System.gc()");
  const std::string sizes = " nM->nM(nM) n.nms\n";
  const std::string start = "[n.ns][info][gc] ";
  const std::string pause = start + "GC(n) Pause ";
  EXPECT_EQ(std::regex_replace(vm.log(), std::regex(R"(\b\d+)"), "n"),
            start + "Using G1\n" + pause + "Young (Normal) (G1 Evacuation Pause)" + sizes + pause +
                "Young (Concurrent Start) (Test)" + sizes + start +
                "GC(n) Concurrent Mark Cycle\n" + pause + "Remark" + sizes + pause + "Cleanup" +
                sizes + start + "GC(n) Concurrent Mark Cycle n.nms\n" + pause +
                "Full (System.gc())" + sizes);
}

TEST(G1Test, AnObjectIsPromotedAtTheTenuringThreshold) {
  HeapConfig config = CheckedConfig(16 * kMiB);
  config.max_tenuring_threshold = 3;
  FakeVm vm(config);
  FakeThread thread(vm);
  Object*& node = thread.Root(thread.NewNode());
  EXPECT_EQ(KindOf(vm, node), RegionKind::kEden);
  for (int age = 1; age <= 4; ++age) {
    thread.Collect(kMinor);
    EXPECT_EQ(KindOf(vm, node), age <= 3 ? RegionKind::kSurvivor : RegionKind::kOld);
  }
}

TEST(G1Test, ThreadsThatFailTogetherCauseOnePause) {
  HeapConfig config = CheckedConfig(64 * kMiB);
  config.young_bytes = 4 * kMiB;
  FakeVm vm(config);
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) threads.emplace_back([&] { FakeThread(vm).MakeGarbage(8 * kMiB); });
  threads.clear();
  for (const Event& event : vm.events()) EXPECT_GT(event.before.pools[0].used, 3 * kMiB);
}

TEST(G1Test, DenseEdenIsPromotedWhereItLies) {
  constexpr int32_t kNodes = 1000000;
  FakeVm vm(CheckedConfig(64 * kMiB));
  FakeThread thread(vm);
  Object*& head = thread.Root();
  thread.GrowList(head, kNodes);
  EXPECT_TRUE(std::ranges::any_of(vm.events(), [](const Event& event) {
    return event.copied_bytes < event.before.pools[0].used / 2;
  }));
  EXPECT_EQ(thread.SumList(head), int64_t{kNodes} * (kNodes + 1) / 2);
}

TEST(G1Test, AFailedCopyStaysInARegionThatBecomesOld) {
  HeapConfig config = CheckedConfig(16 * kMiB);
  config.stress_copy_failure_interval = 1;
  FakeVm vm(config);
  FakeThread thread(vm);
  Object*& head = thread.Root();
  thread.GrowList(head, 100);
  const Object* address = head;
  thread.Collect(kMinor);
  EXPECT_EQ(head, address);
  EXPECT_EQ(KindOf(vm, head), RegionKind::kOld);
  EXPECT_EQ(thread.SumList(head), 5050);
  EXPECT_NE(vm.log().find("GC(0) To-space exhausted"), std::string::npos);
}

TEST(G1Test, ObjectsSetAsideByAFullQueueAreScannedOnce) {
  constexpr int32_t kLinks = 1000;
  constexpr int32_t kWidth = 200;
  for (uint32_t failure_interval : {0, 7}) {
    HeapConfig config = CheckedConfig(64 * kMiB);
    config.young_bytes = 8 * kMiB;
    config.stress_copy_failure_interval = failure_interval;
    FakeVm vm(config);
    FakeThread thread(vm);
    // A trace follows the first field, and leaves all the others queued.
    Object*& head = thread.Root();
    for (int32_t id = 1; id <= kLinks; ++id) {
      Object* link = thread.NewArray(kWidth, id);
      for (size_t i = 0; i < kWidth; ++i) thread.Set(link, i, head);
      head = link;
    }
    thread.Collect(kMinor);
    EXPECT_EQ(thread.SumList(head), kLinks * (kLinks + 1) / 2);
    for (Object* link = head; link != nullptr; link = thread.Get(link, 0)) {
      ASSERT_EQ(thread.Get(link, kWidth - 1), thread.Get(link, 0));
    }
  }
}

TEST(G1Test, AYoungPauseReclaimsHumongousObjectsThatNothingRefersTo) {
  FakeVm vm(CheckedConfig(16 * kMiB));
  FakeThread thread(vm);
  Object*& old = thread.Root(thread.NewNode());
  thread.Collect(kFull);
  Object* bytes = thread.NewBytes(kMiB);
  thread.Set(old, 0, bytes);
  Object* array = thread.NewArray(100000);
  thread.Set(old, 1, array);
  for (int i = 0; i < 2; ++i) thread.Collect(kMinor);
  EXPECT_EQ(KindOf(vm, bytes), RegionKind::kHumongousStart);
  EXPECT_EQ(KindOf(vm, array), RegionKind::kHumongousStart);
  thread.Set(old, 0, nullptr);
  thread.Set(old, 1, nullptr);
  thread.Collect(kMinor);
  EXPECT_EQ(KindOf(vm, bytes), RegionKind::kFree);
  EXPECT_EQ(KindOf(vm, array), RegionKind::kFree);
}

// JDK-8069367
TEST(G1Test, AReclaimedHumongousObjectOnTheMarkStackIsNotScanned) {
  FakeVm vm(CheckedConfig(16 * kMiB));
  FakeThread thread(vm);
  Object*& bytes = thread.Root(thread.NewBytes(kMiB));
  thread.StartCycleAndHoldAt("Mark");
  Object* address = std::exchange(bytes, nullptr);
  thread.Collect(kMinor);
  EXPECT_EQ(KindOf(vm, address), RegionKind::kFree);
  thread.FinishCycle();
  // It was live in the snapshot. A scan would count it a second time.
  EXPECT_EQ(vm.events().back().live_bytes, kMiB + kArrayDataOffset);
}

// Ends a held cycle in a critical section, which the caller leaves. Otherwise, on a slow machine,
// the heap would take itself for idle and collect the candidates before the test could use them.
void FinishCycleKeepingCandidates(FakeVm& vm, FakeThread& thread) {
  ASSERT_TRUE(vm.heap().EnterCritical(thread));
  thread.FinishCycle();
  ASSERT_TRUE(G1(vm).policy().has_candidates());
}

TEST(G1Test, MixedPausesCompactSparseOldRegions) {
  constexpr int32_t kNodes = 200000;
  FakeVm vm(CheckedConfig(32 * kMiB));
  FakeThread thread(vm);
  Object*& table = NewSparseTable(thread, kNodes);
  thread.StartCycleAndHoldAt("Cleanup");
  FinishCycleKeepingCandidates(vm, thread);
  const size_t before = vm.heap().Usage().used;
  vm.heap().ExitCritical(thread);
  while (G1(vm).policy().has_candidates()) thread.Collect(kMinor);
  EXPECT_LT(vm.heap().Usage().used, before * 6 / 10);
  EXPECT_GT(vm.Count("Mixed"), 0);
  for (size_t i = 0; i < kNodes; i += 4) ASSERT_EQ(FakeThread::IdOf(thread.Get(table, i)), i);
}

// Writes one reference to a candidate on each card of `holders`.
void DirtyEachCard(FakeThread& thread, Object*& holders, Object*& table, size_t round) {
  constexpr size_t kFieldsPerCard = kCardBytes / sizeof(uint32_t);
  const auto nodes = static_cast<size_t>(table->length()) / 4;
  for (size_t i = 0; i < static_cast<size_t>(holders->length()); i += kFieldsPerCard) {
    thread.Set(holders, i + round % kFieldsPerCard,
               thread.Get(table, (i + 977 * round) % nodes * 4));
    thread.Poll();
  }
}

// JDK-8014555: the verifier finds any card that is lost.
TEST(G1Test, RefinementBesideStoresLosesNoCard) {
  FakeVm vm(CheckedConfig(64 * kMiB));
  FakeThread thread(vm);
  Object*& holders = thread.Root(thread.NewArray(4096 * 64));
  Object*& table = NewSparseTable(thread, 200000);
  thread.StartCycleAndHoldAt("Cleanup");
  FinishCycleKeepingCandidates(vm, thread);
  for (size_t round = 0; round < 64 || G1(vm).refinement().cards_by_thread() == 0; ++round) {
    DirtyEachCard(thread, holders, table, round);
  }
  vm.heap().ExitCritical(thread);
  thread.Collect(kMinor);
}

// JDK-6991377: no card outlives its region, for refinement to meet in a new object.
TEST(G1Test, MutatorsRefineWhenTheThreadIsBehindAndFreedRegionsLeaveNoCard) {
  FakeVm vm(CheckedConfig(64 * kMiB));
  FakeThread thread(vm);
  Object*& holders = thread.Root(thread.NewArray(4096 * 64));
  Object*& doomed = thread.Root(thread.NewArray(1024 * 64));
  Object*& table = NewSparseTable(thread, 200000);
  Object* dead = std::exchange(doomed, nullptr);
  thread.StartCycleAndHoldAt("Cleanup");
  // As if it had been written just before it died.
  CardTable& cards = G1(vm).cards();
  cards.DirtyYoung(cards.IndexOf(dead), thread.young_card_buffer);
  FinishCycleKeepingCandidates(vm, thread);
  EXPECT_EQ(cards.queued(), 0);

  vm.heap().breakpoints().RunTo("Refine");
  G1(vm).refinement().set_threshold(256);
  DirtyEachCard(thread, holders, table, 0);
  vm.heap().breakpoints().AwaitReached();
  doomed = thread.NewArray(1024 * 64);
  DirtyEachCard(thread, doomed, table, 1);
  EXPECT_GT(G1(vm).refinement().cards_by_mutators(), 0);
  EXPECT_EQ(G1(vm).refinement().cards_by_thread(), 0);
  vm.heap().ExitCritical(thread);
  thread.Collect(kMinor);
}

// Moves a node from an unscanned field to a root that has been scanned.
void HideFromMarking(bool barrier) {
  FakeVm vm(CheckedConfig(16 * kMiB));
  FakeThread thread(vm);
  Object*& head = thread.Root();
  thread.GrowList(head, 3);
  thread.StartCycleAndHoldAt("Mark");
  Object*& hidden = thread.Root(thread.Get(head, 0));
  thread.marking = barrier;
  thread.Set(head, 0, nullptr);
  thread.FinishCycle();
  EXPECT_EQ(thread.SumList(hidden), 3);
}

// JDK-8187577
void ReviveFromWeakRoot(bool barrier) {
  FakeVm vm(CheckedConfig(16 * kMiB));
  FakeThread thread(vm);
  Object*& node = thread.Root(thread.NewNode(9));
  const RootId slot = thread.AddRoot(RootKind::kWeak, node);
  thread.Collect(kFull);
  node = nullptr;
  thread.StartCycleAndHoldAt("Remark");
  node = barrier ? thread.LoadWeak(thread.Slot(slot)) : thread.Peek(thread.Slot(slot));
  thread.FinishCycle();
  EXPECT_EQ(thread.Peek(thread.Slot(slot)), node);
}

void StoreYoungIntoOld(bool barrier) {
  FakeVm vm(CheckedConfig(16 * kMiB));
  FakeThread thread(vm);
  Object*& old = thread.Root(thread.NewNode());
  thread.Collect(kFull);
  Object* young = thread.NewNode(4);
  G1Barrier::StoreRoot(thread, old->elements<uint32_t>(), young);
  if (barrier) thread.Set(old, 0, young);
  thread.Collect(kMinor);
  EXPECT_EQ(thread.SumList(old), 4);
}

TEST(G1DeathTest, EachBarrierIsEnoughAndNeeded) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  HideFromMarking(true);
  ReviveFromWeakRoot(true);
  StoreYoungIntoOld(true);
  EXPECT_DEATH(HideFromMarking(false), "a reachable object is not marked");
  EXPECT_DEATH(ReviveFromWeakRoot(false), "a reachable object is not marked");
  EXPECT_DEATH(StoreYoungIntoOld(false), "has a clean card");
}

TEST(G1Test, AMarkingThatStopsWithBuffersQueuedIsNotFinished) {
  constexpr int32_t kNodes = 4 * PointerBuffer::kCapacity;
  HeapConfig config = CheckedConfig(16 * kMiB);
  config.concurrent_threads = 1;
  FakeVm vm(config);
  FakeThread thread(vm);
  Object*& table = NewTable(thread, kNodes);
  const RootId slot = thread.AddRoot(RootKind::kWeak, table);
  thread.Collect(kFull);
  table = nullptr;
  thread.StartCycleAndHoldAt("Remark");
  Object* dead_table = thread.Peek(thread.Slot(slot));
  for (size_t i = 0; i < kNodes; ++i) thread.Set(dead_table, i, nullptr);
  EXPECT_FALSE(G1(vm).cycle().marker().Run(vm.heap().concurrent_gang(), {.deadline = 0}));
  thread.FinishCycle();
  EXPECT_EQ(vm.events().back().live_bytes, kNodes * vm.shape(vm.node()).size);
}

// JDK-8009536: the concurrent gang and the remark gang differ in size.
TEST(G1Test, MarkingRestartsAfterOverflowUnderEitherGang) {
  HeapConfig config = CheckedConfig(16 * kMiB);
  config.parallel_threads = 5;
  config.concurrent_threads = 2;
  config.mark_stack_limit = 2;
  FakeVm vm(config);
  FakeThread thread(vm);
  NewTable(thread, 5000);
  Object*& late = NewTable(thread, 5000);
  const RootId slot = thread.AddRoot(RootKind::kWeak, late);
  thread.Collect(kFull);
  late = nullptr;
  const Marker<G1Fields>& marker = G1(vm).cycle().marker();
  uint64_t restarts = marker.restarts();
  thread.StartCycleAndHoldAt("Remark");
  EXPECT_GT(marker.restarts(), restarts);
  late = thread.LoadWeak(thread.Slot(slot));
  thread.FinishCycle();
  EXPECT_EQ(vm.events().back().live_bytes, 2 * (5000 * (32 + 4) + kArrayDataOffset));
}

// JDK-8040803
TEST(G1Test, AFullCollectionAbortsACycleInAnyPhaseOrOverflow) {
  HeapConfig config = CheckedConfig(16 * kMiB);
  config.concurrent_threads = 3;
  config.mark_stack_limit = 2;
  FakeVm vm(config);
  FakeThread thread(vm);
  Object*& table = NewSparseTable(thread, 20000);
  for (const char* phase : {"Mark", "Remark", "Rebuild", "Cleanup", "Clear"}) {
    thread.StartCycleAndHoldAt(phase);
    thread.Collect(kFull);
  }
  vm.heap().breakpoints().RunTo({});
  for (int micros = 0; micros < 1000; micros += 100) {
    thread.Collect(kStartCycle);
    thread.Block([&] { std::this_thread::sleep_for(std::chrono::microseconds(micros)); });
    thread.Collect(kFull);
  }
  thread.RunCycle();
  EXPECT_EQ(FakeThread::IdOf(thread.Get(table, 19996)), 19996);
}

// The marking thread has not yet noticed the end of the first cycle when the second starts.
TEST(G1Test, ACycleCanStartWhileTheThreadIsStillInAnAbortedOne) {
  for (const char* phase : {"Mark", "Remark", "Rebuild", "Cleanup", "Clear"}) {
    SCOPED_TRACE(phase);
    FakeVm vm(CheckedConfig(16 * kMiB));
    FakeThread thread(vm);
    Object*& list = thread.Root();
    ASSERT_TRUE(thread.GrowList(list, 1000));
    thread.StartCycleAndHoldAt(phase);
    thread.Collect(kFull);
    ASSERT_TRUE(G1(vm).cycle().idle());
    thread.Collect(kStartCycle);
    thread.FinishCycle();
    EXPECT_EQ(vm.Count("Concurrent Mark Cycle"), 1);
    EXPECT_EQ(vm.events().back().live_bytes, 1000 * vm.shape(vm.node()).size);
    EXPECT_EQ(thread.SumList(list), 1000 * 1001 / 2);
  }
}

TEST(G1Test, AClassIsUnloadedOnlyAfterItsDeadInstancesAreScrubbed) {
  FakeVm vm(CheckedConfig(16 * kMiB));
  FakeThread thread(vm);
  const RootId slot = thread.AddRoot(RootKind::kClass, thread.NewNode());
  thread.StartCycleAndHoldAt("Rebuild");
  EXPECT_EQ(thread.Peek(thread.Slot(slot)), nullptr);
  EXPECT_FALSE(vm.heap().roots().IsUnloaded(slot));
  thread.FinishCycle();
  EXPECT_TRUE(vm.heap().roots().IsUnloaded(slot));
  EXPECT_EQ(vm.weak_root_notices, 1);
}

TEST(G1Test, AnIdleHeapIsMarkedAndGivesMemoryBack) {
  FakeVm vm({.max_bytes = 256 * kMiB});
  FakeThread thread(vm);
  Object*& head = thread.Root();
  thread.GrowList(head, 1500000);
  head = nullptr;
  thread.BlockUntil([&] { return vm.heap().Usage().committed < 6 * kMiB; });
  EXPECT_EQ(vm.Count("Full"), 0);
}

TEST(G1Test, TheSmallestAndLargestHeapsWork) {
  for (size_t max_bytes : {kMiB, NarrowReference::kReach}) {
    FakeVm vm(CheckedConfig(max_bytes));
    FakeThread thread(vm);
    Object*& head = thread.Root();
    thread.GrowList(head, 1000);
    thread.MakeGarbage(10 * kMiB);
    thread.RunCycle();
    thread.Collect(kFull);
    EXPECT_EQ(thread.SumList(head), 500500);
  }
}

TEST(G1Test, ReferencesReachTheFarEndOfTheLargestHeap) {
  FakeVm vm({.max_bytes = NarrowReference::kReach});
  FakeThread thread(vm);
  // These are never touched, so they take no memory.
  for (int i = 0; i < 15; ++i) thread.Root(thread.NewBytes(INT32_MAX - 100));
  Object*& table = NewSparseTable(thread, 400000);
  ASSERT_GT(vm.heap().regions().OffsetOf(table), size_t{29} << 30);
  thread.RunCycle();
  Object* young = thread.NewNode(1);
  thread.Set(table, 399999, young);
  for (CollectionKind kind : {kMinor, kFull}) {
    thread.Collect(kind);
    EXPECT_EQ(FakeThread::IdOf(thread.Get(table, 399996)), 399996);
    EXPECT_EQ(FakeThread::IdOf(thread.Get(table, 399999)), 1);
  }
}

TEST(G1Test, ChurnInOldRegionsNeedsNoFullCollection) {
  constexpr int32_t kEntries = 100000;
  FakeVm vm({.max_bytes = 32 * kMiB, .parallel_threads = 2, .log_level = LogLevel::kPauses});
  FakeThread thread(vm);
  Object*& table = thread.Root(thread.NewArray(kEntries));
  for (uint64_t i = 0; i < uint64_t{12} * kEntries; ++i) {
    Object* entry = thread.NewBytes(150);
    ASSERT_NE(entry, nullptr);
    thread.Set(table, (i * 0x9E3779B97F4A7C15 >> 40) % kEntries, entry);
  }
  EXPECT_GT(vm.Count("Mixed"), 0);
  EXPECT_EQ(vm.Count("Full"), 0) << vm.log();
}

}  // namespace
}  // namespace gangway::gc
