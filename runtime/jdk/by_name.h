#ifndef GANGWAY_RUNTIME_JDK_BY_NAME_H_
#define GANGWAY_RUNTIME_JDK_BY_NAME_H_

#include "runtime/jdk/bindings/access.h"

namespace gangway {

// A method that a class of the boot loader declares or inherits, with that class
// initialised.
Method* LibraryMethod(JavaThread& thread, std::string_view type, std::string_view name,
                      std::string_view descriptor);
// What a virtual call of this name would run on `receiver`, which is not null.
Method* VirtualMethod(JavaThread& thread, Handle receiver, std::string_view name,
                      std::string_view descriptor);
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
  return Construct(thread, LibraryMethod(thread, type, "<init>", descriptor), args...);
}

// The field with this name in a library class or its superclasses; it must exist.
// The search starts at the oldest, so that a guest's subclass cannot hide it.
const Field& LibraryField(const Class& type, std::string_view name);

template <typename T>
T GetField(JavaThread& thread, Object* object, std::string_view name) {
  return GetField<T>(thread, object, LibraryField(thread.ClassOf(object), name).offset);
}
template <typename T>
void SetField(JavaThread& thread, Object* object, std::string_view name,
              std::type_identity_t<T> value) {
  SetField<T>(thread, object, LibraryField(thread.ClassOf(object), name).offset, value);
}

template <typename T>
T GetStatic(JavaThread& thread, const Class& type, std::string_view name) {
  return GetField<T>(thread, MirrorOf(thread, type), LibraryField(type, name).offset);
}
template <typename T>
void SetStatic(JavaThread& thread, const Class& type, std::string_view name,
               std::type_identity_t<T> value) {
  SetField<T>(thread, MirrorOf(thread, type), LibraryField(type, name).offset, value);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BY_NAME_H_
