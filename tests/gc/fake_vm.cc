#include "tests/gc/fake_vm.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iterator>
#include <set>
#include <thread>

#include "base/check.h"
#include "gc/select/access.h"
#include "gc/select/create_heap.h"

namespace gangway::gc {
namespace {

constexpr size_t kShapeWords = 4096;

// Calls `function(policy, field)` with the field in the policy's type.
template <typename Function>
decltype(auto) WithField(Mutator& self, void* field, Function function) {
  return WithPolicy(self.collector, [&]<typename Policy>(Policy policy) {
    return function(policy, static_cast<typename Policy::Field*>(field));
  });
}

size_t CountCycles(FakeVm& vm) {
  return static_cast<size_t>(
      std::ranges::count(vm.events(), EventKind::kConcurrentCycle, &Event::kind));
}

}  // namespace

size_t CountThreads() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "Threads:") {
  }
  size_t threads = 0;
  status >> threads;
  return threads;
}

size_t CountMappings() {
  std::ifstream maps("/proc/self/maps");
  return static_cast<size_t>(std::count(std::istreambuf_iterator<char>(maps), {}, '\n'));
}

HeapConfig CheckedConfig(size_t max_bytes, Collector collector) {
  return {.collector = collector,
          .max_bytes = max_bytes,
          .parallel_threads = 2,
          .verify_before = true,
          .verify_after = true,
          .zap_unused = true,
          .log_level = LogLevel::kPauses};
}

FakeVm::FakeVm(HeapConfig config, size_t memory_limit)
    : field_size_(ReferenceSize(config.collector)), shapes_(kShapeWords) {
  auto bit = [](size_t offset) { return uint64_t{1} << (offset / Shape::kMapGranule); };
  Shape node{
      .size = static_cast<uint32_t>(AlignObjectSize(kArrayDataOffset + kNodeFields * field_size_))};
  for (size_t i = 0; i < kNodeFields; ++i)
    node.reference_map |= bit(kArrayDataOffset + i * field_size_);
  node_ = Define(node);
  array_ = Define({.kind = ShapeKind::kReferenceArray,
                   .element_shift = static_cast<uint8_t>(field_size_ == sizeof(uint32_t) ? 2 : 3)});
  bytes_ = Define({.kind = ShapeKind::kPrimitiveArray});
  for (int strength = 0; strength <= static_cast<int>(ReferenceStrength::kPhantom); ++strength) {
    references_.push_back(
        Define({.reference_map = bit(kReferentOffset + 2 * field_size_),
                .size = static_cast<uint32_t>(AlignObjectSize(kReferentOffset + 3 * field_size_)),
                .kind = ShapeKind::kReference,
                .strength = static_cast<ReferenceStrength>(strength)}));
  }
  config.shape_base = reinterpret_cast<char*>(shapes_.data());
  account_.set_limit(memory_limit);
  heap_.reset(static_cast<CollectedHeap*>(CreateHeap(config, *this, account_).value().release()));
  if (config.verify_after) heap_->idle_watch().set_quiet_nanos(3600 * kSecond);
}

FakeVm::~FakeVm() {
  heap_->Stop();
  heap_.reset();
  CheckHeap(account_.committed() == 0, "the heap did not release all that it charged");
}

ShapeId FakeVm::Define(const Shape& shape) {
  const ShapeId id = next_shape_;
  next_shape_ += sizeof(Shape);
  this->shape(id) = shape;
  return id;
}

std::vector<Event> FakeVm::events() {
  std::lock_guard lock(mutex_);
  return events_;
}

size_t FakeVm::Count(std::string_view action) {
  std::lock_guard lock(mutex_);
  return static_cast<size_t>(std::ranges::count_if(events_, [&](const Event& event) {
    return std::string_view(event.action).find(action) != std::string_view::npos;
  }));
}

std::string FakeVm::log() {
  std::lock_guard lock(mutex_);
  return log_;
}

// A test may play several mutators on one OS thread. This has an entry for each that is running.
static thread_local std::multiset<const FakeVm*> running_here;

void FakeVm::StopTheWorld(Mutator* self) {
  if (self != nullptr) BeginBlocking(*self);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !stopping_; });
  stopping_ = true;
  changed_.wait(lock, [this] { return running_ == 0; });
}

void FakeVm::ResumeTheWorld(Mutator* self) {
  {
    std::lock_guard lock(mutex_);
    stopping_ = false;
    if (self != nullptr) {
      ++running_;
      running_here.insert(this);
    }
    changed_.notify_all();
  }
  if (self != nullptr) self->OnResume();
}

void FakeVm::BeginBlocking(Mutator& /*self*/) {
  std::lock_guard lock(mutex_);
  running_here.extract(this);
  if (--running_ == 0) changed_.notify_all();
}

void FakeVm::EndBlocking(Mutator& self) {
  {
    std::unique_lock lock(mutex_);
    // A stop that waits for this OS thread's other mutator cannot come first.
    changed_.wait(lock,
                  [this] { return !stopping_ || (running_ > 0 && running_here.contains(this)); });
    ++running_;
    running_here.insert(this);
  }
  if (self.heap != nullptr) self.OnResume();
}

bool FakeVm::IsCancelled(Mutator& self) {
  const auto& is_cancelled = static_cast<FakeThread&>(self).is_cancelled;
  return is_cancelled && is_cancelled();
}

void FakeVm::VisitRoots(Mutator& mutator, RootVisitor& visitor) {
  std::vector<Object**> slots;
  for (Object*& root : static_cast<FakeThread&>(mutator).roots_) {
    if (root != nullptr) slots.push_back(&root);
  }
  visitor.Visit(slots);
}

void FakeVm::OnEvent(const Event& event) {
  std::lock_guard lock(mutex_);
  events_.push_back(event);
}

void FakeVm::Log(std::string_view line) {
  std::lock_guard lock(mutex_);
  log_ += line;
}

FakeThread::FakeThread(FakeVm& vm) : vm_(vm) {
  vm_.EndBlocking(*this);
  vm_.heap().Attach(*this);
}

FakeThread::~FakeThread() {
  vm_.heap().Detach(*this);
  vm_.BeginBlocking(*this);
}

Object* FakeThread::Allocate(ShapeId shape, size_t bytes, int32_t length) {
  Poll();
  void* memory = TryAllocate(bytes);
  if (memory == nullptr) return heap->AllocateSlow(*this, shape, bytes, length);
  Object* object = Object::Format(memory, shape);
  if (vm_.shape(shape).is_array()) *object->At<int32_t>(kArrayLengthOffset) = length;
  return object;
}

Object* FakeThread::WithId(Object* object, int32_t id) {
  if (object != nullptr) *object->At<int32_t>(kIdOffset) = id;
  return object;
}

Object* FakeThread::NewNodeOf(ShapeId shape, int32_t id) {
  return WithId(Allocate(shape, vm_.shape(shape).size, 0), id);
}

Object* FakeThread::NewArray(int32_t length, int32_t id) {
  return WithId(Allocate(vm_.array(), vm_.shape(vm_.array()).ArraySize(length), length), id);
}

Object* FakeThread::NewBytes(size_t length, int32_t id) {
  const auto count = static_cast<int32_t>(length);
  return WithId(Allocate(vm_.bytes(), vm_.shape(vm_.bytes()).ArraySize(count), count), id);
}

Object* FakeThread::NewReference(ReferenceStrength strength, Object* const& referent) {
  const ShapeId shape = vm_.reference(strength);
  Object* reference = Allocate(shape, vm_.shape(shape).size, 0);
  if (reference != nullptr) Store(reference, Referent(reference), referent);
  return reference;
}

void FakeThread::MakeGarbage(size_t bytes) {
  constexpr size_t kPiece = 1000;
  for (size_t made = 0; made < bytes; made += kPiece) {
    CheckHeap(NewBytes(kPiece - kArrayDataOffset) != nullptr, "garbage filled the heap");
  }
}

bool FakeThread::GrowList(Object*& head, int32_t count) {
  for (int32_t id = 1; id <= count; ++id) {
    Object* node = NewNode(id);
    if (node == nullptr) return false;
    Set(node, 0, head);
    head = node;
  }
  return true;
}

int64_t FakeThread::SumList(Object* head) {
  int64_t sum = 0;
  for (; head != nullptr; head = Get(head, 0)) sum += IdOf(head);
  return sum;
}

Object* FakeThread::CompareAndExchange(Object* holder, size_t index, Object* expected,
                                       Object* value) {
  return WithField(*this, FieldOf(holder, index), [&](auto policy, auto* field) {
    return policy.CompareAndExchange(*this, holder, field, expected, value);
  });
}

Object* FakeThread::Exchange(Object* holder, size_t index, Object* value) {
  return WithField(*this, FieldOf(holder, index), [&](auto policy, auto* field) {
    return policy.Exchange(*this, holder, field, value);
  });
}

void FakeThread::Copy(Object* to, size_t to_index, Object* from, size_t from_index, size_t count) {
  WithField(*this, FieldOf(to, to_index), [&](auto policy, auto* field) {
    policy.Copy(*this, to, field, static_cast<decltype(field)>(FieldOf(from, from_index)), count);
  });
}

void FakeThread::Clone(Object* to, Object* from) {
  WithPolicy(collector, [&](auto policy) { policy.Clone(*this, to, from); });
}

Object* FakeThread::Load(void* field) {
  return WithField(*this, field,
                   [&](auto policy, auto* typed) { return policy.Load(*this, typed); });
}

Object* FakeThread::LoadWeak(void* field) {
  return WithField(*this, field,
                   [&](auto policy, auto* typed) { return policy.LoadWeak(*this, typed); });
}

Object* FakeThread::Peek(void* field) {
  return WithField(*this, field,
                   [&](auto policy, auto* typed) { return policy.Peek(*this, typed); });
}

void FakeThread::Store(Object* holder, void* field, Object* value) {
  WithField(*this, field,
            [&](auto policy, auto* typed) { policy.Store(*this, holder, typed, value); });
}

RootId FakeThread::AddRoot(RootKind kind, Object* value) {
  const RootId id = heap->roots().Add(kind);
  WithField(*this, Slot(id),
            [&](auto policy, auto* slot) { policy.StoreRoot(*this, slot, value); });
  return id;
}

std::vector<Object*> FakeThread::TakePending() {
  std::vector<Object*> references;
  for (Object* next = heap->TakePendingReferences(*this); next != nullptr;) {
    references.push_back(next);
    void* discovered = next->At(kReferentOffset + vm_.field_size());
    next = Load(discovered);
    Store(references.back(), discovered, nullptr);
  }
  return references;
}

void FakeThread::Poll() {
  if (vm_.stopping()) Block([] {});
}

void FakeThread::Block(const std::function<void()>& wait) {
  vm_.BeginBlocking(*this);
  wait();
  vm_.EndBlocking(*this);
}

void FakeThread::BlockUntil(const std::function<bool()>& done) {
  Block([&] {
    while (!done()) std::this_thread::sleep_for(std::chrono::microseconds(200));
  });
}

void FakeThread::StartCycleAndHoldAt(std::string_view phase) {
  cycles_before_ = CountCycles(vm_);
  vm_.heap().breakpoints().RunTo(phase);
  Collect(CollectionKind::kStartCycle);
  Block([this] { vm_.heap().breakpoints().AwaitReached(); });
}

void FakeThread::RunCycleTo(std::string_view phase) {
  vm_.heap().breakpoints().RunTo(phase);
  Block([this] { vm_.heap().breakpoints().AwaitReached(); });
}

void FakeThread::FinishCycle() {
  vm_.heap().breakpoints().RunTo({});
  BlockUntil([this] { return CountCycles(vm_) > cycles_before_; });
}

void FakeThread::RunCycle() {
  cycles_before_ = CountCycles(vm_);
  Collect(CollectionKind::kStartCycle);
  FinishCycle();
}

Object*& NewTable(FakeThread& thread, int32_t length) {
  Object*& table = thread.Root(thread.NewArray(length));
  for (int32_t i = 0; i < length; ++i) {
    Object* node = thread.NewNode(i);
    thread.Set(table, static_cast<size_t>(i), node);
  }
  return table;
}

}  // namespace gangway::gc
