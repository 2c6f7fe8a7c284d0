// The hash that String.hashCode and Arrays.hashCode share: for each element, the hash so far times
// 31, plus the element.
#ifndef GANGWAY_RUNTIME_JDK_INTRINSICS_HASHING_H_
#define GANGWAY_RUNTIME_JDK_INTRINSICS_HASHING_H_

#include <cstdint>
#include <optional>

#include "runtime/jdk/intrinsics/intrinsic.h"

namespace gangway {

template <typename T>
int32_t ExtendHash(int32_t start, const T* elements, int32_t count) {
  auto next = [&](int32_t i) {
    auto bits = static_cast<uint64_t>(elements[i]);
    return static_cast<uint32_t>(sizeof(T) == 8 ? bits ^ bits >> 32 : bits);
  };
  auto hash = static_cast<uint32_t>(start);
  int32_t i = 0;
  // Four at a time, so that each multiplication need not wait for the last.
  for (; i + 4 <= count; i += 4) {
    hash = hash * (31 * 31 * 31 * 31) + next(i) * (31 * 31 * 31) + next(i + 1) * (31 * 31) +
           next(i + 2) * 31 + next(i + 3);
  }
  for (; i < count; ++i) hash = hash * 31 + next(i);
  return static_cast<int32_t>(hash);
}

template <typename T, typename Ref>
std::optional<int32_t> HashInSteps(JavaThread& thread, int32_t hash, Ref array, int32_t count) {
  bool done = InSteps<Ref>(thread, count, [&](int32_t begin, int32_t end) {
    hash = ExtendHash(hash, At<T>(array, begin), end - begin);
    return true;
  });
  return done ? std::optional(hash) : std::nullopt;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INTRINSICS_HASHING_H_
