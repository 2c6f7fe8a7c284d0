// Makes the names that a guest chooses safe to print.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_PRINTABLE_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_PRINTABLE_H_

#include <string>
#include <string_view>

namespace gangway {

// Takes standard or modified UTF-8, and gives standard. Quotes and control characters are escaped,
// so that a name can neither break a dump's lines nor command a terminal.
std::string Printable(std::string_view name);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_PRINTABLE_H_
