// The memory and the budget of one compilation.
//
// Everything that the compiler makes comes from its zone, and is freed all at once. Any allocation
// and any call of Spend may end the compilation, by a jump back to Zone::Try. So no pass has to
// pass failure along, but none may keep an object with a destructor on the stack, unless it uses
// SetCleanUp.

#ifndef GANGWAY_JIT_IR_ZONE_H_
#define GANGWAY_JIT_IR_ZONE_H_

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "absl/functional/function_ref.h"
#include "base/check.h"

namespace gangway::jit {

// Why a compilation has made no code.
struct Refusal {
  const char* reason = nullptr;
  // The method is not to blame, so a later try may succeed.
  bool is_passing = false;
};

class Zone {
 public:
  // What a zone needs from the VM that it works for.
  class Host {
   public:
    // Null if the VM cannot spare the memory.
    virtual void* AllocateChunk(size_t bytes) = 0;
    virtual void FreeChunk(void* chunk) = 0;
    // It is asked about every 20 microseconds.
    virtual bool IsCancelled() = 0;

   protected:
    ~Host() = default;
  };

  // The largest compilations of `./dev bench compiler` take about a fifth of the memory.
  static constexpr size_t kMostBytes = size_t{24} << 20;
  static constexpr size_t kMostSteps = 60'000'000;

  explicit Zone(Host& host) : host_(host) {}
  Zone(const Zone&) = delete;
  Zone& operator=(const Zone&) = delete;
  ~Zone();

  // Runs `job`. The result has no reason unless the job has given up.
  Refusal Try(absl::FunctionRef<void()> job);
  [[noreturn]] void GiveUp(const char* reason, bool is_passing = false);

  // Has GiveUp call `clean_up(object)` before it jumps. There is room for one, and null removes it.
  void SetCleanUp(void (*clean_up)(void*), void* object) {
    GW_ASSERT((clean_up_ == nullptr) != (clean_up == nullptr));
    clean_up_ = clean_up;
    object_to_clean_up_ = object;
  }

  // Counts work against the budget of time. A step is a few nanoseconds.
  void Spend(size_t steps) {
    steps_ += steps;
    if (steps_ >= next_check_) [[unlikely]]
      CheckBudget();
  }

  // The memory is not cleared.
  void* Allocate(size_t bytes) {
    bytes = (bytes + 7) & ~size_t{7};
    if (static_cast<size_t>(end_ - top_) < bytes) [[unlikely]]
      return AllocateInNewChunk(bytes);
    return std::exchange(top_, top_ + bytes);
  }

  template <typename T, typename... Arguments>
  T* New(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (Allocate(sizeof(T))) T{std::forward<Arguments>(arguments)...};
  }

  template <typename T>
  std::span<T> NewArray(size_t count, T value = {}) {
    const std::span<T> items = NewUninitialized<T>(count);
    std::ranges::fill(items, value);
    return items;
  }

  template <typename T>
  std::span<std::remove_const_t<T>> Copy(std::span<T> items) {
    const auto copy = NewUninitialized<std::remove_const_t<T>>(items.size());
    std::ranges::copy(items, copy.begin());
    return copy;
  }

  template <typename T>
  std::span<T> NewUninitialized(size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {static_cast<T*>(Allocate(count * sizeof(T))), count};
  }

  size_t bytes() const { return bytes_; }
  size_t steps() const { return steps_; }

 private:
  struct Chunk {
    Chunk* previous;
  };

  void* AllocateInNewChunk(size_t bytes);
  void CheckBudget();

  Host& host_;
  Chunk* newest_ = nullptr;
  char* top_ = nullptr;
  char* end_ = nullptr;
  size_t bytes_ = 0;
  size_t steps_ = 0;
  size_t next_check_ = 0;
  Refusal refusal_;
  void (*clean_up_)(void*) = nullptr;
  void* object_to_clean_up_ = nullptr;
  std::jmp_buf start_{};
};

// A vector whose memory is a zone's. Copies share their items.
template <typename T>
class List {
 public:
  void Add(Zone& zone, T item) {
    if (size_ == capacity_) [[unlikely]]
      Grow(zone);
    items_[size_++] = item;
  }
  T TakeLast() { return items_[--size_]; }
  void RemoveAt(size_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    --size_;
  }
  // This one is quick, since it puts the last item in the gap.
  void RemoveUnordered(size_t index) { items_[index] = items_[--size_]; }
  template <typename Predicate>
  void RemoveIf(Predicate predicate) {
    size_ = static_cast<uint32_t>(std::remove_if(begin(), end(), predicate) - begin());
  }
  void Truncate(size_t size) { size_ = static_cast<uint32_t>(size); }

  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T* data() const { return items_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& back() const { return (*this)[size_ - 1]; }
  T& operator[](size_t index) const {
    GW_ASSERT(index < size_);
    return items_[index];
  }

 private:
  [[gnu::noinline]] void Grow(Zone& zone) {
    capacity_ = std::max(2 * capacity_, 4U);
    T* larger = zone.NewUninitialized<T>(capacity_).data();
    std::copy(begin(), end(), larger);
    items_ = larger;
  }

  T* items_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

// Calls `visit` with the number of each bit that is set, lowest first.
template <typename Visitor>
void ForEachBit(std::span<const uint64_t> words, Visitor visit) {
  for (size_t word = 0; word < words.size(); ++word) {
    for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
      visit(64 * word + std::countr_zero(bits));
  }
}

inline bool HasBit(std::span<const uint64_t> words, size_t bit) {
  return (words[bit / 64] >> bit % 64 & 1) != 0;
}
inline void SetBit(std::span<uint64_t> words, size_t bit) {
  words[bit / 64] |= uint64_t{1} << bit % 64;
}
inline void ClearBit(std::span<uint64_t> words, size_t bit) {
  words[bit / 64] &= ~(uint64_t{1} << bit % 64);
}

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_IR_ZONE_H_
