// Metadata holds no address, only distances within the metaspace, so that a
// saved copy works wherever it is mapped. These types live in the metaspace only.
#ifndef GANGWAY_RUNTIME_OBJECT_REL_H_
#define GANGWAY_RUNTIME_OBJECT_REL_H_

#include <atomic>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>

namespace gangway {

// A pointer kept as its distance from itself. A store is a release and a load an acquire, so
// whoever reads the pointer also sees what it points to.
template <typename T>
class Rel {
 public:
  Rel() = default;
  Rel(const Rel&) = delete;
  Rel& operator=(const Rel& other) { return *this = other.get(); }  // NOLINT(*-self-assignment)
  Rel& operator=(T* target) {
    distance_.store(
        target == nullptr ? 0 : static_cast<int32_t>(reinterpret_cast<intptr_t>(target) - self()),
        std::memory_order_release);
    return *this;
  }

  T* get() const {
    int32_t distance = distance_.load(std::memory_order_acquire);
    return distance == 0 ? nullptr : reinterpret_cast<T*>(self() + distance);
  }
  operator T*() const { return get(); }  // NOLINT(google-explicit-constructor)
  // The pointer must not be null, which saves the test that get() makes.
  T* operator->() const {
    return reinterpret_cast<T*>(self() + distance_.load(std::memory_order_acquire));
  }
  T& operator*() const { return *operator->(); }
  template <std::integral Index>
  T& operator[](Index index) const {
    return operator->()[index];
  }

 private:
  intptr_t self() const { return reinterpret_cast<intptr_t>(this); }

  std::atomic<int32_t> distance_{0};
};

template <typename T>
class RelSpan {
 public:
  RelSpan& operator=(std::span<T> items) {
    data_ = items.data();
    size_ = static_cast<uint32_t>(items.size());
    return *this;
  }

  T* begin() const { return data_.operator->(); }
  T* end() const { return begin() + size_; }
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) const { return begin()[index]; }
  std::span<T> get() const { return {begin(), size_}; }

 private:
  Rel<T> data_;
  uint32_t size_ = 0;
};

// Modified UTF-8, usually inside the bytes of a class file.
class RelText {
 public:
  RelText& operator=(std::string_view text) {
    chars_ = std::span(text);
    return *this;
  }
  std::string_view get() const { return {chars_.begin(), chars_.size()}; }

 private:
  RelSpan<const char> chars_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_REL_H_
