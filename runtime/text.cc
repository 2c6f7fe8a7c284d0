#include "runtime/text.h"

#include <cstring>

namespace gangway {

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
