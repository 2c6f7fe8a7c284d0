// How C++ uses the classes, fields and methods of the binding table (table.inc).
//
//   int32_t priority = GetField(thread, object, jdk::kThreadPriority);
//   Call(thread, jdk::kThreadGroupAdd, group, object);
#ifndef GANGWAY_RUNTIME_JDK_BINDINGS_ACCESS_H_
#define GANGWAY_RUNTIME_JDK_BINDINGS_ACCESS_H_

#include <type_traits>

#include "runtime/jdk/bindings/bindings.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"
#include "runtime/vm/calls.h"

namespace gangway {

// Classes. A guest cannot pass for the library by giving its own class the same name.

// These four reach no safepoint, and the first three need no class to be loaded.
inline bool Is(const Class& type, jdk::ClassBinding binding) {
  return type.IsLibraryClass(binding);
}
inline bool IsSubtypeOf(const Class& type, jdk::ClassBinding binding) {
  return type.HasLibrarySupertype(binding);
}
// False for null.
inline bool IsInstance(JavaThread& thread, const Object* object, jdk::ClassBinding binding) {
  return object != nullptr && IsSubtypeOf(thread.ClassOf(object), binding);
}
// Null if it is not loaded.
Class* FindLoadedClass(JavaThread& thread, jdk::ClassBinding binding);
// Each loads it if need be, and is null after an exception.
Class* RequireClass(JavaThread& thread, jdk::ClassBinding binding);
Class* RequireInitialized(JavaThread& thread, jdk::ClassBinding binding);

// Fields. Nothing here reaches a safepoint.

// Whether the library has a field that some libraries lack. Its class is loaded.
template <typename T>
bool HasField(JavaThread& thread, jdk::FieldBinding<T> field) {
  return jdk::WordOf(thread, field.id).load(std::memory_order_relaxed) != 0;
}

// The field's class is loaded.
template <typename T>
uint32_t OffsetOf(JavaThread& thread, jdk::FieldBinding<T> field) {
  GW_ASSERT(HasField(thread, field));
  return jdk::WordOf(thread, field.id).load(std::memory_order_relaxed);
}

// Whether `object` is an instance of the class that declares a member.
bool HasMember(JavaThread& thread, const Object* object, jdk::RowId member);

template <typename T>
T GetField(JavaThread& thread, Object* object, jdk::FieldBinding<T> field) {
  GW_ASSERT(HasMember(thread, object, field.id));
  return GetField<T>(thread, object, OffsetOf(thread, field));
}

template <typename T>
void SetField(JavaThread& thread, Object* object, jdk::FieldBinding<T> field,
              std::type_identity_t<T> value) {
  GW_ASSERT(HasMember(thread, object, field.id));
  SetField<T>(thread, object, OffsetOf(thread, field), value);
}

struct StaticPlace {
  Object* mirror;
  uint32_t offset;
};
// The field's class is loaded.
StaticPlace PlaceOfStatic(JavaThread& thread, jdk::RowId field);

template <typename T>
T GetStatic(JavaThread& thread, jdk::StaticFieldBinding<T> field) {
  const StaticPlace place = PlaceOfStatic(thread, field.id);
  return GetField<T>(thread, place.mirror, place.offset);
}

template <typename T>
void SetStatic(JavaThread& thread, jdk::StaticFieldBinding<T> field,
               std::type_identity_t<T> value) {
  const StaticPlace place = PlaceOfStatic(thread, field.id);
  SetField<T>(thread, place.mirror, place.offset, value);
}

// Methods. Arguments and results are as in runtime/vm/calls.h.

// These two reach no safepoint. The second is null if the method's class is not loaded.
bool Is(const Method& method, jdk::AnyMethodBinding binding);
Method* FindLoadedMethod(JavaThread& thread, jdk::AnyMethodBinding binding);
// Initialises its class. Null after an exception.
Method* RequireMethod(JavaThread& thread, jdk::AnyMethodBinding binding);
// What a virtual call would run on `receiver`, which is not null. Null after an exception.
Method* SelectMethod(JavaThread& thread, jdk::AnyMethodBinding binding, Handle receiver);

// The receiver, if any, is the first argument. A constructor runs on an object that exists already.
template <jdk::RowKind kKind, int kSlots, typename... Args>
Slot Call(JavaThread& thread, jdk::MethodBinding<kKind, kSlots> method, const Args&... args) {
  static_assert((0 + ... + kSlotsOf<Args>) == kSlots, "the arguments do not fit the descriptor");
  if constexpr (kKind == jdk::RowKind::kVirtualMethod) {
    const Handle receiver = [](Handle first, const auto&...) { return first; }(args...);
    return Call(thread, SelectMethod(thread, method, receiver), args...);
  } else {
    return Call(thread, RequireMethod(thread, method), args...);
  }
}

template <int kSlots, typename... Args>
Object* Construct(JavaThread& thread,
                  jdk::MethodBinding<jdk::RowKind::kConstructor, kSlots> constructor,
                  const Args&... args) {
  static_assert((1 + ... + kSlotsOf<Args>) == kSlots, "the arguments do not fit the descriptor");
  return Construct(thread, RequireMethod(thread, constructor), args...);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BINDINGS_ACCESS_H_
