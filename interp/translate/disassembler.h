// Writes a method's bytecode beside its register code, for the option --disassemble.
#ifndef GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
#define GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_

#include <string>

#include "interp/translate/graph.h"
#include "runtime/thread/java_thread.h"

namespace gangway::interp {

std::string Disassemble(const JavaThread& thread, const Graph& graph, int revision);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
