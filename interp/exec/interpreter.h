// Makes the interpreter, which the runtime knows only as an Engine.
#ifndef GANGWAY_INTERP_EXEC_INTERPRETER_H_
#define GANGWAY_INTERP_EXEC_INTERPRETER_H_

#include <memory>

#include "runtime/vm/engine.h"

namespace gangway {

std::unique_ptr<Engine> CreateInterpreter(Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_INTERP_EXEC_INTERPRETER_H_
