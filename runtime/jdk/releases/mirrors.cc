#include "runtime/jdk/releases/mirrors.h"

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/reflect/class.h"

namespace gangway {

void CompleteMirror(JavaThread& thread, Class& type, Object* mirror) {
  if (jdk::ReleaseOf(thread) == jdk::Release::k17) return;
  SetField(thread, mirror, jdk::kClassModifiers, static_cast<char16_t>(ModifiersOf(type)));
  SetField(thread, mirror, jdk::kClassIsPrimitive, type.is_primitive());
}

uint32_t OffsetOfSigners(JavaThread& thread) {
  return OffsetOf(thread, jdk::ReleaseOf(thread) == jdk::Release::k17 ? jdk::kClassSigners
                                                                      : jdk::kClassOwnSigners);
}

}  // namespace gangway
