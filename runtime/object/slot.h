// The unit of frames and arguments.
#ifndef GANGWAY_RUNTIME_OBJECT_SLOT_H_
#define GANGWAY_RUNTIME_OBJECT_SLOT_H_

#include <bit>
#include <cstdint>
#include <type_traits>

#include "gc/object.h"

namespace gangway {

using gc::Object;

// One Java value, in a frame or on its way to or from one. As an argument, a
// long or double takes two slots and lies in the first. Slots are always written
// whole, so that a copy never has to wait for a narrower store.
union Slot {
  template <typename T>
  static Slot Of(T value) {
    if constexpr (std::is_convertible_v<T, Object*>) {
      return {.reference = value};
    } else if constexpr (sizeof(T) == 8) {
      return {.bits = std::bit_cast<uint64_t>(value)};
    } else if constexpr (std::is_same_v<T, float>) {
      return {.bits = std::bit_cast<uint32_t>(value)};
    } else {
      return {.bits = static_cast<uint32_t>(static_cast<int32_t>(value))};
    }
  }

  template <typename T>
  T As() const {
    if constexpr (std::is_same_v<T, Object*>) {
      return reference;
    } else if constexpr (sizeof(T) == 8) {
      return std::bit_cast<T>(bits);
    } else if constexpr (std::is_same_v<T, float>) {
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    } else {
      return static_cast<T>(static_cast<uint32_t>(bits));
    }
  }

  uint64_t bits;
  Object* reference;
};

// How many argument slots a value of this C++ type takes.
template <typename T>
inline constexpr int kSlotsOf = std::is_arithmetic_v<T> && sizeof(T) == 8 ? 2 : 1;

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_SLOT_H_
