// A segment's get and set, as leaves. The library does each through a VarHandle, which takes some
// twenty calls and is slow to make. A leaf declines whenever the Java code would throw.
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

#include "runtime/jdk/natives/foreign/segments.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"

namespace gangway {
namespace {

// Whether a position counts bytes or values.
enum class By : bool { kOffset, kIndex };

struct Place {
  char* address;
  bool may_fault;
  bool is_swapped;
};

// Empty wherever the library would throw.
std::optional<Place> Locate(JavaThread& thread, Object* segment, Object* layout, int64_t position,
                            By by, int64_t size) {
  // The parameter's type is an interface, for which the verifier lets any object pass.
  if (layout == nullptr ||
      thread.ClassOf(layout).super != FindLoadedClass(thread, jdk::kValueLayout))
    return std::nullopt;
  const int64_t alignment = GetField(thread, layout, jdk::kLayoutAlignment);
  int64_t offset = position;
  if (by == By::kIndex && (alignment > size || __builtin_mul_overflow(position, size, &offset)))
    return std::nullopt;
  if (offset < 0 || offset > GetField(thread, segment, jdk::kSegmentLength) - size ||
      !IsSessionUsable(thread, GetField(thread, segment, jdk::kSegmentSession))) {
    return std::nullopt;
  }
  const SegmentStart start = StartOf(thread, segment);
  // An array promises no more alignment than that of its elements.
  const int64_t most_alignment =
      start.array == nullptr ? 0 : int64_t{1} << thread.ClassOf(start.array).shape.element_shift;
  if ((((start.offset + offset) | most_alignment) & (alignment - 1)) != 0) return std::nullopt;
  const bool is_big =
      GetField(thread, layout, jdk::kValueLayoutOrder) == GetStatic(thread, jdk::kByteOrderBig);
  return Place{
      .address = UnsafeAddress(start.array, start.offset + offset),
      .may_fault = start.array == nullptr && files_are_mapped.load(std::memory_order_relaxed),
      .is_swapped = is_big != (std::endian::native == std::endian::big)};
}

// False after a fault.
template <typename T>
bool Move(const Place& place, void* to, const void* from) {
  auto move = [=] { std::memcpy(to, from, sizeof(T)); };
  if (place.may_fault) return TryMemoryAccess(move);
  move();
  return true;
}

template <typename T, By kBy>
std::optional<T> Get(JavaThread& thread, Object* segment, Object* layout, int64_t position) {
  const std::optional<Place> place = Locate(thread, segment, layout, position, kBy, sizeof(T));
  T value;
  if (!place || !Move<T>(*place, &value, place->address)) return std::nullopt;
  return place->is_swapped ? ReverseBytes(value) : value;
}

template <typename T, By kBy>
Done Set(JavaThread& thread, Object* segment, Object* layout, int64_t position, T value) {
  const std::optional<Place> place = Locate(thread, segment, layout, position, kBy, sizeof(T));
  if (!place || GetField(thread, segment, jdk::kSegmentIsReadOnly)) return Done::kNo;
  if (place->is_swapped) value = ReverseBytes(value);
  return Move<T>(*place, place->address, &value) ? Done::kYes : Done::kNo;
}

}  // namespace

#define GW_LEAF(Function, name, Type, rest)                                                \
  Leaf<Function>(jdk::kSegment, name, "(Ljava/lang/foreign/ValueLayout$Of" Type ";J" rest, \
                 jdk::kOnlyIn25)
#define GW_ACCESS(Type, T, D)                                   \
  GW_LEAF((Get<T, By::kOffset>), "get", Type, ")" D),           \
      GW_LEAF((Set<T, By::kOffset>), "set", Type, D ")V"),      \
      GW_LEAF((Get<T, By::kIndex>), "getAtIndex", Type, ")" D), \
      GW_LEAF((Set<T, By::kIndex>), "setAtIndex", Type, D ")V")

// Floating-point values are only moved here, so they are treated as integers of their size.
NativeTable SegmentAccessIntrinsics() {
  static constexpr NativeEntry kEntries[] = {
      GW_ACCESS("Byte", int8_t, "B"),    GW_ACCESS("Char", char16_t, "C"),
      GW_ACCESS("Short", int16_t, "S"),  GW_ACCESS("Int", int32_t, "I"),
      GW_ACCESS("Float", int32_t, "F"),  GW_ACCESS("Long", int64_t, "J"),
      GW_ACCESS("Double", int64_t, "D"),
  };
  return kEntries;
}

}  // namespace gangway
