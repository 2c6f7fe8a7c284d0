// What the intrinsics share. An intrinsic is a C++ function that stands in for a Java method of the
// class library. The library is written for a JIT, and its hot loops are slow in an interpreter, so
// they are written again in this folder. docs/java-support.md gives what each file gains, and the
// programs in tests/java/programs/library compare the results with HotSpot's.
//
// Most intrinsics are leaves (see runtime/jdk/natives/native.h), and keep three rules:
//
//   - A leaf declines whenever the Java code would throw, and leaves the exception to that code.
//   - It declines when the work is long, because a pause and a timeout must wait for it.
//   - Guest threads may race with it. So it reads each field once, and checks every index against
//     the array that it read. A race can then give a wrong result, but no access out of bounds.
//
// A loop that can be long is a template over `Ref`, the type of its references. With Object* it is
// the leaf. With Handle it is a native that replaces the Java code, and works in steps with a
// safepoint between them.
#ifndef GANGWAY_RUNTIME_JDK_INTRINSICS_INTRINSIC_H_
#define GANGWAY_RUNTIME_JDK_INTRINSICS_INTRINSIC_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "runtime/jdk/natives/native.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"

namespace gangway {

// The most elements that a leaf, or one step of a native, works on. That takes well under 100
// microseconds.
inline constexpr int32_t kShortWork = 1 << 16;

template <typename Ref>
inline constexpr bool kIsLeaf = std::is_pointer_v<Ref>;

// Whether `array` is not null and has `count` items from `offset` on. An item is `width` elements,
// as when a byte array holds UTF-16.
template <typename Ref>
bool Holds(Ref array, int64_t offset, int64_t count, int width = 1) {
  return array && (offset | count) >= 0 && (offset + count) * width <= array->length();
}

// The address of an element, which is good until the next safepoint.
template <typename T, typename Ref>
T* At(const Ref& array, int64_t index) {
  return array->template elements<T>() + index;
}

// Calls `step(begin, end)` for successive parts of [0, count), until it gives false. A step reaches
// no safepoint. The result is false if a leaf must decline, which it then does before any step, or
// if the thread is terminated.
template <typename Ref, typename Step>
bool InSteps(JavaThread& thread, int32_t count, Step step) {
  if constexpr (kIsLeaf<Ref>) {
    if (count > kShortWork) return false;
    step(0, count);
  } else {
    for (int32_t begin = 0, end; begin < count; begin = end) {
      if (!thread.Poll()) return false;
      end = begin + std::min(count - begin, kShortWork);
      const NoSafepointScope no_safepoint(thread);
      if (!step(begin, end)) break;
    }
  }
  return true;
}

// Searches [0, count) in steps. `find(begin, end)` gives the index of a match, or `end` if its part
// has none. The result is the first match, or else `count`; it is empty where InSteps gives false.
template <typename Ref, typename Find>
std::optional<int32_t> FindInSteps(JavaThread& thread, int32_t count, Find find) {
  int32_t found = count;
  bool done = InSteps<Ref>(thread, count, [&](int32_t begin, int32_t end) {
    found = static_cast<int32_t>(find(begin, end));
    return found == end;
  });
  return done ? std::optional(found) : std::nullopt;
}

inline Done DoneIf(bool condition) { return condition ? Done::kYes : Done::kNo; }
inline std::optional<Object*> UnlessNull(Object* object) {
  return object == nullptr ? std::nullopt : std::optional(object);
}

// These two allocate from the thread's TLAB without a safepoint, and give null if it has no room.
inline Object* TryNewArray(JavaThread& thread, BasicType element, int32_t length) {
  return TryNewArray(thread, thread.universe().ArrayOfType(element), length);
}
inline Object* TryNewObject(JavaThread& thread, const Class& type) {
  return TryNewObject(thread, type.id, type.shape.size);
}

// Makes a native from a function that may decline. A native has no Java code to fall back on, so
// declining becomes an ArrayIndexOutOfBoundsException. The library checks its callers' arguments
// first, so only a race gets that far.
template <auto Function>
struct CannotDecline;
template <typename Result, typename... Args, Result (*Function)(JavaThread&, Args...)>
struct CannotDecline<Function> {
  static auto Call(JavaThread& thread, Args... args) {
    Result result = Function(thread, args...);
    if (result == Result{} && !thread.has_exception())
      Throw(thread, kArrayIndexOutOfBoundsException);
    if constexpr (!std::is_same_v<Result, Done>)
      return result.value_or(typename Result::value_type{});
  }
};

// GW_LONG_LOOP gives both entries for a template over `Ref`: the leaf and the native. `arguments`
// are the template's further arguments, in parentheses.
#define GW_UNWRAP(...) __VA_OPT__(, ) __VA_ARGS__
#define GW_LONG_LOOP(function, arguments, ...)               \
  Leaf<function<Object * GW_UNWRAP arguments>>(__VA_ARGS__), \
      Native<CannotDecline<function<Handle GW_UNWRAP arguments>>::Call>(__VA_ARGS__)

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INTRINSICS_INTRINSIC_H_
