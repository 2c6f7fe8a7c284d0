// Tables that stand between the host's handles and what they name, so that no handle is an address.
//
// The low 24 bits of a handle give its entry's index. The bits above are a serial number, which
// changes whenever the entry is reused, so a stale handle no longer matches. Each table starts its
// serial numbers far from those of other tables, so it refuses their handles too.
#ifndef GANGWAY_RUNTIME_API_VALUES_HANDLE_TABLE_H_
#define GANGWAY_RUNTIME_API_VALUES_HANDLE_TABLE_H_

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "base/check.h"
#include "base/os/system_memory.h"

namespace gangway {

// Makes the handles of one table.
class HandleIds {
 public:
  static constexpr uint32_t kCapacity = (1U << 24) - 1;

  // A new handle for the entry at `index`. It is never 0.
  uint64_t Next(uint32_t index) {
    GW_ASSERT(index < kCapacity);
    return (serial_ += kCapacity + 1) | (index + 1);
  }
  // For the handle 0 this gives an index beyond any table.
  static uint32_t IndexOf(uint64_t id) { return (static_cast<uint32_t>(id) & kCapacity) - 1; }

 private:
  static uint64_t FirstSerial();

  uint64_t serial_ = FirstSerial();
};

// A table whose entries can be removed. It is not thread-safe. An entry that is reused still has
// its old value, which RootTable relies on.
template <typename T>
class HandleTable {
 public:
  bool is_full() const { return first_free_ == kNone && entries_.size() == HandleIds::kCapacity; }

  // Null when the table is full, or out of memory.
  T* Add(uint64_t& id) {
    if (first_free_ == kNone && !Grow()) [[unlikely]]
      return nullptr;
    Entry& entry = entries_[first_free_];
    id = entry.id = ids_.Next(first_free_);
    first_free_ = entry.next_free;
    return &entry.value;
  }

  T* Find(uint64_t id) {
    uint32_t index = HandleIds::IndexOf(id);
    return index < entries_.size() && entries_[index].id == id ? &entries_[index].value : nullptr;
  }

  // Ends the handle, and gives its value or null as Find does. The value is good until the next
  // Add.
  T* Remove(uint64_t id) {
    T* value = Find(id);
    if (value == nullptr) return nullptr;
    Entry& entry = entries_[HandleIds::IndexOf(id)];
    entry.id = 0;
    entry.next_free = std::exchange(first_free_, HandleIds::IndexOf(id));
    return value;
  }

  // A copy in which the present handles are valid too. Later ones are each table's own.
  HandleTable Inherit() const {
    HandleTable copy = *this;
    copy.ids_ = HandleIds();
    return copy;
  }

  std::vector<uint64_t> ids() const {
    std::vector<uint64_t> all;
    for (const Entry& entry : entries_) {
      if (entry.id != 0) all.push_back(entry.id);
    }
    return all;
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Entry {
    uint64_t id = 0;
    uint32_t next_free = kNone;
    T value = {};
  };

  [[gnu::noinline]] bool Grow() {
    if (is_full() || !TryReserve(entries_, std::bit_ceil(entries_.size() + 1))) return false;
    first_free_ = static_cast<uint32_t>(entries_.size());
    entries_.emplace_back();
    return true;
  }

  std::vector<Entry> entries_;
  uint32_t first_free_ = kNone;
  HandleIds ids_;
};

// A table whose entries last as long as it does. Find needs no lock, even while an entry is being
// added, but two threads must not add at once.
template <typename T>
class PermanentTable {
 public:
  // `inherited` is the handle that the entry at this index had in another table, if it is to keep
  // it.
  uint64_t Add(std::unique_ptr<T> value, uint64_t inherited = 0) {
    uint32_t index = size_.load(std::memory_order_relaxed);
    GW_ASSERT(inherited == 0 || HandleIds::IndexOf(inherited) == index);
    if ((index & (index - 1)) == 0) {
      // A reader may still be in the old array, so that is kept.
      std::vector<Entry> grown(index == 0 ? 1 : 2 * size_t{index});
      std::copy_n(entries_.load(), index, grown.data());
      entries_.store(arrays_.emplace_back(std::move(grown)).data());
    }
    Entry& entry = arrays_.back()[index];
    entry = {inherited != 0 ? inherited : ids_.Next(index),
             values_.emplace_back(std::move(value)).get()};
    size_.store(index + 1, std::memory_order_release);
    return entry.id;
  }

  T* Find(uint64_t id) const {
    uint32_t index = HandleIds::IndexOf(id);
    if (index >= size_.load(std::memory_order_acquire)) return nullptr;
    const Entry& entry = entries_.load(std::memory_order_acquire)[index];
    return entry.id == id ? entry.value : nullptr;
  }

  // Calls `visit(id, value)` in order of index. Nothing may be added meanwhile.
  template <typename Visitor>
  void ForEach(Visitor visit) const {
    for (uint32_t index = 0; index < size_; ++index)
      visit(entries_[index].id, *entries_[index].value);
  }

 private:
  struct Entry {
    uint64_t id;
    T* value;
  };

  std::atomic<uint32_t> size_{0};
  std::atomic<Entry*> entries_{nullptr};
  std::vector<std::vector<Entry>> arrays_;
  std::vector<std::unique_ptr<T>> values_;
  HandleIds ids_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VALUES_HANDLE_TABLE_H_
