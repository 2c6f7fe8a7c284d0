// What a StringBuilder or StringBuffer records about its text, which in 25 is more than in 17.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_STRING_BUILDERS_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_STRING_BUILDERS_H_

#include "runtime/jdk/bindings/access.h"

namespace gangway {

// Call it on removing or overwriting a character of a builder that holds UTF-16. In 25 the library
// otherwise takes it that a wide character is still there, and would make a String in UTF-16 that
// fits Latin-1. Such a String equals no other with its text. Reaches no safepoint.
inline void NoteBuilderMayFitLatin1(JavaThread& thread, Object* builder) {
  if (jdk::ReleaseOf(thread) == jdk::Release::k17) return;
  SetField(thread, builder, jdk::kAbstractBuilderMayFitLatin1, true);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_STRING_BUILDERS_H_
