// Tests what is particular to ZGC: its log, its colours and its relocation.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <regex>

#include "gc/z/z_collected_heap.h"
#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

HeapConfig Config(size_t max_bytes = 16 * kMiB) { return CheckedConfig(max_bytes, Collector::kZ); }
Relocation& RelocationOf(FakeVm& vm) {
  return static_cast<ZCollectedHeap&>(vm.heap()).relocation();
}
Coloured BitsOf(Object* array, size_t index) {
  return LoadRelaxed(array->elements<Coloured>() + index);
}

TEST(ZTest, LogsInHotSpotsForm) {
  for (const LogLevel level : {LogLevel::kPauses, LogLevel::kDetail}) {
    FakeVm vm({.collector = Collector::kZ, .log_level = level});
    FakeThread(vm).Collect(CollectionKind::kFull);
    const std::string log = vm.log();
    EXPECT_TRUE(std::regex_search(
        log, std::regex(R"(\] GC\(0\) Garbage Collection \(Test\) 0M\(0%\)->0M\(0%\)\n)")));
    EXPECT_EQ(std::regex_search(
                  log, std::regex(R"(\[gc,phases +\] GC\(0\) Pause Mark Start \d+\.\d{3}ms\n)")),
              level == LogLevel::kDetail);
  }
}

TEST(ZTest, AStaleFieldIsHealedByALoadOrElseByTheNextMarking) {
  FakeVm vm(Config());
  FakeThread thread(vm);
  Object*& table = NewTable(thread, 2);
  const size_t old_offsets[] = {vm.heap().regions().OffsetOf(thread.Get(table, 0)),
                                vm.heap().regions().OffsetOf(thread.Get(table, 1))};
  Object* old_address = thread.Get(table, 1);
  thread.RunCycle();
  EXPECT_EQ(vm.heap().regions().Of(old_address).kind, RegionKind::kFree);
  EXPECT_EQ(BitsOf(table, 0), old_offsets[0] | colour::kMarked0);
  EXPECT_EQ(BitsOf(table, 1), old_offsets[1] | colour::kMarked0);

  Object* loaded = thread.Get(table, 0);
  EXPECT_EQ(BitsOf(table, 0), vm.heap().regions().OffsetOf(loaded) | colour::kRemapped);
  EXPECT_NE(vm.heap().regions().OffsetOf(loaded), old_offsets[0]);

  thread.StartCycleAndHoldAt("Mark");
  EXPECT_EQ(BitsOf(table, 1), old_offsets[1] | colour::kMarked0);
  thread.RunCycleTo("Mark End");
  ForwardingTable* forwarding = RelocationOf(vm).TableOf(old_address);
  ASSERT_NE(forwarding, nullptr);
  EXPECT_EQ(BitsOf(table, 1),
            vm.heap().regions().OffsetOf(*forwarding->EntryOf(old_address)) | colour::kMarked1);
  thread.FinishCycle();
  EXPECT_EQ(RelocationOf(vm).TableOf(old_address), nullptr);
  EXPECT_EQ(FakeThread::IdOf(thread.Get(table, 1)), 1);
}

TEST(ZTest, WhatOnlyAFinaliserReachesIsColouredFinalizable) {
  FakeVm vm(Config());
  FakeThread thread(vm);
  Object*& table = NewTable(thread, 1);
  Object* address = table;
  Object*& final = thread.Root(thread.NewReference(ReferenceStrength::kFinal, table));
  table = nullptr;
  thread.StartCycleAndHoldAt("Mark End");
  EXPECT_EQ(BitsOf(address, 0) & colour::kAll, colour::kMarked0 | colour::kFinalizable);
  thread.FinishCycle();
  EXPECT_EQ(FakeThread::IdOf(thread.Get(thread.Load(FakeThread::Referent(final)), 0)), 0);
}

TEST(ZTest, WithNoFreeRegionItCompactsInPlace) {
  HeapConfig config = Config(4 * kMiB);
  config.log_level = LogLevel::kDetail;
  FakeVm vm(config);
  FakeThread thread(vm);
  Object*& head = thread.Root();
  EXPECT_FALSE(thread.GrowList(head, INT32_MAX));
  int64_t sum = 0;
  for (Object* node = head; node != nullptr; node = thread.Get(node, 0)) {
    sum += FakeThread::IdOf(node);
    if (Object* next = thread.Get(node, 0)) thread.Set(node, 0, thread.Get(next, 0));
  }
  // The forwarding tables still fit, but no copy does.
  vm.heap().SetMaxBytes(vm.heap().regions().used_count() * vm.heap().regions().region_bytes());
  const size_t logged = vm.log().size();
  EXPECT_NE(thread.NewBytes(kMiB), nullptr);
  EXPECT_NE(vm.log().find("in place", logged), std::string::npos);
  EXPECT_EQ(thread.SumList(head), sum);
}

TEST(ZTest, ATerabyteHeapCommitsWhatItUses) {
  FakeVm vm({.collector = Collector::kZ, .max_bytes = size_t{1} << 40});
  FakeThread thread(vm);
  Object*& head = thread.Root();
  thread.GrowList(head, 1000);
  EXPECT_LT(vm.account().committed(), 5 * kMiB);
  thread.Collect(CollectionKind::kMinor);
  EXPECT_EQ(thread.SumList(head), 500500);
  EXPECT_LT(vm.account().committed(), 10 * kMiB);
}

TEST(ZTest, AMarkingLeavesTheImagesPagesAsTheyAre) {
  std::vector<char> image;
  {
    FakeVm vm(Config());
    FakeThread thread(vm);
    thread.AddRoot(RootKind::kStrong, NewTable(thread, 1000));
    image = vm.heap().SaveImage(thread);
  }
  HeapConfig config = Config();
  config.image = {memfd_create("image", 0), 0, image.size()};
  ASSERT_EQ(write(config.image.descriptor, image.data(), image.size()), image.size());
  FakeVm vm(config);
  close(config.image.descriptor);
  FakeThread thread(vm);
  for (int round = 0; round < 3; ++round) thread.RunCycle();
  EXPECT_EQ(std::memcmp(vm.heap().regions().base(), image.data(), image.size()), 0);
}

}  // namespace
}  // namespace gangway::gc
