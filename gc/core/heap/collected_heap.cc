#include "gc/core/heap/collected_heap.h"

#include <algorithm>
#include <cstring>

#include "base/check.h"
#include "base/mutex.h"
#include "base/os/cores.h"
#include "gc/core/heap/blocking_scope.h"
#include "gc/core/heap/heap_image.h"
#include "gc/core/heap/pause.h"
#include "gc/core/space/tlab.h"
#include "gc/worker_count.h"

namespace gangway::gc {
namespace {

uint32_t ParallelWorkers(const HeapConfig& config) {
  return config.parallel_threads != 0 ? config.parallel_threads
                                      : DefaultParallelWorkers(ProcessorCount());
}

uint32_t ConcurrentWorkers(const HeapConfig& config, uint32_t parallel_workers) {
  return config.concurrent_threads != 0 ? config.concurrent_threads : (parallel_workers + 3) / 4;
}

}  // namespace

CollectedHeap::CollectedHeap(const HeapConfig& config, Host& host, MemoryAccount& account)
    : Heap(ReferenceSize(config.collector), account),
      config_(config),
      host_(host),
      account_(account),
      model_(config.shape_base),
      log_(host, config.log_level),
      regions_(account, config.zap_unused),
      marks_(regions_),
      satb_(account),
      locker_(host),
      gang_("GC Thread", ParallelWorkers(config), account, host.cpu()),
      concurrent_gang_("GC Conc", ConcurrentWorkers(config, gang_.total_workers()), account,
                       host.cpu()) {
  if (config.record_detail) {
    gang_.KeepSpans();
    concurrent_gang_.KeepSpans();
  }
}

SetupError CollectedHeap::InitializeRegions(int region_shift, size_t reach,
                                            std::span<SideTable* const> tables) {
  std::vector<SideTable*> all_tables(tables.begin(), tables.end());
  all_tables.push_back(&marks_.table());
  const size_t region_bytes = size_t{1} << region_shift;
  const size_t max_bytes = AlignUp(config_.max_bytes, region_bytes);
  const RegionLayout layout{
      .region_shift = region_shift,
      .reserved_bytes = std::min(config_.image.size + region_bytes + 2 * max_bytes, reach),
      .max_bytes = max_bytes,
      .boot_bytes = config_.image.size};
  if (!regions_.Initialize(layout, all_tables)) return SetupError::kNoPages;
  if (!roots().Reserve()) return SetupError::kNoPages;
  model_.DefineFillers();
  if (config_.image.size != 0) return MapImage(*this, boot_block_offsets_);
  return roots().Add(RootKind::kStrong) == RootStorage::kPendingReferences ? SetupError::kNone
                                                                           : SetupError::kOverLimit;
}

void CollectedHeap::StopThreads(const std::function<void()>& join) {
  suspendible_.Close();
  breakpoints_.RunTo({});
  join();
  concurrent_gang_.Stop();
  gang_.Stop();
}

void CollectedHeap::Attach(Mutator& mutator) {
  ScopedLock lock(mutators_mutex_);
  GW_ASSERT(!in_pause_);
  mutator.heap = this;
  mutator.heap_base = regions_.base();
  mutator.collector = config_.collector;
  mutator.region_states = regions_.states();
  mutator.marking = marking_;
  mutator.attach_index = static_cast<uint32_t>(mutators_.size());
  mutators_.push_back(&mutator);
  OnAttach(mutator);
}

void CollectedHeap::Detach(Mutator& mutator) {
  while (mutator.critical_depth != 0) {
    if (locker_.Exit(mutator)) locker_.Open();
  }
  RetireTlab(mutator);
  satb_.Flush(mutator.satb_buffer);
  ScopedLock lock(mutators_mutex_);
  GW_ASSERT(!in_pause_ && mutators_[mutator.attach_index] == &mutator);
  OnDetach(mutator);
  mutators_.back()->attach_index = mutator.attach_index;
  mutators_[mutator.attach_index] = mutators_.back();
  mutators_.pop_back();
}

Object* CollectedHeap::AllocateSlow(Mutator& self, ShapeId shape, size_t bytes, int32_t length) {
  GW_ASSERT(bytes % kObjectAlignment == 0);
  if (config_.stress_interval != 0) CountForStress(self);
  const bool humongous = bytes > regions_.region_bytes() / 2;
  char* memory = nullptr;
  do {
    memory = humongous ? AllocateHumongous(self, bytes) : AllocateRegular(self, bytes);
  } while (memory == nullptr && !host_.IsCancelled(self) && host_.NearLimit(self, bytes));
  if (memory == nullptr) return nullptr;

  Object* object = Object::Format(memory, shape);
  const ShapeKind kind = model_.ShapeAt(shape).kind;
  if (kind == ShapeKind::kExtended) {
    *object->At<uint32_t>(kExtendedSizeOffset) = static_cast<uint32_t>(bytes);
    *object->At<int32_t>(kExtendedCountOffset) = length;
  } else if (kind >= ShapeKind::kPrimitiveArray) {
    *object->At<int32_t>(kArrayLengthOffset) = length;
  }
  return object;
}

char* CollectedHeap::AllocateRegular(Mutator& self, size_t bytes) {
  if (void* memory = self.TryAllocate(bytes)) return static_cast<char*>(memory);
  // Under stress every allocation must come here, to be counted.
  const bool refill = config_.stress_interval == 0 && ShouldRefillTlab(self, bytes);
  if (refill) RetireTlab(self);
  const size_t desired = refill ? NextTlabBytes(self, bytes, regions_.region_bytes()) : bytes;
  const Block block = AllocateNewTlab(self, bytes, desired);
  if (!block) return nullptr;
  if (!block.zeroed) std::memset(block.start, 0, block.bytes);
  self.claimed_bytes += refill ? block.bytes : bytes;
  if (refill) {
    self.tlab_top = block.start + bytes;
    self.tlab_end = block.start + block.bytes;
  }
  return block.start;
}

bool CollectedHeap::UncommitForSeries(Mutator& self, size_t bytes) {
  // For a shorter series, TakeSeries gives memory back quickly enough by itself.
  constexpr size_t kLongSeriesBytes = 16 * kMiB;
  if (bytes < kLongSeriesBytes || !regions_.SeriesDisplacesFreeMemory(bytes)) return true;
  while (regions_.UncommitOne(0)) {
    // A pause may run between two steps.
    const BlockingScope safepoint(host_, &self);
    if (host_.IsCancelled(self)) return false;
  }
  return true;
}

bool CollectedHeap::ClearSeries(Mutator& self, std::span<const Region> series) {
  constexpr size_t kStepBytes = 512 * kKiB;
  if (std::ranges::all_of(series, &Region::zeroed)) return true;
  BlockingScope blocking(host_, &self);
  for (const Region& region : series) {
    for (size_t done = 0; !region.zeroed && done < region.used(); done += kStepBytes) {
      // The first step is never cancelled. A short array costs less to finish than its caller would
      // lose.
      if (region.bottom + done >= series.front().bottom + kStepBytes && host_.IsCancelled(self))
        return false;
      std::memset(region.bottom + done, 0, std::min(kStepBytes, region.used() - done));
    }
  }
  return true;
}

char* CollectedHeap::AllocateHumongous(Mutator& self, size_t bytes) {
  if (bytes > regions_.max_bytes() || !UncommitForSeries(self, bytes)) return nullptr;
  Region* head = ClaimHumongous(self, bytes);
  if (head == nullptr) return nullptr;
  const std::span<Region> series(head, DivideUp(bytes, regions_.region_bytes()));
  if (!ClearSeries(self, series)) {
    for (Region& region : series) regions_.Free(region);
    return nullptr;
  }
  self.claimed_bytes += bytes;
  regions_.Publish(series);
  OnHumongousAllocated(series);
  return head->bottom;
}

void CollectedHeap::CountForStress(Mutator& self) {
  constexpr uint64_t kCyclePeriod = 7;
  constexpr uint64_t kFullPeriod = 47;
  const uint64_t allocations = ++stress_allocations_;
  if (allocations % config_.stress_interval != 0) return;
  const uint64_t round = allocations / config_.stress_interval;
  CollectionKind kind = CollectionKind::kMinor;
  if (round % kCyclePeriod == 0) kind = CollectionKind::kStartCycle;
  if (round % kFullPeriod == 0) kind = CollectionKind::kFull;
  CollectForStress(self, kind);
}

void CollectedHeap::SetMaxBytes(size_t bytes) {
  regions_.set_max_bytes(AlignUp(std::min(bytes, config_.max_bytes), regions_.region_bytes()));
}

void CollectedHeap::ExitCritical(Mutator& self) {
  if (locker_.Exit(self)) RunDeferredCollection(self);
}

bool CollectedHeap::HasPendingReferences() {
  void* head = roots().slot(RootStorage::kPendingReferences);
  return ReferenceSize(config_.collector) == sizeof(uint32_t)
             ? LoadRelaxed(static_cast<uint32_t*>(head)) != 0
             : LoadRelaxed(static_cast<uint64_t*>(head)) != 0;
}

void CollectedHeap::Inspect(Mutator& self, const char* cause, const std::function<void()>& action) {
  PausePermit permit(*this, &self);
  Pause pause(permit, "Inspection", cause);
  action();
}

void CollectedHeap::ForEachObject(Mutator& self, const std::function<void(Object*)>& callback) {
  Inspect(self, "Heap Inspection", [&] { WalkObjects(callback); });
}

void CollectedHeap::WalkObjects(const std::function<void(Object*)>& callback) {
  RetireTlabs();
  regions_.ForEachWalkable([&](const Region& region, const char* end) {
    model_.ForEachObject(region.bottom, end, [&](Object* object, const Shape&) {
      if (!ObjectModel::IsFiller(object) && !IsKnownDead(object)) callback(object);
    });
  });
}

bool CollectedHeap::RunBetweenCycles(Mutator& self, const std::function<void()>& action) {
  bool has_run = false;
  Inspect(self, "Heap Image", [&] {
    has_run = !HasInterruptedCycle();
    if (has_run) action();
  });
  return has_run;
}

void CollectedHeap::RetireTlabs() {
  for (Mutator* mutator : mutators()) RetireTlabAtPause(*mutator);
}

void CollectedHeap::SetMarking(bool marking) {
  AssertInPause();
  marking_ = marking;
  for (Mutator* mutator : mutators_) mutator->marking = marking;
}

void CollectedHeap::FlushSatbBuffers() {
  for (Mutator* mutator : mutators()) satb_.Flush(mutator->satb_buffer);
}

void CollectedHeap::FreeRegions(Region& first) {
  for (Region& region : regions_.SeriesOf(first)) regions_.Free(region);
}

}  // namespace gangway::gc
