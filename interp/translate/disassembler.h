// Writes a method's bytecode beside its register code, for the option --disassemble.
#ifndef GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
#define GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_

#include <string>

#include "interp/translate/graph.h"
#include "runtime/options/options.h"
#include "runtime/thread/java_thread.h"

namespace gangway::interp {

// Whether `pattern` is the name of the method's class, or that and the method's, with dots.
bool IsNamedBy(const Method& method, std::string_view pattern);

// Whether the options ask for this method.
bool IsDisassembled(const Options& options, const Method& method);

std::string Disassemble(const JavaThread& thread, const Graph& graph, int revision);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
