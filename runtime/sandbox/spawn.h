// Starts a program as a child of the process. This is only the mechanism: subprocesses.h decides
// whether a guest may, and owns the child.
#ifndef GANGWAY_RUNTIME_SANDBOX_SPAWN_H_
#define GANGWAY_RUNTIME_SANDBOX_SPAWN_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gangway {

struct Program {
  // The first names the program. If that has no slash, it is looked for on this process's PATH.
  std::vector<std::string> words;
  std::vector<std::string> environment;  // Each is NAME=VALUE.
  std::string directory;                 // Absolute. A relative name of a program starts there.
  // The host's descriptors that become the child's 0, 1 and 2. None may be below 3, where setting
  // up one stream could overwrite the source of another.
  std::array<int, 3> streams;
};

// Gives the child's id or a negated errno. The child inherits no other descriptor, and no blocked
// signal. The caller waits only until the program has been loaded.
int64_t Spawn(const Program& program);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_SPAWN_H_
