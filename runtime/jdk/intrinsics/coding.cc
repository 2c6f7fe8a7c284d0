// Intrinsics that copy text between ASCII, Latin-1 and UTF-16, for strings and charsets. The
// library keeps UTF-16 in arrays of char and of byte alike, so `FromWidth` and `ToWidth` say how
// many elements of an array make one character.
#include <algorithm>

#include "runtime/jdk/intrinsics/text_access.h"

namespace gangway {
namespace {

// How many leading characters are at most Max, which is a power of two less one.
template <unsigned Max, typename Char>
int32_t CountUpTo(const Char* chars, int32_t count) {
  constexpr int32_t kBlock = 64;
  int32_t i = 0;
  while (i + kBlock <= count && UnionOf(chars + i, kBlock) <= Max) i += kBlock;
  while (i < count && chars[i] <= Max) ++i;
  return i;
}

// How many leading bytes are ASCII.
template <typename Ref>
std::optional<int32_t> CountAscii(JavaThread& thread, Ref bytes, int32_t offset, int32_t count) {
  if (count <= 0) return count;
  if (!Holds(bytes, offset, count)) return std::nullopt;
  return FindInSteps<Ref>(thread, count, [&](int32_t begin, int32_t end) {
    return begin + CountUpTo<0x7f>(At<uint8_t>(bytes, offset + begin), end - begin);
  });
}

template <typename Ref>
std::optional<bool> HasNegatives(JavaThread& thread, Ref bytes, int32_t offset, int32_t count) {
  std::optional<int32_t> ascii = CountAscii<Ref>(thread, bytes, offset, count);
  return ascii ? std::optional(*ascii < count) : std::nullopt;
}

// Copies the leading characters that are at most Max, and gives their number.
template <typename Ref, typename From, int FromWidth, typename To, int ToWidth, unsigned Max>
std::optional<int32_t> CopyWhileFits(JavaThread& thread, Ref from, int32_t from_offset, Ref to,
                                     int32_t to_offset, int32_t count) {
  if (count <= 0) return 0;
  if (!Holds(from, from_offset, count, FromWidth) || !Holds(to, to_offset, count, ToWidth))
    return std::nullopt;
  return FindInSteps<Ref>(thread, count, [&](int32_t begin, int32_t end) {
    const From* source = At<From>(from, from_offset + begin);
    int32_t fitting =
        Max == static_cast<From>(~0) ? end - begin : CountUpTo<Max>(source, end - begin);
    CopyChars(At<To>(to, to_offset + begin), source, fitting);
    return begin + fitting;
  });
}

template <typename Ref>
Done GetWideChars(JavaThread& thread, Ref value, int32_t begin, int32_t end, Ref array,
                  int32_t offset) {
  if (begin >= end) return Done::kYes;
  return DoneIf(begin >= 0 && CopyWhileFits<Ref, char16_t, 2, char16_t, 1, 0xffff>(
                                  thread, value, begin, array, offset, end - begin));
}

std::optional<Object*> WideBytesOf(JavaThread& thread, Object* array, int32_t offset,
                                   int32_t count) {
  std::optional<StringChars> text = CharsInArray(array, offset, count);
  Object* value = text ? TryNewArray(thread, BasicType::kByte, 2 * count) : nullptr;
  if (value != nullptr) CopyChars(value->elements<char16_t>(), text->utf16(), count);
  return UnlessNull(value);
}

}  // namespace

NativeTable CodingIntrinsics() {
  using Byte = uint8_t;
  using Wide = char16_t;
  constexpr std::string_view kCoding = "java/lang/StringCoding";
  constexpr std::string_view kNarrow = "java/lang/StringLatin1";
  constexpr std::string_view kWide = "java/lang/StringUTF16";
  static constexpr NativeEntry kEntries[] = {
      GW_LONG_LOOP(HasNegatives, (), kCoding, "hasNegatives", "([BII)Z"),
      GW_LONG_LOOP(CountAscii, (), kCoding, "countPositives", "([BII)I", jdk::kOnlyIn25),
      GW_LONG_LOOP(CopyWhileFits, (Byte, 1, Wide, 1, 0xff), kNarrow, "inflate", "([BI[CII)V"),
      GW_LONG_LOOP(CopyWhileFits, (Byte, 1, Wide, 2, 0xff), kNarrow, "inflate", "([BI[BII)V"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 1, Byte, 1, 0xff), kWide, "compress", "([CI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 2, Byte, 1, 0xff), kWide, "compress", "([BI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Byte, 1, Wide, 1, 0x7f), jdk::kString, "decodeASCII",
                   "([BI[CII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 1, Byte, 1, 0x7f), kCoding, "implEncodeAsciiArray",
                   "([CI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 2, Byte, 1, 0xff), kCoding, "implEncodeISOArray",
                   "([BI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 1, Byte, 1, 0xff), "sun/nio/cs/ISO_8859_1$Encoder",
                   "implEncodeISOArray", "([CI[BII)I"),
      GW_LONG_LOOP(GetWideChars, (), kWide, "getChars", "([BII[CI)V"),
      Leaf<WideBytesOf>(kWide, "toBytes", "([CII)[B"),
  };
  return kEntries;
}

}  // namespace gangway
