// The base of all three collectors. It owns what they share: the regions, the mark bitmap, the list
// of mutators, the two gangs, the GC locker and the log. It also implements the parts of gc/heap.h
// that do not depend on the collector, above all the way from a failed TLAB allocation to a zeroed
// object. A collector supplies the memory for that, and decides when to collect.
#ifndef GANGWAY_GC_CORE_HEAP_COLLECTED_HEAP_H_
#define GANGWAY_GC_CORE_HEAP_COLLECTED_HEAP_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/check.h"
#include "base/mutex.h"
#include "gc/core/heap/breakpoints.h"
#include "gc/core/heap/gc_locker.h"
#include "gc/core/heap/gc_log.h"
#include "gc/core/heap/idle_watch.h"
#include "gc/core/heap/live_bytes_watch.h"
#include "gc/core/heap/pointer_queue.h"
#include "gc/core/space/mark_bitmap.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/core/space/object_model.h"
#include "gc/core/space/region_table.h"
#include "gc/heap.h"
#include "gc/heap_config.h"
#include "gc/host.h"
#include "gc/workgang/suspendible_set.h"
#include "gc/workgang/work_gang.h"

namespace gangway::gc {

enum class CollectionKind : uint8_t {
  // The least that moves objects: a young pause, where there are generations.
  kMinor,
  // Begins a concurrent cycle, and does not wait for it.
  kStartCycle,
  kFull,
  kLastResort,
};

// Why a heap could not be made.
enum class SetupError : uint8_t { kNone, kNoPages, kBadImage, kOverLimit };

class CollectedHeap : public Heap {
 public:
  virtual SetupError Initialize() = 0;
  virtual void Collect(Mutator& self, CollectionKind kind, const char* cause) = 0;

  void Attach(Mutator& mutator) final;
  void Detach(Mutator& mutator) final;
  Object* AllocateSlow(Mutator& self, ShapeId shape, size_t bytes, int32_t length) final;
  void CountForStress(Mutator& self) final;
  void Collect(Mutator& self, const char* cause) final {
    Collect(self, CollectionKind::kFull, cause);
  }
  void CollectAsLastResort(Mutator& self, const char* cause) final {
    Collect(self, CollectionKind::kLastResort, cause);
  }
  void StartCycle(Mutator& self, const char* cause) final {
    Collect(self, CollectionKind::kStartCycle, cause);
  }
  void SetMaxBytes(size_t bytes) final;
  void ReleaseFreeRegions(size_t headroom) final { regions_.UncommitFor(headroom); }
  bool EnterCritical(Mutator& self) final { return locker_.Enter(self); }
  void ExitCritical(Mutator& self) final;
  bool HasPendingReferences() final;
  void ForEachObject(Mutator& self, const std::function<void(Object*)>& callback) final;
  bool RunBetweenCycles(Mutator& self, const std::function<void()>& action) final;
  Image WriteImage() final;

  // The rest is for the parts of a collector.
  const HeapConfig& config() const { return config_; }
  Host& host() const { return host_; }
  MemoryAccount& account() const { return account_; }
  const ObjectModel& model() const { return model_; }
  const GcLog& log() const { return log_; }
  RegionTable& regions() { return regions_; }
  MarkBitmap& marks() { return marks_; }
  PointerQueueSet& satb() { return satb_; }
  GcLocker& locker() { return locker_; }
  FlexibleWorkGang& gang() { return gang_; }
  FlexibleWorkGang& concurrent_gang() { return concurrent_gang_; }
  SuspendibleSet& suspendible() { return suspendible_; }
  Breakpoints& breakpoints() { return breakpoints_; }
  IdleWatch& idle_watch() { return idle_watch_; }
  LiveBytesWatch& live_bytes_watch() { return live_bytes_watch_; }
  uint64_t NextCollectionId() { return next_collection_id_++; }

  // The object that a field or root slot refers to, without keeping it alive or changing the field.
  // It is for the verifier and for saving an image, which can afford a virtual call.
  virtual Object* PeekField(void* field) = 0;
  // Whether a finished marking has found the object dead, so that its fields
  // may dangle until it is scrubbed.
  virtual bool IsKnownDead(Object* object) = 0;

  // What an image holds for a reference to this offset from the base, which is not zero.
  virtual uint64_t EncodeForImage(size_t offset) const { return offset >> NarrowReference::kShift; }

  // Calls `function` with the list of mutators, outside a pause. None attaches or detaches
  // meanwhile.
  template <typename Function>
  auto WithMutators(Function function) {
    ScopedLock lock(mutators_mutex_);
    return function(std::span<Mutator* const>(mutators_));
  }

  // No mutator attaches or detaches during a pause, so a pause stands in for their lock.
  void AssertInPause() const ABSL_ASSERT_EXCLUSIVE_LOCK(mutators_mutex_) { GW_ASSERT(in_pause_); }

  // These need the world stopped.
  void WalkObjects(const std::function<void(Object*)>& callback);
  std::span<Mutator* const> mutators() const {
    AssertInPause();
    return mutators_;
  }
  bool marking() const {
    AssertInPause();
    return marking_;
  }
  // Leaves every region walkable.
  void RetireTlabs();
  // Turns the SATB barrier on or off.
  void SetMarking(bool marking);
  void FlushSatbBuffers();

  // Calls `visit(Object**)` for each root of a mutator that is not running.
  template <typename Function>
  void ForEachStackRoot(Mutator& mutator, Function visit) {
    struct Visitor final : RootVisitor {
      explicit Visitor(Function& visit) : visit(visit) {}
      void Visit(std::span<Object** const> slots) override {
        for (Object** slot : slots) visit(slot);
      }
      Function& visit;
    } visitor(visit);
    host_.VisitRoots(mutator, visitor);
  }

  // Frees a region of any kind but kBoot. If a humongous object starts in it, that object's other
  // regions are freed too.
  void FreeRegions(Region& first);

 protected:
  CollectedHeap(const HeapConfig& config, Host& host, MemoryAccount& account);

  // Reserves memory, with the collector's side tables, and maps the image.
  // `reach` is how much address space its references can span.
  SetupError InitializeRegions(int region_shift, size_t reach, std::span<SideTable* const> tables);
  // Block offset entries for the boot regions.
  std::span<const uint8_t> boot_block_offsets() const { return boot_block_offsets_; }
  // Ends concurrent work and the gangs' threads; `join` waits for the collector's own.
  void StopThreads(const std::function<void()>& join);

  // Returns memory for a TLAB or for one object, after collecting if need be. It is empty if that
  // did not help. No safepoint may follow the moment at which the memory is taken, since it holds
  // no object yet.
  virtual Block AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) = 0;
  // Like AllocateNewTlab, but returns the result of RegionTable::TakeSeries for a humongous object.
  virtual Region* ClaimHumongous(Mutator& self, size_t bytes) = 0;
  // The regions now hold an object, which no other thread has seen yet.
  virtual void OnHumongousAllocated(std::span<Region> series) = 0;
  // These two set up and flush the collector's own part of a mutator. The list of mutators is
  // locked.
  virtual void OnAttach(Mutator& mutator) = 0;
  virtual void OnDetach(Mutator& mutator) = 0;
  // A collection was put off because the GC locker was held, and `self` is the last holder to
  // leave.
  virtual void RunDeferredCollection(Mutator& self) = 0;
  // HeapConfig::stress_interval asks for a collection.
  virtual void CollectForStress(Mutator& self, CollectionKind kind) {
    Collect(self, kind, "Stress");
  }
  // Runs `action` with the world stopped, the heap walkable and the stacks current.
  virtual void Inspect(Mutator& self, const char* cause, const std::function<void()>& action);
  // For that action: whether it has come in the midst of a concurrent cycle.
  virtual bool HasInterruptedCycle() { return false; }

 private:
  friend class Pause;
  friend class PausePermit;

  char* AllocateRegular(Mutator& self, size_t bytes);
  char* AllocateHumongous(Mutator& self, size_t bytes);
  // These two take long for a large object. They hold up no pause, and fail if Host::IsCancelled.
  bool UncommitForSeries(Mutator& self, size_t bytes);
  bool ClearSeries(Mutator& self, std::span<const Region> series);

  const HeapConfig config_;
  Host& host_;
  MemoryAccount& account_;
  const ObjectModel model_;
  const GcLog log_;
  RegionTable regions_;
  MarkBitmap marks_;
  PointerQueueSet satb_;
  GcLocker locker_;
  SuspendibleSet suspendible_;
  Breakpoints breakpoints_;
  IdleWatch idle_watch_{regions_};
  LiveBytesWatch live_bytes_watch_;
  FlexibleWorkGang gang_;
  FlexibleWorkGang concurrent_gang_;
  std::span<const uint8_t> boot_block_offsets_;
  std::atomic<uint64_t> next_collection_id_{0};
  std::atomic<uint64_t> stress_allocations_{0};

  Mutex mutators_mutex_{LockRank::kMutators};
  std::vector<Mutator*> mutators_ ABSL_GUARDED_BY(mutators_mutex_);
  bool marking_ ABSL_GUARDED_BY(mutators_mutex_) = false;

  // The state of the PausePermit.
  Mutex permit_mutex_{LockRank::kPausePermit};
  CondVar permit_released_;
  bool permit_taken_ ABSL_GUARDED_BY(permit_mutex_) = false;
  uint64_t permit_releases_ ABSL_GUARDED_BY(permit_mutex_) = 0;
  // These two are written only by the holder of the permit.
  int64_t next_pause_allowed_ = 0;
  bool in_pause_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_COLLECTED_HEAP_H_
