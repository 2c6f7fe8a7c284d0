// Builds the objects and arrays that natives return.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_RESULTS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_RESULTS_H_

#include <span>
#include <string>

#include "runtime/jdk/bindings/access.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"
#include "runtime/object/handle.h"

namespace gangway {

// Initialises the class and makes an instance, but runs no constructor. Null after an exception.
Object* NewLibraryObject(JavaThread& thread, jdk::ClassBinding type);

// Stores a `value` that the caller has just made. False, with nothing stored, if making it threw.
bool FillField(JavaThread& thread, Handle object, jdk::FieldBinding<Object*> field, Object* value);

// An array of `element` whose element i is `make(i)`, which may reach a safepoint. Null after an
// exception, which a null `element` also stands for.
template <typename Maker>
Object* NewArrayFrom(JavaThread& thread, Class* element, size_t length, Maker make) {
  if (element == nullptr) return nullptr;
  Local array(thread, NewArrayOf(thread, *element, static_cast<int32_t>(length)));
  for (size_t i = 0; array && i < length; ++i) {
    Object* value = make(i);
    if (thread.has_exception()) return nullptr;
    SetElement(thread, *array, i, value);
  }
  return *array;
}

inline Object* NewBytes(JavaThread& thread, std::string_view bytes) {
  return NewByteArray(thread, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
}

Object* NewStringArray(JavaThread& thread, std::span<const std::string> texts);
Object* NewClassArray(JavaThread& thread, std::span<Class* const> classes);

inline Object* MirrorOrNull(JavaThread& thread, const Class* type) {
  return type == nullptr ? nullptr : MirrorOf(thread, *type);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_RESULTS_H_
