#include "runtime/classfile/modified_utf8.h"

#include <cstdint>
#include <cstring>

namespace gangway::classfile {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kIllFormed = 0xFFFFFFFF;
constexpr char32_t kFirstSupplementary = 0x10000;

bool IsHighSurrogate(char32_t c) { return c >= 0xD800 && c < 0xDC00; }
bool IsLowSurrogate(char32_t c) { return c >= 0xDC00 && c < 0xE000; }

int ShortestLength(char32_t c) {
  if (c < 0x80) return 1;
  if (c < 0x800) return 2;
  return c < kFirstSupplementary ? 3 : 4;
}

int ModifiedLength(char32_t c) { return c == 0 ? 2 : ShortestLength(c); }

void Append(std::string& out, char32_t c, int length) {
  static constexpr uint8_t kLeads[] = {0x00, 0xC0, 0xE0, 0xF0};
  int shift = 6 * (length - 1);
  out += static_cast<char>(kLeads[length - 1] | c >> shift);
  while (shift > 0) {
    shift -= 6;
    out += static_cast<char>(0x80 | (c >> shift & 0x3F));
  }
}

// Appends `count` continuation bytes to `c`, the first of which must lie in [low, high]. It stops
// before a byte that does not fit, which is how Unicode counts ill-formed sequences.
char32_t Continue(std::string_view& text, char32_t c, int count, uint8_t low = 0x80,
                  uint8_t high = 0xBF) {
  for (; count > 0; --count, low = 0x80, high = 0xBF) {
    if (text.empty()) return kIllFormed;
    const auto next = static_cast<uint8_t>(text[0]);
    if (next < low || next > high) return kIllFormed;
    c = c << 6 | (next & 0x3F);
    text.remove_prefix(1);
  }
  return c;
}

uint8_t TakeLead(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  text.remove_prefix(1);
  return lead;
}

char32_t TakeModified(std::string_view& text) {
  const uint8_t lead = TakeLead(text);
  if (lead < 0x80) return lead;
  if (lead < 0xC0 || lead >= 0xF0) return kIllFormed;
  return lead < 0xE0 ? Continue(text, lead & 0x1F, 1) : Continue(text, lead & 0x0F, 2);
}

char32_t TakeStandard(std::string_view& text) {
  const uint8_t lead = TakeLead(text);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return kIllFormed;
  if (lead < 0xE0) return Continue(text, lead & 0x1F, 1);
  if (lead < 0xF0) {
    return Continue(text, lead & 0x0F, 2, lead == 0xE0 ? 0xA0 : 0x80, lead == 0xED ? 0x9F : 0xBF);
  }
  return Continue(text, lead & 0x07, 3, lead == 0xF0 ? 0x90 : 0x80, lead == 0xF4 ? 0x8F : 0xBF);
}

template <char32_t (*kTake)(std::string_view&)>
std::u16string ToUtf16(std::string_view text) {
  std::u16string out;
  out.reserve(text.size());
  while (!text.empty()) {
    char32_t c = kTake(text);
    if (c == kIllFormed) c = kReplacement;
    if (c >= kFirstSupplementary) {
      out += static_cast<char16_t>(0xD800 + ((c - kFirstSupplementary) >> 10));
      c = 0xDC00 + (c & 0x3FF);
    }
    out += static_cast<char16_t>(c);
  }
  return out;
}

// Such text is the same in both kinds of UTF-8.
bool IsAsciiWithoutNul(std::string_view text) {
  return IsAscii(text) && text.find('\0') == std::string_view::npos;
}

}  // namespace

bool IsAscii(std::string_view text) {
  uint64_t bits = 0;
  for (; text.size() >= sizeof(bits); text.remove_prefix(sizeof(bits))) {
    uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof(word));
    bits |= word;
  }
  for (const char c : text) bits |= static_cast<uint8_t>(c);
  return (bits & 0x8080808080808080) == 0;
}

bool IsValidModifiedUtf8(std::string_view text, bool allow_overlong) {
  if (text.find('\0') != std::string_view::npos) return false;
  if (IsAscii(text)) return true;
  while (!text.empty()) {
    const size_t before = text.size();
    const char32_t c = TakeModified(text);
    if (c == kIllFormed) return false;
    if (!allow_overlong && static_cast<int>(before - text.size()) != ModifiedLength(c))
      return false;
  }
  return true;
}

std::u16string ModifiedUtf8ToUtf16(std::string_view text) { return ToUtf16<TakeModified>(text); }

std::u16string Utf8ToUtf16(std::string_view text) { return ToUtf16<TakeStandard>(text); }

std::string Utf16ToModifiedUtf8(std::u16string_view text) {
  std::string out;
  out.reserve(text.size());
  for (const char16_t c : text) Append(out, c, ModifiedLength(c));
  return out;
}

std::string Utf16ToUtf8(std::u16string_view text) {
  std::string out;
  out.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    char32_t c = text[i];
    if (IsHighSurrogate(c) && i + 1 < text.size() && IsLowSurrogate(text[i + 1])) {
      c = kFirstSupplementary + ((c & 0x3FF) << 10 | (text[++i] & 0x3FF));
    } else if (IsHighSurrogate(c) || IsLowSurrogate(c)) {
      c = kReplacement;
    }
    Append(out, c, ShortestLength(c));
  }
  return out;
}

std::string ModifiedUtf8ToUtf8(std::string_view text) {
  return IsAscii(text) ? std::string(text) : Utf16ToUtf8(ModifiedUtf8ToUtf16(text));
}

std::string Utf8ToModifiedUtf8(std::string_view text) {
  return IsAsciiWithoutNul(text) ? std::string(text) : Utf16ToModifiedUtf8(Utf8ToUtf16(text));
}

}  // namespace gangway::classfile
