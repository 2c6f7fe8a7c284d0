// Regular files that the guest may read, opened for the VM's own use.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_PLAIN_FILE_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_PLAIN_FILE_H_

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace gangway {

class JavaThread;

// The most that is worth holding outside the heap.
inline constexpr uint64_t kMostPlainBytes = uint64_t{8} << 20;

// Gives a descriptor of the host, or a negated errno. Throws no SecurityException.
int64_t OpenPlainFile(JavaThread& thread, std::string_view path, struct stat& status);

// Empty unless `read`, a system call, gives all the bytes, and they are at most kMostPlainBytes.
std::optional<std::vector<uint8_t>> ReadExactly(JavaThread& thread, uint64_t count,
                                                absl::FunctionRef<int64_t(std::span<char>)> read);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_PLAIN_FILE_H_
