// A Host with no classes and no interpreter, and a mutator for it. With these a test can build a
// graph of objects and drive any collector, without the rest of the VM.
#ifndef GANGWAY_TESTS_GC_FAKE_VM_H_
#define GANGWAY_TESTS_GC_FAKE_VM_H_

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory/memory_account.h"
#include "gc/core/heap/collected_heap.h"
#include "gc/host.h"
#include "gc/shape.h"

namespace gangway::gc {

// Every collector; tests that hold for all take it as their parameter.
inline constexpr Collector kCollectors[] = {Collector::kG1, Collector::kShenandoah, Collector::kZ};

// Verification and mangling on, and two workers. However slow the machine, such a heap does not
// take itself for idle.
HeapConfig CheckedConfig(size_t max_bytes, Collector collector = Collector::kG1);

// Of this process.
size_t CountThreads();
size_t CountMappings();

class FakeVm final : public Host {
 public:
  // A node is laid out like an array of this many references.
  static constexpr int kNodeFields = 3;

  explicit FakeVm(HeapConfig config, size_t memory_limit = SIZE_MAX);
  ~FakeVm();

  CollectedHeap& heap() { return *heap_; }
  MemoryAccount& account() { return account_; }
  uint32_t field_size() const { return field_size_; }

  ShapeId Define(const Shape& shape);
  Shape& shape(ShapeId id) {
    return *reinterpret_cast<Shape*>(shapes_.data() + id / sizeof(uint64_t));
  }
  ShapeId node() const { return node_; }
  ShapeId array() const { return array_; }
  ShapeId bytes() const { return bytes_; }
  ShapeId reference(ReferenceStrength strength) const {
    return references_[static_cast<size_t>(strength)];
  }

  std::vector<Event> events();
  // Events whose action contains `action`.
  size_t Count(std::string_view action);
  std::string log();

  std::function<bool(size_t bytes)> near_limit;
  std::atomic<int> weak_root_notices{0};
  std::atomic<int> pending_notices{0};

  void StopTheWorld(Mutator* self) override;
  void ResumeTheWorld(Mutator* self) override;
  void BeginBlocking(Mutator& self) override;
  void EndBlocking(Mutator& self) override;
  bool IsCancelled(Mutator& self) override;
  void VisitRoots(Mutator& mutator, RootVisitor& visitor) override;
  bool NearLimit(Mutator& self, size_t bytes) override { return near_limit && near_limit(bytes); }
  CpuAccount& cpu() override { return cpu_; }
  void OnEvent(const Event& event) override;
  void OnUsage(const HeapUsage& usage) override {}
  void OnReferencesPending() override { ++pending_notices; }
  void OnWeakRootsCleared() override { ++weak_root_notices; }
  void Log(std::string_view line) override;

  bool stopping() const { return stopping_; }

 private:
  const uint32_t field_size_;
  std::vector<uint64_t> shapes_;
  ShapeId next_shape_ = kFirstHostShapeId;
  ShapeId node_ = 0;
  ShapeId array_ = 0;
  ShapeId bytes_ = 0;
  std::vector<ShapeId> references_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> stopping_{false};
  int running_ = 0;
  std::vector<Event> events_;
  std::string log_;

  MemoryAccount account_;
  CpuAccount cpu_;
  std::unique_ptr<CollectedHeap> heap_;
};

// A mutator that runs from its construction to its destruction.
class FakeThread final : public Mutator {
 public:
  explicit FakeThread(FakeVm& vm);
  ~FakeThread();

  // A new root, which lasts as long as the thread.
  Object*& Root(Object* object = nullptr) { return roots_.emplace_back(object); }

  // Each polls first, and returns null when the heap is full. An object's id
  // lies where an array has padding.
  Object* Allocate(ShapeId shape, size_t bytes, int32_t length);
  Object* NewNode(int32_t id = 0) { return NewNodeOf(vm_.node(), id); }
  Object* NewNodeOf(ShapeId shape, int32_t id);
  Object* NewArray(int32_t length, int32_t id = 0);
  Object* NewBytes(size_t length, int32_t id = 0);
  // `referent` is a root.
  Object* NewReference(ReferenceStrength strength, Object* const& referent);
  static int32_t IdOf(Object* object) { return *object->At<int32_t>(kIdOffset); }
  static Object* WithId(Object* object, int32_t id);
  // Allocates this much that is dead at once.
  void MakeGarbage(size_t bytes);
  // Puts nodes with the ids 1 to `count` in front of a list that is linked through field 0.
  bool GrowList(Object*& head, int32_t count);
  // The sum of a list's ids.
  int64_t SumList(Object* head);

  // Through the collector's barriers.
  Object* Get(Object* holder, size_t index) { return Load(FieldOf(holder, index)); }
  void Set(Object* holder, size_t index, Object* value) {
    Store(holder, FieldOf(holder, index), value);
  }
  Object* CompareAndExchange(Object* holder, size_t index, Object* expected, Object* value);
  Object* Exchange(Object* holder, size_t index, Object* value);
  void Copy(Object* to, size_t to_index, Object* from, size_t from_index, size_t count);
  void Clone(Object* to, Object* from);
  Object* Load(void* field);
  Object* LoadWeak(void* field);
  Object* Peek(void* field);
  void Store(Object* holder, void* field, Object* value);
  RootId AddRoot(RootKind kind, Object* value);
  void* Slot(RootId id) { return heap->roots().slot(id); }
  static void* Referent(Object* reference) { return reference->At(kReferentOffset); }
  // Takes the pending list apart, as the reference handler does.
  std::vector<Object*> TakePending();

  // Answers Host::IsCancelled, unless it is empty.
  std::function<bool()> is_cancelled;

  void Poll();
  void Collect(CollectionKind kind) { vm_.heap().Collect(*this, kind, "Test"); }
  // Counts as stopped while `wait` runs.
  void Block(const std::function<void()>& wait);
  void BlockUntil(const std::function<bool()>& done);
  // Starts a concurrent cycle, and holds it before the named phase.
  void StartCycleAndHoldAt(std::string_view phase);
  void RunCycleTo(std::string_view phase);
  void FinishCycle();
  void RunCycle();

 private:
  friend class FakeVm;
  static constexpr size_t kIdOffset = 12;

  void* FieldOf(Object* holder, size_t index) const {
    return holder->At(kArrayDataOffset + index * vm_.field_size());
  }

  FakeVm& vm_;
  std::deque<Object*> roots_;
  size_t cycles_before_ = 0;
};

// A new root: an array of `length` nodes, whose ids are their indices.
Object*& NewTable(FakeThread& thread, int32_t length);

}  // namespace gangway::gc

#endif  // GANGWAY_TESTS_GC_FAKE_VM_H_
