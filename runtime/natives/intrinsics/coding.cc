// Moving text between bytes, Latin-1 and UTF-16. The library keeps UTF-16 in arrays of char and
// of byte alike; `Width` says how many elements of the array make one character.
#include <algorithm>
#include <bit>

#include "runtime/natives/intrinsics/text_access.h"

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

template <typename Ref>
std::optional<bool> HasNegatives(JavaThread& thread, Ref bytes, int32_t offset, int32_t count) {
  if (count <= 0) return false;
  if (!Holds(bytes, offset, count)) return std::nullopt;
  std::optional<int32_t> ascii = FindInSteps<Ref>(thread, count, [&](int32_t begin, int32_t end) {
    return begin + CountUpTo<0x7f>(At<uint8_t>(bytes, offset + begin), end - begin);
  });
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

bool IsSurrogate(uint32_t c) { return c >= 0xd800 && c < 0xe000; }

// Gives the index after the last character written. What to make of malformed bytes is the
// library's business, and it writes over what was decoded before them.
std::optional<int32_t> DecodeUtf8(JavaThread& thread, Object* bytes, int32_t begin, int32_t end,
                                  Object* value, int32_t index) {
  constexpr uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  int64_t count = int64_t{end} - begin;
  if (!Holds(bytes, begin, count) || !Holds(value, index, count, 2) || count > kShortWork)
    return std::nullopt;
  const uint8_t* in = bytes->elements<uint8_t>();
  auto* out = value->elements<char16_t>();
  while (begin < end) {
    uint32_t c = in[begin++];
    if (c >= 0x80) {
      int size = std::countl_one(static_cast<uint8_t>(c));
      if (size < 2 || size > 4 || size - 1 > end - begin) return std::nullopt;
      c &= 0x7f >> size;
      for (int i = 1; i < size; ++i) {
        uint8_t next = in[begin++];
        if ((next & 0xc0) != 0x80) return std::nullopt;
        c = c << 6 | (next & 0x3f);
      }
      if (c < kSmallest[size] || c > 0x10ffff || IsSurrogate(c)) return std::nullopt;
      if (size == 4) {
        out[index++] = static_cast<char16_t>(0xd800 + ((c - 0x10000) >> 10));
        c = 0xdc00 | (c & 0x3ff);
      }
    }
    out[index++] = static_cast<char16_t>(c);
  }
  return index;
}

std::optional<Object*> EncodeUtf8(JavaThread& thread, int8_t coder, Object* value) {
  constexpr int32_t kMaxLength = 4096;
  constexpr uint8_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  StringChars text{value->elements<uint8_t>(), value->length() >> coder,
                   static_cast<uint8_t>(coder)};
  // The library copies ASCII in one piece.
  if (text.length > kMaxLength || (text.is_latin1() && UnionOf(text.bytes, text.length) < 0x80))
    return std::nullopt;
  uint8_t encoded[3 * kMaxLength];
  uint8_t* out = encoded;
  for (int32_t i = 0; i < text.length; ++i) {
    uint32_t c = text[i];
    if (IsSurrogate(c)) {
      uint32_t low = ++i < text.length ? text[i] : 0;
      if (c >= 0xdc00 || (low & 0xfc00) != 0xdc00) return std::nullopt;
      c = 0x10000 + ((c & 0x3ff) << 10 | (low & 0x3ff));
    }
    int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    *out++ = static_cast<uint8_t>(kLeads[more] | c >> 6 * more);
    while (more-- > 0) *out++ = 0x80 | (c >> 6 * more & 0x3f);
  }
  Object* bytes = TryNewArray(thread, BasicType::kByte, static_cast<int32_t>(out - encoded));
  if (bytes != nullptr) std::copy(encoded, out, bytes->elements<uint8_t>());
  return UnlessNull(bytes);
}

}  // namespace

NativeTable CodingIntrinsics() {
  using Byte = uint8_t;
  using Wide = char16_t;
  constexpr std::string_view kString = "java/lang/String";
  constexpr std::string_view kCoding = "java/lang/StringCoding";
  constexpr std::string_view kNarrow = "java/lang/StringLatin1";
  constexpr std::string_view kWide = "java/lang/StringUTF16";
  static constexpr NativeEntry kEntries[] = {
      GW_LONG_LOOP(HasNegatives, (), kCoding, "hasNegatives", "([BII)Z"),
      GW_LONG_LOOP(CopyWhileFits, (Byte, 1, Wide, 1, 0xff), kNarrow, "inflate", "([BI[CII)V"),
      GW_LONG_LOOP(CopyWhileFits, (Byte, 1, Wide, 2, 0xff), kNarrow, "inflate", "([BI[BII)V"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 1, Byte, 1, 0xff), kWide, "compress", "([CI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 2, Byte, 1, 0xff), kWide, "compress", "([BI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Byte, 1, Wide, 1, 0x7f), kString, "decodeASCII", "([BI[CII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 1, Byte, 1, 0x7f), kCoding, "implEncodeAsciiArray",
                   "([CI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 2, Byte, 1, 0xff), kCoding, "implEncodeISOArray",
                   "([BI[BII)I"),
      GW_LONG_LOOP(CopyWhileFits, (Wide, 1, Byte, 1, 0xff), "sun/nio/cs/ISO_8859_1$Encoder",
                   "implEncodeISOArray", "([CI[BII)I"),
      GW_LONG_LOOP(GetWideChars, (), kWide, "getChars", "([BII[CI)V"),
      Leaf<WideBytesOf>(kWide, "toBytes", "([CII)[B"),
      Leaf<DecodeUtf8>(kString, "decodeUTF8_UTF16", "([BII[BIZ)I"),
      Leaf<EncodeUtf8>(kString, "encodeUTF8", "(B[BZ)[B"),
  };
  return kEntries;
}

}  // namespace gangway
