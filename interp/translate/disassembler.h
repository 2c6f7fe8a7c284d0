#ifndef GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
#define GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_

#include <string>

#include "interp/translate/graph.h"
#include "runtime/thread/java_thread.h"

namespace gangway::interp {

// A method's bytecode beside its register code, as --disassemble shows it.
std::string Disassemble(const JavaThread& thread, const Graph& graph, int generation);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
