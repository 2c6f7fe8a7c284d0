// Intrinsics for the tests and conversions of java.lang.Character, which decline beyond ASCII. The
// library answers each through a virtual call and a table.
#include "runtime/jdk/intrinsics/intrinsic.h"

namespace gangway {
namespace {

bool IsDigit(int c) { return c >= '0' && c <= '9'; }
bool IsUpper(int c) { return c >= 'A' && c <= 'Z'; }
bool IsLower(int c) { return c >= 'a' && c <= 'z'; }
bool IsLetter(int c) { return IsLower(c | 0x20); }
bool IsLetterOrDigit(int c) { return IsLetter(c) || IsDigit(c); }
bool IsWhitespace(int c) { return (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= ' '); }
bool IsIdentifierStart(int c) { return IsLetter(c) || c == '_' || c == '$'; }
bool IsIgnorable(int c) { return (c < ' ' && !IsWhitespace(c)) || c == 0x7f; }
bool IsIdentifierPart(int c) { return IsIdentifierStart(c) || IsDigit(c) || IsIgnorable(c); }
int32_t ToUpper(int c) { return IsLower(c) ? c ^ 0x20 : c; }
int32_t ToLower(int c) { return IsUpper(c) ? c ^ 0x20 : c; }

// A char lies in its slot as an int does, so one function serves the overloads for both.
template <auto Function>
auto OfAscii(JavaThread& thread, int32_t c) {
  return static_cast<uint32_t>(c) < 0x80 ? std::optional(Function(c)) : std::nullopt;
}

std::optional<int32_t> DigitValue(JavaThread& thread, int32_t c, int32_t radix) {
  if (static_cast<uint32_t>(c) >= 0x80 || radix < 2 || radix > 36) return std::nullopt;
  int32_t value = IsDigit(c) ? c - '0' : IsLetter(c) ? ToLower(c) - 'a' + 10 : radix;
  return value < radix ? value : -1;
}

}  // namespace

#define GW_QUESTION(function, name)                       \
  Leaf<OfAscii<function>>(jdk::kCharacter, name, "(C)Z"), \
      Leaf<OfAscii<function>>(jdk::kCharacter, name, "(I)Z")

NativeTable CharacterIntrinsics() {
  static constexpr NativeEntry kEntries[] = {
      GW_QUESTION(IsDigit, "isDigit"),
      GW_QUESTION(IsUpper, "isUpperCase"),
      GW_QUESTION(IsLower, "isLowerCase"),
      GW_QUESTION(IsLetter, "isLetter"),
      GW_QUESTION(IsLetterOrDigit, "isLetterOrDigit"),
      GW_QUESTION(IsWhitespace, "isWhitespace"),
      GW_QUESTION(IsIdentifierStart, "isJavaIdentifierStart"),
      GW_QUESTION(IsIdentifierPart, "isJavaIdentifierPart"),
      Leaf<OfAscii<ToUpper>>(jdk::kCharacter, "toUpperCase", "(C)C"),
      Leaf<OfAscii<ToUpper>>(jdk::kCharacter, "toUpperCase", "(I)I"),
      Leaf<OfAscii<ToLower>>(jdk::kCharacter, "toLowerCase", "(C)C"),
      Leaf<OfAscii<ToLower>>(jdk::kCharacter, "toLowerCase", "(I)I"),
      Leaf<DigitValue>(jdk::kCharacter, "digit", "(CI)I"),
      Leaf<DigitValue>(jdk::kCharacter, "digit", "(II)I"),
  };
  return kEntries;
}

#undef GW_QUESTION

}  // namespace gangway
