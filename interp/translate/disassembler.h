#ifndef GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
#define GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_

#include <string>

#include "interp/translate/graph.h"

namespace gangway::interp {

// A method's bytecode beside its register code, as --disassemble shows it.
std::string Disassemble(const Graph& graph, int generation);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_DISASSEMBLER_H_
