// Declares that a C++ function implements a method of the class library. The code that takes the
// arguments from the frame and returns the result is generated from the function's signature. There
// are two kinds of function.
//
// A native runs in a frame of its own, and may allocate, block, throw and call Java, so it takes
// its references as Handles. If the library's method has a Java body, the native replaces it.
//
//   Object* Intern(JavaThread&, Handle self)
//   Native<Intern>(jdk::kString, "intern", "()Ljava/lang/String;")
//
// A leaf runs without a frame and reaches no safepoint, so it takes raw references, and must be
// short because a pause waits for it. Its receiver is never null. It may "decline" by returning an
// empty std::optional or Done::kNo, and the call then goes to the method's native or bytecode.
//
//   std::optional<int32_t> IndexOf(JavaThread&, Object* bytes, int32_t wanted)
//   Leaf<IndexOf>("java/lang/StringLatin1", "indexOf", "([BI)I")
//
// Both take the receiver, if any, and then the method's parameters, of which they may leave out the
// last ones. Primitives are bool, int8_t, char16_t, int16_t, int32_t, int64_t, float or double. A
// function without a result makes the method return zero or null. The class is given by its
// constant if the binding table has a row for it, and otherwise by its name.
//
// The compiler holds each signature against its descriptor, and the build holds each entry against
// the library (runtime/jdk/bindings/check.h).
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NATIVE_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NATIVE_H_

#include <array>
#include <bit>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/object/handle.h"

namespace gangway {

// The result of a leaf that has no value to return, but may decline.
enum class Done : bool { kNo, kYes };

namespace glue {

template <typename T>
inline constexpr bool kIsOptional = requires(T value) { value.has_value(); };

template <typename T>
T Argument(Slot* slot) {
  if constexpr (std::is_same_v<T, Handle>) {
    return Handle(&slot->reference);
  } else {
    return slot->As<T>();
  }
}

// Calls the function with the values in `slots`, where a long or a double takes two.
template <auto Function, typename Result, typename... Args>
[[gnu::always_inline]] inline Result Apply(Result (* /*signature*/)(JavaThread&, Args...),
                                           JavaThread& thread, Slot* slots) {
  constexpr auto kStarts = [] {
    std::array<int, sizeof...(Args) + 1> starts{0, kSlotsOf<Args>...};
    for (size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
    return starts;
  }();
  return [&]<size_t... I>(std::index_sequence<I...>) {
    return Function(thread, Argument<Args>(slots + kStarts[I])...);
  }(std::index_sequence_for<Args...>());
}

template <auto Function>
Slot CallNative(JavaThread& thread, Slot* arguments, const void* /*data*/) {
  if constexpr (std::is_void_v<decltype(Apply<Function>(Function, thread, arguments))>) {
    Apply<Function>(Function, thread, arguments);
    return {};
  } else {
    return Slot::Of(Apply<Function>(Function, thread, arguments));
  }
}

template <auto Function>
[[gnu::always_inline]] inline LeafResult RunLeaf(JavaThread& thread, Slot* arguments) {
  using Result = decltype(Apply<Function>(Function, thread, arguments));
  if constexpr (std::is_same_v<Result, Done>) {
    return {{}, Apply<Function>(Function, thread, arguments) == Done::kYes};
  } else if constexpr (kIsOptional<Result>) {
    Result result = Apply<Function>(Function, thread, arguments);
    return {result ? Slot::Of(*result) : Slot{}, result.has_value()};
  } else {
    return {CallNative<Function>(thread, arguments, nullptr), true};
  }
}

// It is compiled in one piece because GCC passes a std::optional back from each call through
// memory, with a stall, which can make a leaf slower than the library's own code.
template <auto Function>
[[gnu::flatten]] LeafResult CallLeaf(JavaThread& thread, Slot* arguments) {
  const NoSafepointScope no_safepoint(thread);
  return RunLeaf<Function>(thread, arguments);
}

inline void DoNothing(JavaThread& /*thread*/) {}

// Whether the C++ type T can carry a value whose descriptor begins with `letter`. An integer may
// stand for any primitive type that is no wider and takes as many slots, so that one function can
// serve both char and int, or move the bits of a float.
template <typename T>
constexpr bool CanCarry(char letter) {
  constexpr std::string_view kByWidth[] = {"ZB", "ZBCS", "ZBCSIF", "JD"};
  if constexpr (kIsOptional<T>) {
    return CanCarry<typename T::value_type>(letter);
  } else if constexpr (std::is_same_v<T, Handle> || std::is_same_v<T, Object*>) {
    return letter == 'L' || letter == '[';
  } else if constexpr (std::is_same_v<T, bool>) {
    return letter == 'Z';
  } else if constexpr (std::is_floating_point_v<T>) {
    return letter == (sizeof(T) == 4 ? 'F' : 'D');
  } else if constexpr (std::is_integral_v<T>) {
    return kByWidth[std::countr_zero(sizeof(T))].find(letter) != std::string_view::npos;
  } else {
    return std::is_void_v<T> || std::is_same_v<T, Done> || std::is_same_v<T, Slot>;
  }
}

// Whether `Args` are the first few parameters of a method with this descriptor.
template <typename... Args>
constexpr bool ArePrefixOf(std::string_view descriptor, bool has_receiver) {
  constexpr std::array<bool (*)(char), sizeof...(Args)> kCanCarry{CanCarry<Args>...};
  size_t next = 0;
  const auto matches = [&](char letter) {
    return next == kCanCarry.size() || kCanCarry[next++](letter);
  };
  if (has_receiver && !matches('L')) return false;
  for (const std::string_view parameter : classfile::Parameters(descriptor)) {
    if (!matches(parameter[0])) return false;
  }
  return next == kCanCarry.size();
}

template <typename Result, typename... Args>
constexpr bool TakesRawReference(Result (* /*function*/)(JavaThread&, Args...)) {
  return (std::is_pointer_v<Args> || ...);
}

// Completes an entry from its function's signature. The tables are constants, so a check that fails
// here is an error at compile time.
template <typename Result, typename... Args>
constexpr NativeEntry Checked(Result (* /*function*/)(JavaThread&, Args...), NativeEntry entry,
                              jdk::Presence presence) {
  const std::string_view descriptor = entry.descriptor;
  entry.fits_static_method = ArePrefixOf<Args...>(descriptor, false);
  entry.fits_instance_method = ArePrefixOf<Args...>(descriptor, true);
  entry.presence = presence;
  const char result = descriptor[descriptor.find(')') + 1];
  GW_CHECK((entry.fits_static_method || entry.fits_instance_method) &&
           "the function's parameters fit the descriptor");
  GW_CHECK((result == 'V' || CanCarry<Result>(result)) && "the result fits the descriptor");
  return entry;
}

}  // namespace glue

// In these three, `descriptor` is a literal. An entry for a method that only some libraries have
// ends in its jdk::Presence, such as jdk::kOnlyIn25.
template <auto Function>
constexpr NativeEntry Native(std::string_view type, std::string_view name,
                             std::string_view descriptor, jdk::Presence presence = jdk::kAlways) {
  static_assert(!glue::TakesRawReference(Function), "a native can reach a safepoint: take Handles");
  return glue::Checked(
      Function, {type, name, descriptor.data(), glue::CallNative<Function>, nullptr}, presence);
}

template <auto Function>
constexpr NativeEntry Leaf(std::string_view type, std::string_view name,
                           std::string_view descriptor, jdk::Presence presence = jdk::kAlways) {
  return glue::Checked(Function, {type, name, descriptor.data(), nullptr, glue::CallLeaf<Function>},
                       presence);
}

// For a method whose whole answer here is nothing, false, zero or null. The library's
// registerNatives and initIDs need no entry.
constexpr NativeEntry NoOp(std::string_view type, std::string_view name,
                           std::string_view descriptor, jdk::Presence presence = jdk::kAlways) {
  return Native<glue::DoNothing>(type, name, descriptor, presence);
}

// The function for a method that always gives the same answer.
template <auto kValue>
auto Always(JavaThread& /*thread*/) {
  return kValue;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NATIVE_H_
