// Tests what is particular to Shenandoah: its log, its forwarding and its full collection.
#include <gtest/gtest.h>

#include <bit>
#include <regex>

#include "tests/gc/fake_vm.h"

namespace gangway::gc {
namespace {

HeapConfig Config(size_t max_bytes = 16 * kMiB) {
  return CheckedConfig(max_bytes, Collector::kShenandoah);
}

TEST(ShenandoahTest, LogsInHotSpotsForm) {
  FakeVm vm(Config());
  FakeThread thread(vm);
  thread.Root(thread.NewNode());
  thread.Collect(CollectionKind::kFull);
  std::string log =
      std::regex_replace(vm.log(), std::regex(R"(\[\d+\.\d{3}s\]\[info\]\[gc\] )"), "");
  log = std::regex_replace(log, std::regex(R"(( \d+M->\d+M\(\d+M\))? \d+\.\d{3}ms\n(GC\(0\))?)"),
                           ",");
  EXPECT_EQ(
      log.substr(log.find("Concurrent")),
      "Concurrent reset, Pause Init Mark, Concurrent marking roots, Concurrent marking, Pause "
      "Final Mark, "
      "Concurrent weak references, Pause Verify Marking, Concurrent cleanup, Pause Final Roots, "
      "Concurrent evacuation, Pause Init Update Refs, Concurrent update references, "
      "Pause Final Update Refs, Concurrent cleanup,");
}

TEST(ShenandoahTest, TheOldHeaderForwardsAndUpdatingFindsUnreadFields) {
  FakeVm vm(Config());
  FakeThread thread(vm);
  Object*& table = NewTable(thread, 1);
  Object* old_copy = thread.Get(table, 0);
  thread.StartCycleAndHoldAt("update references");
  const uint64_t word = old_copy->header();
  EXPECT_EQ(word & header::kTagMask, header::kForwarded);
  EXPECT_EQ(vm.heap().PeekField(table->elements<char>()), old_copy);
  thread.RunCycleTo("Final Update Refs");
  EXPECT_EQ(vm.heap().PeekField(table->elements<char>()),
            std::bit_cast<Object*>(word - header::kForwarded));
  thread.FinishCycle();
  EXPECT_EQ(vm.heap().regions().Of(old_copy).kind, RegionKind::kFree);
}

TEST(ShenandoahTest, AnObjectThatCannotBeCopiedIsForwardedToItself) {
  HeapConfig config = Config();
  config.stress_copy_failure_interval = 1;
  FakeVm vm(config);
  FakeThread thread(vm);
  Object*& table = NewTable(thread, 1);
  Object* node = thread.Get(table, 0);
  thread.StartCycleAndHoldAt("evacuation");
  EXPECT_EQ(thread.Get(table, 0), node);
  EXPECT_NE(node->header() & header::kSelfForwarded, 0);
  node->header() |= header::kThinLocked;
  thread.FinishCycle();
  EXPECT_EQ(thread.Get(table, 0), node);
  EXPECT_EQ(static_cast<uint32_t>(node->header()), header::kThinLocked);
}

TEST(ShenandoahTest, AFullCollectionWinsBackWhatNoCycleWould) {
  constexpr int32_t kPieces = 7000;
  FakeVm vm(Config(8 * kMiB));
  FakeThread thread(vm);
  Object*& table = thread.Root(thread.NewArray(kPieces));
  for (size_t i = 0; i < kPieces; ++i) {
    Object* piece = thread.NewBytes(kKiB - kArrayDataOffset, static_cast<int32_t>(i));
    thread.Set(table, i, piece);
  }
  for (size_t i = 0; i < kPieces; i += 3) thread.Set(table, i, nullptr);
  EXPECT_NE(thread.NewBytes(3 * kMiB), nullptr);
  EXPECT_GT(vm.Count("Degenerated"), 0);
  EXPECT_EQ(vm.Count("Full"), 1);
  for (size_t i = 1; i < kPieces; i += 3) ASSERT_EQ(FakeThread::IdOf(thread.Get(table, i)), i);
}

}  // namespace
}  // namespace gangway::gc
