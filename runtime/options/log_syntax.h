// Turns -Xlog, and the older options that stand for forms of it, into LogOutputs.
#ifndef GANGWAY_RUNTIME_OPTIONS_LOG_SYNTAX_H_
#define GANGWAY_RUNTIME_OPTIONS_LOG_SYNTAX_H_

#include <string_view>
#include <vector>

#include "runtime/options/numbers.h"
#include "runtime/options/options.h"

namespace gangway {

// Takes what follows "-Xlog:", which is SELECTORS:OUTPUT:DECORATORS:ROTATION or a start of that.
Remedy AddLog(std::string_view text, std::vector<LogOutput>& logs);

// Call it after the last option. Gives how much the collector must log for the outputs.
gc::LogLevel CompleteLogs(DiagnosticOptions& options);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_LOG_SYNTAX_H_
