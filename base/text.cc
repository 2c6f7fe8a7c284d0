#include "base/text.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace gangway {

std::string Format(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text(static_cast<size_t>(std::vsnprintf(nullptr, 0, format, arguments)), '\0');
  va_end(arguments);
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  va_end(arguments);
  return text;
}

uint32_t HashText(std::string_view text, uint32_t seed) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  uint64_t hash = seed + text.size();
  auto mix = [&hash](uint64_t word) {
    hash = (hash ^ word) * kMultiplier;
    hash ^= hash >> 32;
  };
  uint64_t word = 0;
  for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    mix(word);
  }
  word = 0;
  for (char c : text) word = word << 8 | static_cast<uint8_t>(c);
  mix(word);
  return static_cast<uint32_t>(hash);
}

}  // namespace gangway
