// What a compiler may assume of the class library: which methods are one operation of the machine,
// which leave the heap alone, and which fields keep their values. Nothing here touches an object.

#ifndef GANGWAY_RUNTIME_JDK_INTRINSICS_OPERATIONS_H_
#define GANGWAY_RUNTIME_JDK_INTRINSICS_OPERATIONS_H_

#include <cstdint>
#include <optional>

#include "runtime/object/member.h"

namespace gangway {

// The method's own descriptor gives the types.
enum class LibraryOperation : uint8_t {
  kNone,
  // Its leaf is for the interpreter's sake. Compiled in line, its bytecode is faster than a call.
  kOwnBytecode,
  kAbsolute,
  kFloor,
  kCeiling,
  kNearest,
  kAddExact,
  kSubtractExact,
  kMultiplyExact,
  kMultiplyHigh,
  kBitCount,
  kLeadingZeros,
  kTrailingZeros,
  kReverseBytes,
  kRotateLeft,
  kGetClass,
  kCurrentThread,
  // A leaf of Character that takes one character. For ASCII it never declines, and gives a boolean,
  // or else the character with or without its case flipped.
  kAsciiTest,
  kAsciiCase,
  kBuilderCharAt,
  kBuilderAppendChar,
  kStringLength,
  kStringCharAt,
  kStringHashCode,
  kStringEquals,
};

LibraryOperation OperationOf(const Method& method);

// A leaf of Unsafe. After the receiver, it takes a base object, an offset, and then any values.
struct UnsafeAccess {
  enum Action : uint8_t { kGet, kPut, kPutVolatile, kCompareAndSet, kGetAndAdd };

  Action action;
  BasicType type;
  // It is of the checked sun.misc.Unsafe, whose base and offset may be anything. Such an access is
  // a plain load or store of a number or a character.
  bool needs_check = false;
};

std::optional<UnsafeAccess> UnsafeAccessOf(const Method& method);

// Whether the method writes no object that existed before the call, but for a cached hash code.
bool LeavesHeapAlone(const Method& method);

// Whether an instance field is set by its constructor alone, even in the face of reflection.
bool IsStable(const Field& field);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INTRINSICS_OPERATIONS_H_
