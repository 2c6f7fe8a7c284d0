// A loader's table of classes or of packages.
#ifndef GANGWAY_RUNTIME_OBJECT_NAME_TABLE_H_
#define GANGWAY_RUNTIME_OBJECT_NAME_TABLE_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "base/text.h"
#include "runtime/object/metaspace.h"
#include "runtime/object/rel.h"

namespace gangway {

// A hash set in the metaspace, of items that have a name(). It uses open addressing, and is never
// more than half full. Callers hold Vm::metadata_mutex().
template <typename T>
class NameTable {
 public:
  T* Find(std::string_view name) const {
    if (entries_.empty()) return nullptr;
    uint32_t hash = HashText(name);
    for (uint32_t i = hash;; ++i) {
      const Entry& entry = entries_[i & (entries_.size() - 1)];
      T* item = entry.item;
      if (item == nullptr || (entry.hash == hash && item->name() == name)) return item;
    }
  }

  // Both are false when out of memory. An Add that follows ReserveOne cannot fail.
  [[nodiscard]] bool ReserveOne(Metaspace& space) {
    return 2 * (count_ + 1) <= entries_.size() || Grow(space);
  }
  [[nodiscard]] bool Add(Metaspace& space, T& item) {
    if (!ReserveOne(space)) return false;
    Place(entries_.get(), HashText(item.name()), &item);
    ++count_;
    return true;
  }

  template <typename Visitor>
  void ForEach(Visitor visit) const {
    for (const Entry& entry : entries_) {
      if (T* item = entry.item) visit(*item);
    }
  }

  void Free(Metaspace& space) {
    if (!entries_.empty()) space.FreeBlock(entries_.begin(), entries_.get().size_bytes());
  }

 private:
  struct Entry {
    uint32_t hash;
    Rel<T> item;
  };

  static void Place(std::span<Entry> entries, uint32_t hash, T* item) {
    size_t i = hash & (entries.size() - 1);
    while (entries[i].item != nullptr) i = (i + 1) & (entries.size() - 1);
    entries[i].hash = hash;
    entries[i].item = item;
  }

  bool Grow(Metaspace& space) {
    size_t capacity = entries_.empty() ? 16 : size_t{2} * entries_.size();
    auto* grown = static_cast<Entry*>(space.AllocateBlock(capacity * sizeof(Entry)));
    if (grown == nullptr) return false;
    for (const Entry& entry : entries_) {
      if (T* item = entry.item) Place({grown, capacity}, entry.hash, item);
    }
    Free(space);
    entries_ = std::span(grown, capacity);
    return true;
  }

  RelSpan<Entry> entries_;
  uint32_t count_ = 0;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_NAME_TABLE_H_
