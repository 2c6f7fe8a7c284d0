#include "runtime/jdk/class_path/regular_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/os/system_memory.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {

int64_t OpenRegularFile(JavaThread& thread, std::string_view path, struct stat& status) {
  return OpenWithPath(thread, {.text = path, .probe = true}, O_RDONLY, 0,
                      [&](int fd, const HostPath& /*path*/) {
                        if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) return fd;
                        close(fd);
                        errno = EINVAL;
                        return -1;
                      });
}

std::optional<std::vector<uint8_t>> ReadExactly(JavaThread& thread, uint64_t count,
                                                absl::FunctionRef<int64_t(std::span<char>)> read) {
  std::vector<uint8_t> bytes;
  if (count > kMostBufferedBytes || !TryReserve(bytes, count)) return {};
  bytes.resize(count);
  const int64_t result =
      SystemCall(thread, [&] { return read({reinterpret_cast<char*>(bytes.data()), count}); });
  if (std::cmp_not_equal(result, count)) return {};
  return bytes;
}

}  // namespace gangway
