// Calls from C++ into Java. To find a method of the library, see runtime/jdk/bindings/access.h.
//
// Arguments are primitives, Handles or nullptr. Handles are read last, after any loading and
// initialisation. A result that is a reference is raw, and after an exception every result is zero.
#ifndef GANGWAY_RUNTIME_VM_CALLS_H_
#define GANGWAY_RUNTIME_VM_CALLS_H_

#include <array>
#include <span>
#include <string_view>
#include <type_traits>

#include "runtime/object/allocation.h"
#include "runtime/object/handle.h"

namespace gangway {

// As Engine::Invoke.
Slot Invoke(JavaThread& thread, Method& method, std::span<const Slot> arguments);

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

// Makes an object with `constructor`, whose class is initialised; null stands for a look-up that
// threw.
template <typename... Args>
Object* Construct(JavaThread& thread, Method* constructor, const Args&... args) {
  if (constructor == nullptr) return nullptr;
  Local object(thread, NewObject(thread, *constructor->holder));
  if (object) Call(thread, constructor, object, args...);
  return thread.has_exception() ? nullptr : *object;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_CALLS_H_
