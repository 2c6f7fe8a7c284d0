// Translates a method's bytecode into register code.
//
// The first translation is quick. It leaves every symbolic reference to be linked as it runs, and
// puts counters at the method's start and at the heads of its loops. When a counter runs out the
// method is translated again, with its references linked, and with calls inlined according to what
// the earlier code has seen.
//
// The stages are: MethodBuilder makes a Graph, Optimize improves it (but not the first time),
// Liveness finds the reference maps, and Encode lays it out. The caller supplies the handlers,
// since this folder does not know how instructions are executed.
#ifndef GANGWAY_INTERP_TRANSLATE_TRANSLATOR_H_
#define GANGWAY_INTERP_TRANSLATE_TRANSLATOR_H_

#include "interp/isa/code.h"
#include "interp/isa/superinstructions.h"
#include "runtime/thread/java_thread.h"

namespace gangway::interp {

// Gives the method its first code, unless another thread does so first, and returns the method's
// code. It may reach a safepoint, and is null after throwing.
const Code* TranslateFirst(JavaThread& thread, Method& method, const HandlerTable& handlers);

// Gives the method better code than `old`, and patches `old` so that its frames move there. It does
// nothing if it cannot, and reaches no safepoint.
void Retranslate(JavaThread& thread, const Code& old, const HandlerTable& handlers);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_TRANSLATOR_H_
