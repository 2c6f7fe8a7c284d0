// The class library assumes a JIT, so its hot loops are written again here, as leaves.
//
// A leaf declines whenever the Java code would throw, and when the work is long. Since guest
// threads may race, it reads each field once and checks every index against the array that it
// read; the contents may then be garbage, but never where they lie.
//
// A loop that can be long is a template over `Ref`. With Object* it is the leaf. With Handle it
// is a native that replaces the Java code, and reaches a safepoint between its steps.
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

// So many elements take well under 100 microseconds.
inline constexpr int32_t kShortWork = 1 << 16;

template <typename Ref>
inline constexpr bool kIsLeaf = std::is_pointer_v<Ref>;

// Whether `array` has `count` elements from `offset` on, each of `width` of its own.
template <typename Ref>
bool Holds(Ref array, int64_t offset, int64_t count, int width = 1) {
  return array && (offset | count) >= 0 && (offset + count) * width <= array->length();
}

template <typename T, typename Ref>
T* At(const Ref& array, int64_t index) {
  return array->template elements<T>() + index;
}

// Calls `step(begin, end)` over [0, count) until it gives false. The result is false if a leaf
// must decline, which it then does before any step, or if the thread is terminated.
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

// The first index in [0, count) that `find(begin, end)` gives short of its end; else `count`.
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

inline Object* TryNewArray(JavaThread& thread, BasicType element, int32_t length) {
  return TryNewArray(thread, thread.universe().ArrayOfType(element), length);
}
inline Object* TryNewObject(JavaThread& thread, const Class& type) {
  return TryNewObject(thread, type.id, type.shape.size);
}

// A native has no Java code to leave a bad index to. The library checks its callers' arguments
// first, so only a race gets this far.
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

// Both entries of a template over `Ref`. Its further arguments go in parentheses.
#define GW_UNWRAP(...) __VA_OPT__(, ) __VA_ARGS__
#define GW_LONG_LOOP(function, arguments, ...)               \
  Leaf<function<Object * GW_UNWRAP arguments>>(__VA_ARGS__), \
      Native<CannotDecline<function<Handle GW_UNWRAP arguments>>::Call>(__VA_ARGS__)

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INTRINSICS_INTRINSIC_H_
