// Writes a graph as text, for -XX:PrintGraph.

#ifndef GANGWAY_JIT_IR_PRINTER_H_
#define GANGWAY_JIT_IR_PRINTER_H_

#include <string>

#include "jit/ir/graph.h"

namespace gangway::jit {

std::string Print(const Graph& graph);
// "pkg.Type.method"
std::string ShortName(const Method& method);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_IR_PRINTER_H_
