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

#include <memory>
#include <optional>

#include "interp/isa/code.h"
#include "interp/isa/superinstructions.h"
#include "interp/translate/liveness.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/scratch.h"

namespace gangway::interp {

// Gives the method its first code, unless another thread does so first, and returns the method's
// code. It may reach a safepoint, and is null after throwing.
const Code* TranslateFirst(JavaThread& thread, Method& method, const HandlerTable& handlers);

// As TranslateFirst, but it reaches no safepoint, throws nothing, and so may fail for lack of
// memory.
const Code* TryTranslateFirst(JavaThread& thread, Method& method, const HandlerTable& handlers);

// The graph of a method's first translation, which is what the upper tier compiles.
struct Listing {
  explicit Listing(MemoryAccount& account) : scratch(account) {}

  Scratch scratch;
  Graph graph;
  std::optional<Liveness> liveness;
  std::vector<uint32_t> offsets;  // Where each node lies in the code.
};

// A first translation depends on nothing that changes, so this makes the same graph once more. It
// touches no object. Null for lack of memory.
std::unique_ptr<Listing> ListFirstTranslation(JavaThread& thread, Method& method);

// Gives the method better code than `old`, and patches `old` so that its frames move there. It does
// nothing if it cannot, and reaches no safepoint.
void Retranslate(JavaThread& thread, const Code& old, const HandlerTable& handlers);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_TRANSLATOR_H_
