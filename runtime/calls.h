// Calls from C++ into Java. Arguments are primitives, Handles or nullptr; handles
// are read last, after any loading and initialisation. A result that is a
// reference is raw, and after an exception every result is zero.
#ifndef GANGWAY_RUNTIME_CALLS_H_
#define GANGWAY_RUNTIME_CALLS_H_

#include <array>
#include <span>
#include <string_view>
#include <type_traits>

#include "runtime/object/handle.h"

namespace gangway {

// As Engine::Invoke.
Slot Invoke(JavaThread& thread, Method& method, std::span<const Slot> arguments);

// A method that a class of the boot loader declares or inherits, with that class
// initialised.
Method* LibraryMethod(JavaThread& thread, std::string_view type, std::string_view name,
                      std::string_view descriptor);
// What a virtual call of this name would run on `receiver`, which is not null.
Method* VirtualMethod(JavaThread& thread, Handle receiver, std::string_view name,
                      std::string_view descriptor);
Object* NewObject(JavaThread& thread, const Class& type);

// Calls exactly `method`; null stands for a look-up that threw.
template <typename... Args>
Slot Call(JavaThread& thread, Method* method, const Args&... args) {
  if (method == nullptr) return {};
  std::array<Slot, (0 + ... + kSlotsOf<Args>)> slots{};
  [[maybe_unused]] size_t next = 0;
  [[maybe_unused]] auto add = [&]<typename T>(const T& argument) {
    static_assert(!std::is_pointer_v<T>, "a raw reference may be stale: pass a Handle");
    if constexpr (std::is_base_of_v<Handle, T>) {
      slots[next] = Slot::Of(*argument);
    } else {
      slots[next] = Slot::Of(argument);
    }
    next += kSlotsOf<T>;
  };
  (add(args), ...);
  return Invoke(thread, *method, slots);
}

template <typename... Args>
Slot CallStatic(JavaThread& thread, std::string_view type, std::string_view name,
                std::string_view descriptor, const Args&... args) {
  return Call(thread, LibraryMethod(thread, type, name, descriptor), args...);
}

template <typename... Args>
Slot CallVirtual(JavaThread& thread, Handle receiver, std::string_view name,
                 std::string_view descriptor, const Args&... args) {
  return Call(thread, VirtualMethod(thread, receiver, name, descriptor), receiver, args...);
}

template <typename... Args>
Object* Construct(JavaThread& thread, std::string_view type, std::string_view descriptor,
                  const Args&... args) {
  Method* constructor = LibraryMethod(thread, type, "<init>", descriptor);
  if (constructor == nullptr) return nullptr;
  Local object(thread, NewObject(thread, *constructor->holder));
  if (object) Call(thread, constructor, object, args...);
  return thread.has_exception() ? nullptr : *object;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_CALLS_H_
