// Joining, formatting and hashing strings.
#ifndef GANGWAY_BASE_TEXT_H_
#define GANGWAY_BASE_TEXT_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace gangway {

// absl::StrCat for std::string_view, which not every build of Abseil accepts.
template <typename... Parts>
std::string Cat(const Parts&... parts) {
  std::string text;
  auto append = [&text]<typename Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

// Removes the text up to the first `separator`, and the separator, and returns that text.
inline std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

// Formats as printf does. absl::StrFormat would allocate with the host's operator new.
[[gnu::format(printf, 1, 2)]] std::string Format(const char* format, ...);

// The hash is the same in every process, since hash tables are saved in the boot snapshot.
uint32_t HashText(std::string_view text, uint32_t seed = 0);

}  // namespace gangway

#endif  // GANGWAY_BASE_TEXT_H_
