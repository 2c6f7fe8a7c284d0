// Finds a field or a method of a class by name and descriptor.
//
// A short array of members is searched from end to end. A long one is followed in memory by the
// members' positions, sorted by signature. Searching those takes logarithmic time even if a guest
// has made the hashes collide.
#ifndef GANGWAY_RUNTIME_OBJECT_MEMBER_INDEX_H_
#define GANGWAY_RUNTIME_OBJECT_MEMBER_INDEX_H_

#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <tuple>

#include "runtime/object/member.h"
#include "runtime/object/metaspace.h"

namespace gangway {

template <typename T>
class MemberIndex {
 public:
  explicit MemberIndex(std::span<T> members) : members_(members) {}

  // Members with room for their index, or null when the metaspace is full.
  static T* Allocate(Metaspace& space, Arena& arena, size_t count) {
    size_t index_bytes = count > kShortList ? count * sizeof(uint16_t) : 0;
    auto* members = static_cast<T*>(space.Allocate(arena, count * sizeof(T) + index_bytes));
    if (members != nullptr) std::uninitialized_default_construct_n(members, count);
    return members;
  }

  // Call it once every member has its name.
  void Sort() const {
    if (members_.size() <= kShortList) return;
    std::iota(positions().begin(), positions().end(), 0);
    std::ranges::sort(positions(), [&](uint16_t a, uint16_t b) {
      return IsBefore(members_[a], members_[b].signature_hash, members_[b].name(),
                      members_[b].descriptor());
    });
  }

  T* Find(uint32_t hash, std::string_view name, std::string_view descriptor) const {
    std::span<T> candidates = members_;
    if (members_.size() > kShortList) {
      auto first = std::ranges::partition_point(
          positions(), [&](uint16_t i) { return IsBefore(members_[i], hash, name, descriptor); });
      if (first == positions().end()) return nullptr;
      candidates = members_.subspan(*first, 1);
    }
    for (T& each : candidates) {
      if (each.signature_hash == hash && each.name() == name && each.descriptor() == descriptor)
        return &each;
    }
    return nullptr;
  }

 private:
  static constexpr size_t kShortList = 48;

  static bool IsBefore(const T& member, uint32_t hash, std::string_view name,
                       std::string_view descriptor) {
    if (member.signature_hash != hash) return member.signature_hash < hash;
    return std::tuple(member.name(), member.descriptor()) < std::tuple(name, descriptor);
  }

  std::span<uint16_t> positions() const {
    return {reinterpret_cast<uint16_t*>(members_.data() + members_.size()), members_.size()};
  }

  std::span<T> members_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_MEMBER_INDEX_H_
