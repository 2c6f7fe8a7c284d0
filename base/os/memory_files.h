// Files that lie in memory and have no name. VMs share pages by mapping the same one.
#ifndef GANGWAY_BASE_OS_MEMORY_FILES_H_
#define GANGWAY_BASE_OS_MEMORY_FILES_H_

#include <cstddef>
#include <span>

namespace gangway {

// Gives its descriptor, or -1 and errno. The label shows in /proc/self/maps.
[[nodiscard]] int NewMemoryFile(const char* label);
// False, with errno, unless all is written.
[[nodiscard]] bool WriteAt(int descriptor, size_t offset, std::span<const std::byte> bytes);
// Gives back the pages that lie wholly in the range, whose contents are lost.
void DiscardFileRange(int descriptor, size_t offset, size_t bytes);

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_MEMORY_FILES_H_
