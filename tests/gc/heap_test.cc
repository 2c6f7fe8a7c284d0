// Tests the promises of gc/heap.h, under every collector.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <thread>

#include "absl/base/config.h"
#include "gc/select/create_heap.h"
#include "tests/gc/fake_vm.h"
#include "tests/gc/shadow_model.h"

namespace gangway::gc {
namespace {

constexpr std::array kKinds{CollectionKind::kMinor, CollectionKind::kFull};

class HeapTest : public testing::TestWithParam<Collector> {
 protected:
  static HeapConfig Config(size_t max_bytes = 16 * kMiB) {
    return CheckedConfig(max_bytes, GetParam());
  }
};

TEST_P(HeapTest, AnIdleHeapHasNoThreadAndFewMappings) {
  constexpr size_t kHeaps = 50;
  const size_t threads = CountThreads();
  [[maybe_unused]] const size_t mappings = CountMappings();
  std::vector<std::unique_ptr<FakeVm>> vms;
  for (size_t i = 0; i < kHeaps; ++i) {
    vms.push_back(std::make_unique<FakeVm>(HeapConfig{.collector = GetParam()}));
    FakeThread(*vms.back()).NewNode();
  }
  EXPECT_LE(CountThreads(), threads);
  // A sanitizer maps more for itself at moments of its own choosing.
#if !defined(ABSL_HAVE_ADDRESS_SANITIZER) && !defined(ABSL_HAVE_THREAD_SANITIZER)
  EXPECT_LE(CountMappings(), mappings + 4 * kHeaps);
#endif
  EXPECT_LE(vms.back()->account().committed(), 3 * kMiB);
}

TEST_P(HeapTest, BadSizesAreRefusedWithARemedy) {
  FakeVm vm(Config());
  auto error = [&](const HeapConfig& config) {
    return std::string(CreateHeap(config, vm, vm.account()).status().message());
  };
  EXPECT_NE(error(Config(kKiB)).find("-Xmx1m"), std::string::npos);
  HeapConfig config = Config();
  config.initial_bytes = 2 * config.max_bytes;
  EXPECT_NE(error(config).find("-Xms"), std::string::npos);
  if (vm.field_size() == sizeof(uint32_t)) {
    EXPECT_NE(error(Config(size_t{33} << 30)).find("ZGC"), std::string::npos);
  }
}

TEST_P(HeapTest, ReusedMemoryIsZeroed) {
  FakeVm vm(Config(8 * kMiB));
  FakeThread thread(vm);
  for (size_t round = 0; round < 300; ++round) {
    Object* bytes = thread.NewBytes(size_t{3} << (round % 19));
    char* data = bytes->elements<char>();
    ASSERT_EQ(std::count(data, data + bytes->length(), 0), bytes->length());
    std::memset(data, 1, static_cast<size_t>(bytes->length()));
  }
}

TEST_P(HeapTest, TlabsGrowWithTheRateAndSurviveALargeObject) {
  FakeVm vm(Config(64 * kMiB));
  FakeThread thread(vm);
  thread.NewNode();
  const uint32_t first = thread.tlab_bytes;
  thread.MakeGarbage(200 * kKiB);
  EXPECT_GT(thread.tlab_bytes, 8 * first);
  const char* top = thread.tlab_top;
  thread.NewBytes(40 * kKiB);
  EXPECT_EQ(thread.tlab_top, top);
}

TEST_P(HeapTest, HashAndLockBitsMoveWithTheObject) {
  constexpr uint64_t kBits = uint64_t{0x1234567} << header::kHashShift | header::kInflated;
  FakeVm vm(Config());
  FakeThread thread(vm);
  Object*& node = thread.Root(thread.NewNode());
  node->header() |= kBits;
  for (CollectionKind kind : kKinds) {
    thread.Collect(kind);
    EXPECT_EQ(node->header() & (header::kHashMask | header::kTagMask), kBits);
  }
}

TEST_P(HeapTest, TracesFarFieldsAndTheTailsOfMirrors) {
  constexpr uint32_t kFarOffset = 512;
  FakeVm vm(Config());
  const ShapeId wide = vm.Define(
      {.size = kFarOffset + 8, .far_reference_count = 1, .far_references = sizeof(Shape)});
  std::memcpy(static_cast<void*>(&vm.shape(vm.Define({}))), &kFarOffset, sizeof kFarOffset);
  const ShapeId mirror = vm.Define({.size = 16, .kind = ShapeKind::kExtended});
  FakeThread thread(vm);
  Object*& far = thread.Root(thread.NewNodeOf(wide, 0));
  Object*& statics = thread.Root(vm.heap().AllocateSlow(thread, mirror, 64, 2));
  Object* node = thread.NewNode(1);
  thread.Store(far, far->At(kFarOffset), node);
  node = thread.NewNode(2);
  thread.Set(statics, 1, node);
  for (CollectionKind kind : kKinds) {
    thread.Collect(kind);
    EXPECT_EQ(FakeThread::IdOf(thread.Load(far->At(kFarOffset))), 1);
    EXPECT_EQ(FakeThread::IdOf(thread.Get(statics, 1)), 2);
  }
}

// JDK-8270098
TEST_P(HeapTest, CloneGoesThroughTheBarrier) {
  constexpr int32_t kLength = 100000;
  FakeVm vm(Config());
  FakeThread thread(vm);
  Object*& copy = thread.Root(thread.NewArray(kLength));
  Object*& original = thread.Root(thread.NewArray(kLength));
  Object* node = thread.NewNode(7);
  thread.Set(original, kLength - 1, node);
  thread.Clone(copy, original);
  thread.Set(original, kLength - 1, nullptr);
  thread.Collect(CollectionKind::kMinor);
  EXPECT_EQ(FakeThread::IdOf(thread.Get(copy, kLength - 1)), 7);
}

// JDK-6994628
TEST_P(HeapTest, WorkersThatRaceForAnObjectCopyItOnce) {
  constexpr size_t kArrays = 8;
  constexpr int32_t kLength = 3000;
  HeapConfig config = Config();
  config.parallel_threads = 4;
  config.stress_interval = UINT32_MAX;
  FakeVm vm(config);
  FakeThread thread(vm);
  Object*& arrays = thread.Root(thread.NewArray(kArrays));
  for (size_t a = 0; a < kArrays; ++a) {
    Object* array = thread.NewArray(kLength);
    thread.Set(arrays, a, array);
  }
  for (int round = 0; round < 10; ++round) {
    for (size_t i = 0; i < kLength; ++i) {
      Object* node = thread.NewNode();
      for (size_t a = 0; a < kArrays; ++a) thread.Set(thread.Get(arrays, a), i, node);
    }
    thread.Collect(CollectionKind::kMinor);
    for (size_t i = 0; i < kLength * kArrays; ++i) {
      ASSERT_EQ(thread.Get(thread.Get(arrays, i % kArrays), i / kArrays),
                thread.Get(thread.Get(arrays, 0), i / kArrays));
    }
  }
}

TEST_P(HeapTest, RootSlotsAreReusedAndStartNull) {
  FakeVm vm(Config());
  FakeThread thread(vm);
  const RootId id = thread.AddRoot(RootKind::kStrong, thread.NewNode(5));
  thread.Collect(CollectionKind::kFull);
  EXPECT_EQ(FakeThread::IdOf(thread.Load(thread.Slot(id))), 5);
  vm.heap().roots().Remove(id);
  EXPECT_EQ(vm.heap().roots().Add(RootKind::kWeak), id);
  EXPECT_EQ(thread.Peek(thread.Slot(id)), nullptr);
}

TEST_P(HeapTest, ForEachObjectSeesWhatIsLiveAndNoFiller) {
  FakeVm vm(Config());
  FakeThread thread(vm);
  thread.GrowList(thread.Root(), 1000);
  thread.Root(thread.NewBytes(kMiB));
  thread.MakeGarbage(kMiB);
  thread.Collect(CollectionKind::kFull);
  thread.Root(thread.NewNode());
  int objects = 0;
  vm.heap().ForEachObject(thread, [&](Object*) { ++objects; });
  EXPECT_EQ(objects, 1002);
}

TEST_P(HeapTest, AnImageIsSharedByHeapsThatGoTheirOwnWays) {
  constexpr int32_t kNodes = 20000;
  constexpr int64_t kSum = int64_t{kNodes} * (kNodes + 1) / 2;
  std::vector<char> image;
  RootId list = 0;
  RootId weak = 0;
  {
    FakeVm vm(Config());
    FakeThread thread(vm);
    Object*& head = thread.Root();
    thread.GrowList(head, kNodes);
    head->header() |= uint64_t{99} << header::kHashShift | header::kThinLocked;
    list = thread.AddRoot(RootKind::kStrong, head);
    weak = thread.AddRoot(RootKind::kWeak, thread.Get(head, 0));
    image = vm.heap().SaveImage(thread);
  }
  HeapConfig config = Config();
  config.stress_interval = 700;
  config.image = {memfd_create("image", 0), kPageBytes, image.size()};
  ASSERT_EQ(pwrite(config.image.descriptor, image.data(), image.size(), kPageBytes), image.size());

  for (int round = 0; round < 2; ++round) {
    FakeVm vm(config);
    {
      FakeThread thread(vm);
      Object* head = thread.Load(thread.Slot(list));
      EXPECT_EQ(thread.SumList(head), kSum);
      EXPECT_EQ(static_cast<uint32_t>(head->header()), 99U << header::kHashShift);
      // A live and a dead boot object each get a reference to a new one.
      Object* node = thread.NewNode(1);
      thread.Set(thread.Get(head, 0), 1, node);
      node = thread.NewNode(2);
      thread.Set(head, 0, node);
      if (round == 0) thread.RunCycle();
      if (round == 1) thread.Collect(CollectionKind::kFull);
      EXPECT_EQ(thread.Load(thread.Slot(list)), head);
      EXPECT_EQ(thread.SumList(head), kNodes + 2);
      EXPECT_EQ(thread.Peek(thread.Slot(weak)), nullptr);
    }
    RunShadowModel(vm, 1, 10000, 3);
  }

  FakeVm vm(Config());
  config.shape_base = vm.heap().config().shape_base;
  config.image.size += kPageBytes;
  EXPECT_EQ(CreateHeap(config, vm, vm.account()).status().code(), absl::StatusCode::kDataLoss);
  config.image = {config.image.descriptor, 0, image.size()};
  EXPECT_EQ(CreateHeap(config, vm, vm.account()).status().code(), absl::StatusCode::kDataLoss);
  close(config.image.descriptor);
}

TEST_P(HeapTest, FreedMemoryIsMangledAndTheChecksNoticeAWrite) {
  FakeVm vm(Config());
  FakeThread thread(vm);
  Object* dead = thread.NewBytes(kMiB);
  thread.Collect(CollectionKind::kFull);
  const SpaceMangler& mangler = vm.heap().regions().mangler();
  const Region& region = vm.heap().regions().Of(dead);
  ASSERT_TRUE(region.committed);
  mangler.Unpoison(region);
  auto* words = dead->At<uint64_t>(0);
  EXPECT_EQ(words[0], SpaceMangler::kPattern);
  words[1] = 0;
  EXPECT_TRUE(mangler.CheckSparse(region));
  EXPECT_FALSE(mangler.CheckFull(region));
  words[0] = 0;
  EXPECT_FALSE(mangler.CheckSparse(region));
}

TEST_P(HeapTest, StopsInTheMiddleOfACycle) {
  const size_t threads = CountThreads();
  for (int round = 0; round < 10; ++round) {
    FakeVm vm(Config());
    FakeThread thread(vm);
    thread.GrowList(thread.Root(), 20000);
    thread.Collect(CollectionKind::kStartCycle);
    thread.Block([&] { vm.heap().Stop(); });
  }
  // The kernel counts a thread for a moment after it was joined.
  while (CountThreads() > threads) std::this_thread::yield();
}

INSTANTIATE_TEST_SUITE_P(Collectors, HeapTest, testing::ValuesIn(kCollectors));

}  // namespace
}  // namespace gangway::gc
