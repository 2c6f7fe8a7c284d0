// Generates the glue between a frame and a C++ function from its signature.
//
// A native runs in a frame of its own, and may allocate, block, throw and call
// Java. It also replaces a library method that has a Java body.
//   Object* Intern(JavaThread&, Handle self)
//   Native<Intern>("java/lang/String", "intern", "()Ljava/lang/String;")
//
// A leaf runs without a frame and reaches no safepoint, so it takes raw
// references (the receiver is not null) and stays short. By returning an empty
// std::optional, or Done::kNo, it leaves the call to the native or the bytecode.
//   std::optional<int32_t> IndexOf(JavaThread&, Object* bytes, int32_t from)
//   Leaf<IndexOf>("java/lang/StringLatin1", "indexOf", "([BI)I")
//
// Both take the receiver, if any, and then a prefix of the method's parameters,
// as bool, int8_t, char16_t, int16_t, int32_t, int64_t, float or double.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NATIVE_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NATIVE_H_

#include <array>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "runtime/jdk/natives/registry.h"
#include "runtime/object/handle.h"

namespace gangway {

// The result of a leaf for a void method, if it may decline.
enum class Done : bool { kNo, kYes };

namespace glue {

template <typename T>
T Argument(Slot* slot) {
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle(&slot->reference);
  } else {
    return slot->As<T>();
  }
}

template <typename Result, typename... Args>
[[gnu::always_inline]] inline Result Apply(Result (*function)(JavaThread&, Args...),
                                           JavaThread& thread, Slot* slots) {
  constexpr auto kStarts = [] {
    std::array<int, sizeof...(Args) + 1> starts{0, kSlotsOf<Args>...};
    for (size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
    return starts;
  }();
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return function(thread, Argument<Args>(slots + kStarts[I])...);
  }(std::index_sequence_for<Args...>());
}

template <auto Function>
Slot CallNative(JavaThread& thread, Slot* arguments, const void* /*data*/) {
  if constexpr (std::is_void_v<decltype(Apply(Function, thread, arguments))>) {
    Apply(Function, thread, arguments);
    return {};
  } else {
    return Slot::Of(Apply(Function, thread, arguments));
  }
}

template <auto Function>
LeafResult CallLeaf(JavaThread& thread, Slot* arguments) {
  const NoSafepointScope no_safepoint(thread);
  using Result = decltype(Apply(Function, thread, arguments));
  if constexpr (std::is_same_v<Result, Done>) {
    return {{}, Apply(Function, thread, arguments) == Done::kYes};
  } else if constexpr (requires(Result result) { result.has_value(); }) {
    Result result = Apply(Function, thread, arguments);
    return {result ? Slot::Of(*result) : Slot{}, result.has_value()};
  } else {
    return {CallNative<Function>(thread, arguments, nullptr), true};
  }
}

inline void DoNothing(JavaThread& /*thread*/) {}

}  // namespace glue

template <auto Function>
constexpr NativeEntry Native(std::string_view type, std::string_view name,
                             std::string_view descriptor) {
  return {type, name, descriptor, glue::CallNative<Function>, nullptr};
}

template <auto Function>
constexpr NativeEntry Leaf(std::string_view type, std::string_view name,
                           std::string_view descriptor) {
  return {type, name, descriptor, nullptr, glue::CallLeaf<Function>};
}

// For a method whose whole answer here is nothing, false, zero or null. The
// library's registerNatives and initIDs need no entry.
constexpr NativeEntry NoOp(std::string_view type, std::string_view name,
                           std::string_view descriptor) {
  return Native<glue::DoNothing>(type, name, descriptor);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NATIVE_H_
