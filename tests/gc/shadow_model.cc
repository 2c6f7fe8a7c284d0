#include "tests/gc/shadow_model.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include "base/check.h"

namespace gangway::gc {
namespace {

constexpr int32_t kSharedSlots = 64;
constexpr size_t kRoots = 24;
constexpr size_t kWeakRoots = 16;
constexpr size_t kMaxLiveBytes = 3 * kMiB / 2;
constexpr int32_t kTableLength = 3000;

int32_t IdOrZero(Object* object) { return object == nullptr ? 0 : FakeThread::IdOf(object); }

class Graph {
 public:
  Graph(FakeVm& vm, RootId shared, uint64_t seed)
      : vm_(vm), thread_(vm), random_(seed), shared_(shared), scratch_(thread_.Root()) {
    for (size_t i = 0; i < kRoots; ++i) roots_.push_back(&thread_.Root());
    for (size_t i = 0; i < kWeakRoots; ++i)
      weak_.push_back({thread_.AddRoot(RootKind::kWeak, nullptr), 0});
    // Root 0 stays, so that some of the graph grows old.
    *roots_[0] = Enter(thread_.NewArray(kTableLength, NextId()), kTableLength);
  }

  void Step() {
    const size_t choice = Below(100);
    if (choice < 50) {
      scratch_ = NewObject();
      Link(scratch_);
    } else if (choice < 65) {
      Link(Pick());
    } else if (choice < 75) {
      Link(nullptr);
    } else if (choice < 82) {
      MoveIntoRoot();
    } else if (choice < 87) {
      CopyRange();
    } else if (choice < 90) {
      CloneObject();
    } else if (choice < 95) {
      UseWeakRoot();
    } else {
      Trade();
    }
    scratch_ = nullptr;
  }

  // Also cuts the graph back if it has grown large.
  void Compare() {
    size_t live_bytes = 0;
    std::vector<bool> seen(model_.size());
    std::vector<Object*> stack;
    for (Object** root : roots_) stack.push_back(*root);
    while (!stack.empty()) {
      Object* object = stack.back();
      stack.pop_back();
      if (object == nullptr || seen[Id(object)]) continue;
      seen[Id(object)] = true;
      live_bytes += vm_.heap().model().SizeOf(object);
      for (size_t i = 0; i < FieldsOf(object).size(); ++i) stack.push_back(Follow(object, i));
      if (object->shape_id() == vm_.bytes()) CheckBytes(object);
    }
    for (const auto& [slot, id] : weak_) {
      CheckHeap(!seen[id] || thread_.Peek(thread_.Slot(slot)) != nullptr,
                "a live weak root was cleared");
    }
    if (live_bytes < kMaxLiveBytes) return;
    for (size_t i = 1; i < kRoots; ++i) *roots_[i] = nullptr;
    for (size_t i = 0; i < kTableLength; ++i) thread_.Set(*roots_[0], i, nullptr);
    std::ranges::fill(FieldsOf(*roots_[0]), 0);
  }

 private:
  size_t Below(size_t bound) { return random_() % bound; }
  int32_t NextId() const { return static_cast<int32_t>(model_.size()); }
  static size_t Id(Object* object) { return static_cast<size_t>(IdOrZero(object)); }
  std::vector<int32_t>& FieldsOf(Object* object) { return model_.at(Id(object)); }

  Object* Enter(Object* object, size_t fields) {
    CheckHeap(object != nullptr, "the heap ran out");
    model_.emplace_back(fields);
    return object;
  }

  Object* Follow(Object* holder, size_t index) {
    Object* target = thread_.Get(holder, index);
    CheckHeap(IdOrZero(target) == FieldsOf(holder)[index], "a field differs from the model",
              holder);
    return target;
  }

  static void CheckBytes(Object* bytes) {
    const auto* data = bytes->elements<uint8_t>();
    CheckHeap(std::count(data, data + bytes->length(), static_cast<uint8_t>(Id(bytes))) ==
                  bytes->length(),
              "an array's bytes have changed", bytes);
  }

  size_t RandomSize() {
    const size_t choice = Below(2000);
    if (choice == 0) return vm_.heap().regions().region_bytes() / 2 + Below(40 * kKiB);
    return Below(choice < 20 ? 4000 : 200);
  }

  Object* NewObject() {
    const size_t choice = Below(10);
    if (choice < 6) return Enter(thread_.NewNode(NextId()), FakeVm::kNodeFields);
    if (choice < 8) {
      const size_t length = RandomSize() / vm_.field_size();
      return Enter(thread_.NewArray(static_cast<int32_t>(length), NextId()), length);
    }
    Object* bytes = Enter(thread_.NewBytes(RandomSize(), NextId()), 0);
    auto* data = bytes->elements<uint8_t>();
    CheckHeap(std::count(data, data + bytes->length(), 0) == bytes->length(),
              "new memory is not zero");
    std::memset(data, static_cast<uint8_t>(Id(bytes)), static_cast<size_t>(bytes->length()));
    return bytes;
  }

  // The end of a short random walk.
  Object* Pick() {
    Object* object = *roots_[Below(2) * Below(kRoots)];
    if (object == nullptr) object = *roots_[0];
    for (size_t hops = Below(5); hops > 0 && !FieldsOf(object).empty(); --hops) {
      Object* next = Follow(object, Below(FieldsOf(object).size()));
      if (next != nullptr) object = next;
    }
    return object;
  }

  Object* PickHolder() {
    Object* holder = Pick();
    return FieldsOf(holder).empty() ? *roots_[0] : holder;
  }

  void Link(Object* value) {
    Object* holder = PickHolder();
    const size_t index = Below(FieldsOf(holder).size());
    Object* before = Follow(holder, index);
    const size_t choice = Below(4);
    if (choice == 0) {
      CheckHeap(thread_.Exchange(holder, index, value) == before,
                "an exchange found something else");
    } else if (choice == 1) {
      CheckHeap(thread_.CompareAndExchange(holder, index, before, value) == before, "a CAS failed");
    } else {
      thread_.Set(holder, index, value);
    }
    FieldsOf(holder)[index] = IdOrZero(value);
  }

  // Hides an object from a marking that has scanned the roots already.
  void MoveIntoRoot() {
    Object* holder = PickHolder();
    const size_t index = Below(FieldsOf(holder).size());
    *roots_[1 + Below(kRoots - 1)] = Follow(holder, index);
    thread_.Set(holder, index, nullptr);
    FieldsOf(holder)[index] = 0;
  }

  void CopyRange() {
    Object* from = PickHolder();
    Object* to = PickHolder();
    const size_t from_index = Below(FieldsOf(from).size());
    const size_t to_index = Below(FieldsOf(to).size());
    const size_t count =
        std::min({Below(150), FieldsOf(from).size() - from_index, FieldsOf(to).size() - to_index});
    thread_.Copy(to, to_index, from, from_index, count);
    std::memmove(&FieldsOf(to)[to_index], &FieldsOf(from)[from_index], count * sizeof(int32_t));
  }

  void CloneObject() {
    scratch_ = PickHolder();
    const size_t length = FieldsOf(scratch_).size();
    if (scratch_ == *roots_[0] && Below(20) != 0) return;
    const int32_t id = NextId();
    Object* copy =
        Enter(scratch_->shape_id() == vm_.node() ? thread_.NewNode()
                                                 : thread_.NewArray(static_cast<int32_t>(length)),
              0);
    thread_.Clone(copy, scratch_);
    model_.back() = FieldsOf(scratch_);
    Link(FakeThread::WithId(copy, id));
  }

  void UseWeakRoot() {
    auto& [slot, id] = weak_[Below(kWeakRoots)];
    if (Object* revived = thread_.LoadWeak(thread_.Slot(slot))) {
      CheckHeap(Id(revived) == id, "a weak root refers to another object");
      Link(revived);
    }
    vm_.heap().roots().Remove(slot);
    Object* object = Pick();
    slot = thread_.AddRoot(RootKind::kWeak, object);
    id = Id(object);
  }

  // A traded node refers to one whose id is the negative of its own.
  void Trade() {
    const int32_t id = NextId();
    scratch_ = thread_.NewNode(-id);
    Object* offer = thread_.NewNode(id);
    thread_.Set(offer, 0, scratch_);
    Object* table = thread_.Load(thread_.Slot(shared_));
    Object* taken = thread_.Exchange(table, Below(kSharedSlots), offer);
    CheckHeap(taken == nullptr || IdOrZero(thread_.Get(taken, 0)) == -IdOrZero(taken),
              "a traded object is damaged", taken);
  }

  struct WeakRoot {
    RootId slot;
    size_t id;
  };

  FakeVm& vm_;
  FakeThread thread_;
  std::mt19937_64 random_;
  const RootId shared_;
  Object*& scratch_;
  std::vector<Object**> roots_;
  std::vector<WeakRoot> weak_;
  // By id, the ids that an object refers to. Zero is null.
  std::vector<std::vector<int32_t>> model_{1};
};

}  // namespace

void RunShadowModel(FakeVm& vm, int threads, int steps, uint64_t seed) {
  constexpr int kStepsPerComparison = 10000;
  RootId shared = 0;
  {
    FakeThread main(vm);
    shared = main.AddRoot(RootKind::kStrong, main.NewArray(kSharedSlots));
  }
  std::vector<std::jthread> running;
  running.reserve(static_cast<size_t>(threads));
  for (int i = 0; i < threads; ++i) {
    running.emplace_back([&, i] {
      Graph graph(vm, shared, seed * 1000 + static_cast<uint64_t>(i));
      for (int step = 1; step <= steps; ++step) {
        graph.Step();
        if (step % kStepsPerComparison == 0) graph.Compare();
      }
    });
  }
}

}  // namespace gangway::gc
