// Reading what the kernel says in /proc and /sys.
#ifndef GANGWAY_BASE_OS_SYSTEM_FILES_H_
#define GANGWAY_BASE_OS_SYSTEM_FILES_H_

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <string>
#include <string_view>

namespace gangway {

// Empty if the file cannot be read.
inline std::string ReadSystemFile(const std::string& path) {
  std::string text;
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return text;
  std::array<char, 1024> buffer;
  for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(fd, buffer.data(), buffer.size()))) > 0;)
    text.append(buffer.data(), count);
  close(fd);
  return text;
}

// Zero unless the text begins with a number of that type.
template <typename Number>
Number LeadingNumber(std::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_SYSTEM_FILES_H_
