// Finds the live objects of the whole heap, in a pause or beside the mutators. All three collectors
// use it.
//
// It marks the snapshot at the beginning (SATB): every object that was reachable when the marking
// began. A mutator could hide such an object by overwriting the last field that leads to it, so the
// barriers queue overwritten values, and the marker takes those queues in. An object is marked
// before it is pushed on a worker's stack, and its fields are scanned when it is popped.
//
// The stacks are bounded, since a guest decides the shape of the graph. When one is full, the
// object stays marked but is not pushed, and its region is flagged. Once all other work is done,
// the workers meet at two barriers, between which one of them resets the claims. They then scan
// every marked object of the flagged regions again.
//
// When the marking must yield to a pause, Run simply returns, with its tasks left on offer. So
// nobody waits at a barrier during a pause, and the next Run may use another gang.
#ifndef GANGWAY_GC_CORE_MARK_MARKER_H_
#define GANGWAY_GC_CORE_MARK_MARKER_H_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/check.h"
#include "base/memory/charged_vector.h"
#include "gc/core/heap/collected_heap.h"
#include "gc/core/mark/reference_processor.h"
#include "gc/workgang/barrier_sync.h"
#include "gc/workgang/stop_condition.h"
#include "gc/workgang/sub_tasks.h"
#include "gc/workgang/task_queue.h"

namespace gangway::gc {

struct MarkTask {
  Object* object;
  // Where to go on in an array; zero for an object not yet begun.
  size_t next_index;
};

struct MarkResult {
  size_t live_bytes = 0;
  bool weak_roots_cleared = false;
};

// `Fields` is how the collector reads and writes references, with no SATB barrier. It has:
//   using Field
//   Object* Load(Field*)             reads a field whose object is about to be marked
//   Object* Peek(Field*)             reads a field whose object may stay unmarked
//   void Store(Field*, Object*)
//   void StoreRoot(Field*, Object*)
template <typename Fields>
class Marker final : public QueuedGangTask<MarkTask> {
 public:
  using Field = typename Fields::Field;

  Marker(CollectedHeap& heap, Fields fields)
      : QueuedGangTask(heap.account()),
        heap_(heap),
        regions_(heap.regions()),
        marks_(heap.marks()),
        model_(heap.model()),
        fields_(fields),
        references_(heap.model(), heap.roots(), heap.account()) {}

  // With the world stopped and the bitmap clear: takes the snapshot.
  void TakeSnapshot(bool clear_soft) {
    heap_.AssertInPause();
    constexpr size_t kHeapBytesPerTask = 4 * kKiB;
    constexpr size_t kMinStackLimit = 4096;
    const uint32_t configured = heap_.config().mark_stack_limit;
    stack_limit_ =
        configured != 0
            ? configured
            : std::max(regions_.used_count() * regions_.region_bytes() / kHeapBytesPerTask,
                       kMinStackLimit);
    clear_soft_ = clear_soft;
    marks_.BeginMarking();
    snapshot_regions_ = regions_.limit();
    for (auto& counts : marked_bytes_) counts.resize(snapshot_regions_);
    Prepare(1);
  }

  // Spares the pause of TakeSnapshot its allocations, which can wait for the kernel.
  void Reserve() {
    Prepare(1);
    marked_bytes_.front().reserve(2 * regions_.limit());
  }

  // Takes the snapshot, and also marks the objects that the stacks and the strong root slots refer
  // to.
  void Start(bool clear_soft) {
    TakeSnapshot(clear_soft);
    Worker worker = WorkerFor(0);
    for (Mutator* mutator : heap_.mutators()) {
      heap_.ForEachStackRoot(*mutator, [&](Object** slot) { Mark(worker, *slot); });
    }
    RootStorage& roots = heap_.roots();
    for (RootId id = 1, limit = roots.limit(); id < limit; ++id) {
      if (roots.Is(id, RootKind::kStrong)) Mark(worker, fields_.Load(RootSlot(id)));
    }
  }

  // Traces, taking in the SATB buffers that have been handed over. True if it
  // ran out of work, false if it stopped.
  bool Run(FlexibleWorkGang& gang, StopCondition stop = {}) {
    stop_ = stop;
    do {
      gang.RunTask(*this, gang.total_workers());
      if (!rescans_.exhausted()) overflowed_ = true;
      // A worker that stops with an empty stack may still leave buffers behind.
      if (!overflowed_ && !HasOffers() && heap_.satb().size() == 0) return true;
    } while (!stop_());
    return false;
  }

  // See ReferenceProcessor::Preclean.
  bool Preclean(StopCondition stop) {
    Tracer tracer{*this, heap_.gang()};
    return references_.Preclean(tracer, stop);
  }

  // With the world stopped and the trace complete: processes references, clears
  // dead weak roots and sets each region's marked_bytes.
  MarkResult Finish(FlexibleWorkGang& gang) {
    heap_.AssertInPause();
    GW_ASSERT(!overflowed_ && !HasOffers() && "the trace is complete");
    Tracer tracer{*this, gang};
    references_.Process(tracer);
    const MarkResult result{.live_bytes = CountLiveBytes(), .weak_roots_cleared = ClearDeadRoots()};
    Abandon();
    return result;
  }

  // Sets each region's marked_bytes, and returns their sum.
  size_t CountLiveBytes() {
    size_t live_bytes = 0;
    for (const auto& counts : marked_bytes_) {
      for (size_t index = 0; index < counts.size(); ++index) {
        Region& region = regions_.at(index);
        // It may have been freed since the snapshot.
        if (counts[index] == 0 || region.tams == region.bottom) continue;
        region.marked_bytes += counts[index];
        live_bytes += counts[index];
      }
    }
    return live_bytes;
  }

  ReferenceProcessor<Field>& references() { return references_; }

  // Drops all that a marking holds, except its bits.
  void Abandon() {
    ClearQueues();
    references_.Abandon();
    marked_bytes_.clear();
    overflowed_ = false;
  }

  // How often a stack's overflow has restarted a marking.
  uint64_t restarts() const { return restarts_; }

  void Prepare(uint32_t active_workers) override {
    shared_ = active_workers > 1;
    EnsureQueues(active_workers);
    references_.EnsureWorkers(active_workers);
    while (marked_bytes_.size() < active_workers) {
      marked_bytes_.emplace_back(snapshot_regions_, 0, heap_.account());
    }
    rescans_.Reset(0);
    all_idle_.SetWorkers(active_workers);
    restarted_.SetWorkers(active_workers);
  }

  void Work(uint32_t worker_id) override {
    Worker worker = WorkerFor(worker_id);
    for (;;) {
      DrainAndSteal(worker_id, [&] { return Drain(worker) && Rescan(worker); });
      if (!overflowed_ || stop_() || !all_idle_.Enter()) break;
      if (worker_id == 0) {
        overflowed_ = false;
        rescans_.Reset(snapshot_regions_);
        ++restarts_;
      }
      if (!restarted_.Enter()) break;
    }
    all_idle_.Abort();
  }

 private:
  static constexpr size_t kArrayChunk = 256;

  struct Worker {
    uint32_t id;
    TaskQueue<MarkTask>& stack;
    size_t* marked_bytes;
  };

  // What ReferenceProcessor needs.
  struct Tracer {
    Object* Load(Field* field) { return marker.fields_.Load(field); }
    void Store(Field* field, Object* value) { marker.fields_.Store(field, value); }
    void StoreRoot(Field* slot, Object* value) { marker.fields_.StoreRoot(slot, value); }
    Object* Survivor(Object* object) { return marker.marks_.IsLive(object) ? object : nullptr; }
    void KeepAlive(Field* field) {
      Worker worker = marker.WorkerFor(0);
      marker.Mark(worker, Load(field));
    }
    void Drain() { marker.Run(gang); }

    Marker& marker;
    FlexibleWorkGang& gang;
  };

  Worker WorkerFor(uint32_t id) { return {id, queue(id), marked_bytes_[id].data()}; }
  Field* RootSlot(RootId id) { return static_cast<Field*>(heap_.roots().slot(id)); }

  [[gnu::always_inline]] void Mark(Worker& worker, Object* object) {
    if (object == nullptr || !marks_.InSnapshot(object) || !marks_.TryMark(object, shared_)) return;
    if (worker.stack.size() < stack_limit_) [[likely]] {
      worker.stack.Push({object, 0});
    } else {
      Overflow(worker, object);
    }
  }

  [[gnu::noinline]] void Overflow(Worker& worker, Object* object) {
    const Shape& shape = model_.ShapeOf(object);
    worker.marked_bytes[regions_.IndexOf(object)] += ObjectModel::SizeOf(object, shape);
    if (shape.kind != ShapeKind::kPrimitiveArray) FlagForRescan(regions_.Of(object));
  }

  void FlagForRescan(Region& region) {
    StoreRelease(&region.needs_rescan, true);
    overflowed_.store(true, std::memory_order_relaxed);
  }

  [[gnu::always_inline]] void ScanArray(Worker& worker, Object* array, size_t from) {
    const size_t end = std::min(from + kArrayChunk, static_cast<size_t>(array->length()));
    // This push takes the place of a pop, so it cannot grow the stack for ever.
    if (end < static_cast<size_t>(array->length())) worker.stack.Push({array, end});
    auto* elements = array->elements<Field>();
    for (size_t i = from; i < end; ++i) Mark(worker, fields_.Load(elements + i));
  }

  [[gnu::always_inline]] void Scan(Worker& worker, Object* object, const Shape& shape) {
    if (shape.holder != 0) Mark(worker, fields_.Load(RootSlot(shape.holder)));
    if (shape.is_array()) {
      if (shape.kind == ShapeKind::kReferenceArray) ScanArray(worker, object, 0);
      return;
    }
    ObjectModel::ForEachStrongField<Field>(
        object, shape, [&](Field* field) { Mark(worker, fields_.Load(field)); });
    if (shape.kind == ShapeKind::kReference) [[unlikely]]
      ScanReferent(worker, object, shape);
  }

  [[gnu::noinline]] void ScanReferent(Worker& worker, Object* reference, const Shape& shape) {
    Object* referent = fields_.Peek(ReferentOf<Field>(reference));
    if (referent == nullptr) return;
    if (!marks_.IsLive(referent) &&
        ReferenceProcessor<Field>::IsWeak(reference, shape, clear_soft_)) {
      references_.Discover(worker.id, reference);
    } else {
      Mark(worker, fields_.Load(ReferentOf<Field>(reference)));
    }
  }

  [[gnu::always_inline]] void Process(Worker& worker, MarkTask task) {
    // A pause may have reclaimed a humongous object since it was pushed.
    if (!marks_.InSnapshot(task.object)) return;
    if (task.next_index != 0) {
      ScanArray(worker, task.object, task.next_index);
      return;
    }
    const Shape& shape = model_.ShapeOf(task.object);
    worker.marked_bytes[regions_.IndexOf(task.object)] += ObjectModel::SizeOf(task.object, shape);
    Scan(worker, task.object, shape);
  }

  // Runs a batch of tasks, and returns whether any is left. Between the stack and its scan, each
  // task waits in a short ring while its object is prefetched.
  [[gnu::flatten]] bool ProcessBatch(Worker worker) {
    constexpr size_t kRing = 16;
    constexpr size_t kBatch = 512;
    std::array<MarkTask, kRing> ring;
    size_t entered = 0;
    size_t left = 0;
    for (;;) {
      while (entered < kBatch && entered - left < kRing &&
             worker.stack.Pop(ring[entered % kRing])) {
        __builtin_prefetch(ring[entered++ % kRing].object);
      }
      if (left == entered) return worker.stack.size() != 0;
      Process(worker, ring[left++ % kRing]);
    }
  }

  bool TakeSatbBuffer(Worker& worker) {
    PointerBuffer* buffer = heap_.satb().Take();
    if (buffer == nullptr) return false;
    for (void* entry : buffer->entries()) Mark(worker, static_cast<Object*>(entry));
    heap_.satb().Release(buffer);
    return true;
  }

  // False if it had to stop.
  bool Drain(Worker& worker) {
    for (;;) {
      const bool took_buffer = TakeSatbBuffer(worker);
      if (!ProcessBatch(worker) && !took_buffer) return true;
      if (stop_()) return false;
      ShareIfWanted(worker.stack);
    }
  }

  bool Rescan(Worker& worker) {
    while (const auto index = rescans_.TryClaim()) {
      Region& region = regions_.at(*index);
      if (!__atomic_exchange_n(&region.needs_rescan, false, __ATOMIC_ACQUIRE)) continue;
      for (char* address = marks_.NextMarked(region.bottom, region.tams); address < region.tams;
           address = marks_.NextMarked(address + kObjectAlignment, region.tams)) {
        Scan(worker, ObjectAt(address), model_.ShapeOf(ObjectAt(address)));
        if (worker.stack.size() == 0 || Drain(worker)) continue;
        FlagForRescan(region);
        return false;
      }
      if (stop_()) return false;
    }
    return true;
  }

  // True if a kWeak slot was cleared.
  bool ClearDeadRoots() {
    RootStorage& roots = heap_.roots();
    bool cleared = false;
    for (RootId id = 1, limit = roots.limit(); id < limit; ++id) {
      if (roots.Is(id, RootKind::kStrong)) continue;
      Object* object = fields_.Load(RootSlot(id));
      if (object == nullptr || marks_.IsLive(object)) continue;
      StoreRelaxed(RootSlot(id), 0);
      if (roots.Is(id, RootKind::kClass)) {
        roots.BeginUnloading(id);
      } else {
        cleared = true;
      }
    }
    return cleared;
  }

  CollectedHeap& heap_;
  RegionTable& regions_;
  MarkBitmap& marks_;
  const ObjectModel model_;
  Fields fields_;
  ReferenceProcessor<Field> references_;
  // The size of what each worker has marked in each region, indexed by worker and then by region.
  std::vector<ChargedVector<size_t>> marked_bytes_;
  size_t snapshot_regions_ = 0;
  size_t stack_limit_ = 0;
  bool clear_soft_ = false;
  bool shared_ = false;
  StopCondition stop_;

  std::atomic<bool> overflowed_{false};
  SequentialSubTasksDone rescans_;
  WorkGangBarrierSync all_idle_;
  WorkGangBarrierSync restarted_;
  uint64_t restarts_ = 0;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_MARK_MARKER_H_
