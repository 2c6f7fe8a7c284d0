#include "runtime/jdk/natives/results.h"

#include "runtime/object/strings.h"

namespace gangway {

Object* NewLibraryObject(JavaThread& thread, jdk::ClassBinding type) {
  Class* found = RequireInitialized(thread, type);
  return found != nullptr ? NewObject(thread, *found) : nullptr;
}

bool FillField(JavaThread& thread, Handle object, jdk::FieldBinding<Object*> field, Object* value) {
  if (thread.has_exception()) return false;
  SetField(thread, *object, field, value);
  return true;
}

Object* NewStringArray(JavaThread& thread, std::span<const std::string> texts) {
  return NewArrayFrom(thread, thread.universe().string_class, texts.size(),
                      [&](size_t i) { return NewString(thread, texts[i]); });
}

Object* NewClassArray(JavaThread& thread, std::span<Class* const> classes) {
  return NewArrayFrom(thread, thread.universe().class_class, classes.size(),
                      [&](size_t i) { return MirrorOf(thread, *classes[i]); });
}

}  // namespace gangway
