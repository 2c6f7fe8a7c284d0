// Intrinsics that make strings from other strings and from arrays of char, and copy their
// characters out.
#include <algorithm>

#include "runtime/jdk/intrinsics/text_access.h"

namespace gangway {
namespace {

[[gnu::always_inline]] inline std::optional<Object*> Substring(JavaThread& thread, Object* self,
                                                               int32_t begin, int32_t end) {
  StringChars text = CharsOf(thread, self);
  if (begin < 0 || begin > end || end > text.length) return std::nullopt;
  return end - begin == text.length ? self : TryCopyString(thread, Slice(text, begin, end));
}

std::optional<Object*> Suffix(JavaThread& thread, Object* self, int32_t begin) {
  return Substring(thread, self, begin, CharsOf(thread, self).length);
}

std::optional<Object*> Trim(JavaThread& thread, Object* self) {
  StringChars text = CharsOf(thread, self);
  if (text.length > kShortWork) return std::nullopt;
  int32_t begin = 0;
  int32_t end = text.length;
  while (begin < end && text[begin] <= ' ') ++begin;
  while (begin < end && text[end - 1] <= ' ') --end;
  return Substring(thread, self, begin, end);
}

std::optional<Object*> Concat(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr) return std::nullopt;
  StringChars a = CharsOf(thread, self);
  StringChars b = CharsOf(thread, other);
  if (b.length == 0) return self;
  return TryNewString(thread, int64_t{a.length} + b.length, a.coder | b.coder,
                      [&](const StringChars& joined) {
                        CopyText(joined, a);
                        CopyText(Slice(joined, a.length, joined.length), b);
                      });
}

// Applies `map` to each character of a Latin-1 string. Gives the string itself if that changes
// none.
template <typename Map>
std::optional<Object*> MapLatin1(JavaThread& thread, Object* string, const StringChars& text,
                                 Map map) {
  const uint8_t* begin = text.bytes;
  const uint8_t* end = begin + text.length;
  if (std::all_of(begin, end, [&](uint8_t c) { return map(c) == c; })) return string;
  return TryNewString(thread, text.length, kLatin1, [&](const StringChars& mapped) {
    std::transform(begin, end, mapped.bytes, map);
  });
}

std::optional<Object*> ReplaceChar(JavaThread& thread, Object* self, char16_t from, char16_t to) {
  StringChars text = CharsOf(thread, self);
  if (!text.is_latin1() || to > 0xff || text.length > kShortWork) return std::nullopt;
  return MapLatin1(thread, self, text, [&](uint8_t c) -> uint8_t { return c == from ? to : c; });
}

// False for Turkish, Azerbaijani and Lithuanian, which have their own rules for the letter i.
bool HasPlainCase(JavaThread& thread, Object* locale) {
  if (locale == nullptr) return false;
  Object* base = GetField(thread, locale, jdk::kLocaleBase);
  if (base == nullptr) return false;
  StringChars code = CharsOf(thread, GetField(thread, base, jdk::kBaseLocaleLanguage));
  std::string_view language(reinterpret_cast<char*>(code.bytes), code.size_bytes());
  return language != "tr" && language != "az" && language != "lt";
}

// Flips the case of the 26 letters from `First` on, in a string that is all ASCII.
template <char First>
std::optional<Object*> ChangeCase(JavaThread& thread, Object* self, Object* locale) {
  StringChars text = CharsOf(thread, self);
  if (!text.is_latin1() || text.length > kShortWork || UnionOf(text.bytes, text.length) >= 0x80 ||
      !HasPlainCase(thread, locale)) {
    return std::nullopt;
  }
  return MapLatin1(thread, self, text, [](uint8_t c) -> uint8_t {
    return c >= First && c < First + 26 ? c ^ 0x20 : c;
  });
}

Done GetChars(JavaThread& thread, Object* self, int32_t begin, int32_t end, Object* array,
              int32_t offset) {
  return TryGetChars(CharsOf(thread, self), begin, end, array, offset);
}

std::optional<Object*> ToCharArray(JavaThread& thread, Object* self) {
  StringChars text = CharsOf(thread, self);
  if (text.length > kShortWork) return std::nullopt;
  Object* array = TryNewArray(thread, BasicType::kChar, text.length);
  if (array != nullptr) TryGetChars(text, 0, text.length, array, 0);
  return UnlessNull(array);
}

Done ConstructFromRange(JavaThread& thread, Object* self, Object* array, int32_t offset,
                        int32_t count) {
  std::optional<StringChars> text = CharsInArray(array, offset, count);
  return DoneIf(text &&
                TryInitializeString(thread, self, count, CoderFor(*text),
                                    [&](const StringChars& copy) { CopyText(copy, *text); }));
}

Done ConstructFromArray(JavaThread& thread, Object* self, Object* array) {
  return array == nullptr ? Done::kNo : ConstructFromRange(thread, self, array, 0, array->length());
}

std::optional<Object*> OfChar(JavaThread& thread, char16_t c) {
  return TryCopyString(thread, {reinterpret_cast<uint8_t*>(&c), 1, kUtf16});
}

std::optional<Object*> OfLatin1Range(JavaThread& thread, Object* value, int32_t offset,
                                     int32_t count) {
  if (!Holds(value, offset, count)) return std::nullopt;
  return TryCopyString(thread, {At<uint8_t>(value, offset), count, kLatin1});
}

}  // namespace

NativeTable StringMakingIntrinsics() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<Substring>(jdk::kString, "substring", "(II)Ljava/lang/String;"),
      Leaf<Suffix>(jdk::kString, "substring", "(I)Ljava/lang/String;"),
      Leaf<Trim>(jdk::kString, "trim", "()Ljava/lang/String;"),
      Leaf<Concat>(jdk::kString, "concat", "(Ljava/lang/String;)Ljava/lang/String;"),
      Leaf<ReplaceChar>(jdk::kString, "replace", "(CC)Ljava/lang/String;"),
      Leaf<ChangeCase<'A'>>(jdk::kString, "toLowerCase", "(Ljava/util/Locale;)Ljava/lang/String;"),
      Leaf<ChangeCase<'a'>>(jdk::kString, "toUpperCase", "(Ljava/util/Locale;)Ljava/lang/String;"),
      Leaf<GetChars>(jdk::kString, "getChars", "(II[CI)V"),
      Leaf<ToCharArray>(jdk::kString, "toCharArray", "()[C"),
      Leaf<ConstructFromRange>(jdk::kString, "<init>", "([CII)V"),
      Leaf<ConstructFromArray>(jdk::kString, "<init>", "([C)V"),
      Leaf<OfChar>(jdk::kString, "valueOf", "(C)Ljava/lang/String;"),
      Leaf<OfLatin1Range>("java/lang/StringLatin1", "newString", "([BII)Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway
