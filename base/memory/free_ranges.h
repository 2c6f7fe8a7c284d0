// A best-fit allocator of ranges of numbers, such as the pages of a mapping. It joins neighbouring
// free parts. It stores nothing in the parts themselves, so their memory can be given back to the
// system.
#ifndef GANGWAY_BASE_MEMORY_FREE_RANGES_H_
#define GANGWAY_BASE_MEMORY_FREE_RANGES_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace gangway {

// It is not thread-safe.
class FreeRanges {
 public:
  void Add(size_t start, size_t length) {
    if (const auto next = by_start_.find(start + length); next != by_start_.end()) {
      length += next->second;
      Erase(next->first, next->second);
    }
    if (auto before = by_start_.lower_bound(start);
        before != by_start_.begin() && (--before, before->first + before->second == start)) {
      start = before->first;
      length += before->second;
      Erase(before->first, before->second);
    }
    Insert(start, length);
  }

  // Takes the start of the shortest part that is long enough.
  std::optional<size_t> Take(size_t length) {
    const auto best = by_length_.lower_bound({length, 0});
    if (best == by_length_.end()) return std::nullopt;
    const auto [available, start] = *best;
    Erase(start, available);
    if (available > length) Insert(start + length, available - length);
    return start;
  }

 private:
  void Insert(size_t start, size_t length) {
    by_start_.emplace(start, length);
    by_length_.emplace(length, start);
  }
  void Erase(size_t start, size_t length) {
    by_start_.erase(start);
    by_length_.erase({length, start});
  }

  std::map<size_t, size_t> by_start_;
  std::set<std::pair<size_t, size_t>> by_length_;
};

}  // namespace gangway

#endif  // GANGWAY_BASE_MEMORY_FREE_RANGES_H_
