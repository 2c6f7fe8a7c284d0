// Ways to look inside a running VM. Each stops the world, and allocates nothing
// in the heap. Text is standard UTF-8.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_H_

#include <cstdio>
#include <string>
#include <string_view>

namespace gangway {

class JavaThread;

// In jstack's form.
std::string ThreadDump(JavaThread& self);

// These two collect first, and so show what is alive.

// In the form of jmap -histo.
std::string ClassHistogram(JavaThread& self);
// In HPROF, to a seekable file. False, with errno set, if writing failed.
[[nodiscard]] bool WriteHeapDump(JavaThread& self, std::FILE* file);

// A guest's name, in either kind of UTF-8, made safe for one line of a terminal.
std::string Printable(std::string_view name);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_H_
