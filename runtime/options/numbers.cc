#include "runtime/options/numbers.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "base/sizes.h"
#include "base/text.h"

namespace gangway {

Remedy ParseCount(std::string_view text, uint32_t least, uint32_t most, uint32_t& out) {
  uint32_t count = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, count);
  if (result.ec != std::errc() || result.ptr != end || count < least || count > most) {
    return Cat("give a whole number from ", least, " to ", most);
  }
  out = count;
  return {};
}

Remedy ParseSize(std::string_view text, size_t least, size_t most, size_t& out) {
  size_t count = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), count);
  std::string suffix(text.substr(result.ptr - text.data()));
  absl::AsciiStrToLower(&suffix);
  const size_t unit = suffix.empty() ? 0 : std::string_view(" kmgt").find(suffix, 1);
  if (result.ec == std::errc::invalid_argument || suffix.size() > 1 ||
      unit == std::string_view::npos) {
    return "give a whole number of bytes, or one that ends in k, m, g or t, such as 512m";
  }
  const size_t shift = 10 * unit;
  if (result.ec != std::errc() || count > most >> shift || count << shift < least) {
    return Cat("give a size from ", FormatSize(least), " to ", FormatSize(most));
  }
  out = count << shift;
  return {};
}

Remedy ParsePercentage(std::string_view text, double& out) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  const bool is_in_range = number >= 0 && number <= 100;
  if (result.ec != std::errc() || result.ptr != end || !is_in_range)
    return "give a number from 0 to 100, such as 75 or 12.5";
  out = number;
  return {};
}

std::string FormatSize(size_t bytes) {
  size_t unit = 0;
  for (; unit < 4 && bytes >= kKiB && bytes % kKiB == 0; ++unit) bytes /= kKiB;
  return unit == 0 ? std::to_string(bytes) : std::to_string(bytes) + "kmgt"[unit - 1];
}

}  // namespace gangway
