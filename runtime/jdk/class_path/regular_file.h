// Opens and reads files of the class path for the VM's own use. The guest's permissions apply, so
// the VM reads nothing here that the guest could not.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_REGULAR_FILE_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_REGULAR_FILE_H_

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace gangway {

class JavaThread;

// The short cut leaves a larger file, entry or jar directory to the library, which reads it into
// the heap.
inline constexpr uint64_t kMostBufferedBytes = uint64_t{8} << 20;

// Gives a descriptor of the process, which the caller closes, or a negated errno. Anything but a
// regular file fails. A lack of permission is a failure too, and throws no SecurityException.
int64_t OpenRegularFile(JavaThread& thread, std::string_view path, struct stat& status);

// Calls `read` once, as a system call, with a buffer of `count` bytes. Empty if it does not fill
// the buffer, or if `count` exceeds kMostBufferedBytes.
std::optional<std::vector<uint8_t>> ReadExactly(JavaThread& thread, uint64_t count,
                                                absl::FunctionRef<int64_t(std::span<char>)> read);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_REGULAR_FILE_H_
