// A method is first translated quickly, with every symbolic reference left to be
// linked as it runs, and with counters. When a counter runs out the method is
// translated again, linked, inlined and optimised from what the first code saw.
#ifndef GANGWAY_INTERP_TRANSLATE_TRANSLATOR_H_
#define GANGWAY_INTERP_TRANSLATE_TRANSLATOR_H_

#include <span>

#include "interp/isa/code.h"
#include "runtime/thread/java_thread.h"

namespace gangway::interp {

// The handlers for a VM's collector, indexed as superinstructions.h says.
// Defined in interp/exec.
std::span<const Handler> HandlersFor(gc::Collector collector);

// Translates the method if need be. It may reach a safepoint.
const Code* TranslateFirst(JavaThread& thread, Method& method);
inline const Code* CodeOf(JavaThread& thread, Method& method) {
  const Code* code = method.code;
  return code != nullptr ? code : TranslateFirst(thread, method);
}

// Gives the method better code than `old`, and makes `old` pass its frames on.
// Does nothing if it cannot, and reaches no safepoint.
void Retranslate(JavaThread& thread, const Code& old);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_TRANSLATOR_H_
