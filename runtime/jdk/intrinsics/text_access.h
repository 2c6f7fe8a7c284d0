// Reads and makes strings without a safepoint, for leaves. A String keeps its characters in a byte
// array, as Latin-1 or as UTF-16, and its "coder" says which. A StringChars points into that array.
#ifndef GANGWAY_RUNTIME_JDK_INTRINSICS_TEXT_ACCESS_H_
#define GANGWAY_RUNTIME_JDK_INTRINSICS_TEXT_ACCESS_H_

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>

#include "runtime/jdk/intrinsics/intrinsic.h"
#include "runtime/object/strings.h"

namespace gangway {

inline constexpr uint8_t kLatin1 = 0;
inline constexpr uint8_t kUtf16 = 1;

// Calls `function` with a pointer to the characters, of whichever width they have.
template <typename Function>
[[gnu::always_inline]] inline auto WithChars(const StringChars& text, Function function) {
  return text.is_latin1() ? function(text.latin1()) : function(text.utf16());
}

inline StringChars Slice(const StringChars& text, int32_t begin, int32_t end) {
  return {text.bytes + (static_cast<size_t>(begin) << text.coder), end - begin, text.coder};
}

inline StringChars CharsOf(std::string_view ascii) {
  return {reinterpret_cast<uint8_t*>(const_cast<char*>(ascii.data())),
          static_cast<int32_t>(ascii.size()), kLatin1};
}

// The bitwise or of all the characters, which shows whether any is beyond ASCII or Latin-1. The
// loop over whole blocks is there for the compiler to vectorise.
template <typename Char>
Char UnionOf(const Char* chars, int32_t count) {
  constexpr int kBlock = 32;
  Char bits = 0;
  for (; count >= kBlock; count -= kBlock, chars += kBlock) {
    for (int i = 0; i < kBlock; ++i) bits |= chars[i];
  }
  for (int i = 0; i < count; ++i) bits |= chars[i];
  return bits;
}

// Copies characters, and widens or narrows them as the types ask. The two ranges do not overlap.
template <typename To, typename From>
void CopyChars(To* __restrict to, const From* __restrict from, int32_t count) {
  if constexpr (sizeof(To) == sizeof(From)) {
    std::memcpy(to, from, count * sizeof(To));
  } else {
    constexpr int kBlock = 16;
    for (; count >= kBlock; count -= kBlock, to += kBlock, from += kBlock) {
      for (int i = 0; i < kBlock; ++i) to[i] = static_cast<To>(from[i]);
    }
    for (int i = 0; i < count; ++i) to[i] = static_cast<To>(from[i]);
  }
}

// Copies all of `from` to the start of `to`, which is long enough.
[[gnu::always_inline]] inline void CopyText(const StringChars& to, const StringChars& from) {
  WithChars(to, [&](auto* target) {
    WithChars(from, [&](auto* source) { CopyChars(target, source, from.length); });
  });
}

// The coder that a String with this text must have. The library relies on UTF-16 being used only
// where Latin-1 will not do.
inline uint8_t CoderFor(const StringChars& text) {
  return text.is_latin1() || UnionOf(text.utf16(), text.length) <= 0xff ? kLatin1 : kUtf16;
}

// Gives `string` an array, which `fill(chars)` writes. False if the work is long or the TLAB full.
template <typename Fill>
[[gnu::always_inline]] inline bool TryInitializeString(JavaThread& thread, Object* string,
                                                       int64_t length, uint8_t coder, Fill fill) {
  if (length > kShortWork) return false;
  Object* value = TryNewArray(thread, BasicType::kByte, static_cast<int32_t>(length << coder));
  if (value == nullptr) return false;
  fill(StringChars{value->elements<uint8_t>(), static_cast<int32_t>(length), coder});
  SetField<uint8_t>(thread, string, thread.fields().string_coder, coder);
  SetField<Object*>(thread, string, thread.fields().string_value, value);
  return true;
}

// Makes a String, whose characters `fill` writes. It declines as TryInitializeString does, and also
// for a length of 0, since the library has one empty string to share.
template <typename Fill>
[[gnu::always_inline]] inline std::optional<Object*> TryNewString(JavaThread& thread,
                                                                  int64_t length, uint8_t coder,
                                                                  Fill fill) {
  Object* string = length == 0 ? nullptr : TryNewObject(thread, *thread.universe().string_class);
  if (string == nullptr || !TryInitializeString(thread, string, length, coder, fill))
    return std::nullopt;
  return string;
}

[[gnu::always_inline]] inline std::optional<Object*> TryCopyString(JavaThread& thread,
                                                                   const StringChars& text) {
  if (text.length > kShortWork) return std::nullopt;
  return TryNewString(thread, text.length, CoderFor(text),
                      [&](const StringChars& copy) { CopyText(copy, text); });
}

// Copies [begin, end) of `text` into a char array at `offset`, as String.getChars does.
inline Done TryGetChars(const StringChars& text, int32_t begin, int32_t end, Object* array,
                        int32_t offset) {
  if (begin < 0 || begin > end || end > text.length || end - begin > kShortWork ||
      !Holds(array, offset, end - begin)) {
    return Done::kNo;
  }
  CopyText({array->elements<uint8_t>() + 2 * static_cast<size_t>(offset), 0, kUtf16},
           Slice(text, begin, end));
  return Done::kYes;
}

// Part of a char array as text. Empty if it is out of bounds or too long for a leaf.
inline std::optional<StringChars> CharsInArray(Object* array, int32_t offset, int32_t count) {
  if (!Holds(array, offset, count) || count > kShortWork) return std::nullopt;
  return StringChars{array->elements<uint8_t>() + 2 * static_cast<size_t>(offset), count, kUtf16};
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INTRINSICS_TEXT_ACCESS_H_
