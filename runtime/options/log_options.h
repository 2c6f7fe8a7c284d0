// What -Xlog asks for. As in HotSpot, each line of a log has a set of tags, such as "gc,phases",
// and each output has selectors that say which sets it takes. All of Gangway's lines have the level
// "info".
#ifndef GANGWAY_RUNTIME_OPTIONS_LOG_OPTIONS_H_
#define GANGWAY_RUNTIME_OPTIONS_LOG_OPTIONS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gangway {

struct LogSelector {
  std::vector<std::string> tags;
  // It ended in *, and so also matches a line that has further tags.
  bool allows_more_tags = false;
  // False for the levels "warning", "error" and "off", which take none of Gangway's lines.
  bool is_on = true;
};

struct LogOutput {
  enum class Kind : uint8_t { kStdout, kStderr, kFile };

  // `tags` are separated by commas. The last selector that matches decides.
  bool Takes(std::string_view tags) const;

  Kind kind = Kind::kStdout;
  // It may hold %p and %t.
  std::string path;
  std::vector<LogSelector> selectors;
  // How many earlier files are kept. With none, the file is never rotated.
  uint32_t file_count = 5;
  // The size at which the file is rotated; zero for never.
  size_t file_bytes = size_t{20} << 20;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_LOG_OPTIONS_H_
