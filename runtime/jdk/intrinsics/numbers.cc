// Intrinsics of Integer, Long, Float and Double that print, parse, compare and count bits.
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/jdk/intrinsics/text_access.h"

namespace gangway {
namespace {

template <typename T>
using Unsigned = std::make_unsigned_t<T>;

class Digits {
 public:
  template <typename T>
  explicit Digits(T number, int radix = 10)
      : end_(std::to_chars(chars_, std::end(chars_), number, radix).ptr) {}

  StringChars text() const { return CharsOf({chars_, end_}); }

 private:
  char chars_[65];
  const char* end_;
};

bool IsRadix(int32_t radix) { return radix >= 2 && radix <= 36; }

template <typename T>
std::optional<Object*> ToDecimal(JavaThread& thread, T number) {
  return TryCopyString(thread, Digits(number).text());
}

template <typename T>
std::optional<Object*> ToRadix(JavaThread& thread, T number, int32_t radix) {
  return IsRadix(radix) ? TryCopyString(thread, Digits(number, radix).text()) : std::nullopt;
}

template <typename T>
std::optional<Object*> ToUnsigned(JavaThread& thread, T number, int32_t bits_per_digit) {
  return ToRadix(thread, static_cast<Unsigned<T>>(number), 1 << bits_per_digit);
}

template <typename T>
int32_t DecimalSize(JavaThread& thread, T number) {
  return Digits(number).text().length;
}

// Writes the digits so that they end just before the index `end`, and gives the index at which they
// begin.
template <typename T>
std::optional<int32_t> PutDigitsBefore(JavaThread& thread, T number, int32_t end, Object* bytes) {
  Digits digits(number);
  StringChars text = digits.text();
  if (!Holds(bytes, int64_t{end} - text.length, text.length)) return std::nullopt;
  CopyChars(At<uint8_t>(bytes, end - text.length), text.bytes, text.length);
  return end - text.length;
}

// Takes only the forms on which C++ and Java agree, and declines the rest: an optional minus sign,
// then digits, and for floating point a fraction and an exponent.
template <typename T, typename... Radix>
std::optional<T> Parse(JavaThread& thread, Object* string, Radix... radix) {
  constexpr int32_t kMaxLength = 128;
  if (string == nullptr || !(IsRadix(radix) && ...)) return std::nullopt;
  StringChars text = CharsOf(thread, string);
  if (!text.is_latin1() || text.length == 0 || text.length > kMaxLength) return std::nullopt;
  if (std::is_floating_point_v<T> && (text[text.length - 1] < '0' || text[text.length - 1] > '9'))
    return std::nullopt;
  const auto* begin = reinterpret_cast<const char*>(text.bytes);
  T value;
  auto [end, error] = std::from_chars(begin, begin + text.length, value, radix...);
  return error == std::errc() && end == begin + text.length ? std::optional(value) : std::nullopt;
}

template <typename T>
std::optional<T> ParseDecimal(JavaThread& thread, Object* string) {
  return Parse<T>(thread, string);
}

template <typename T>
std::optional<T> ParseRadix(JavaThread& thread, Object* string, int32_t radix) {
  return Parse<T>(thread, string, radix);
}

template <typename T>
int32_t BitCount(JavaThread& thread, T bits) {
  return std::popcount<Unsigned<T>>(bits);
}

template <typename T>
int32_t LeadingZeros(JavaThread& thread, T bits) {
  return std::countl_zero<Unsigned<T>>(bits);
}

template <typename T>
int32_t TrailingZeros(JavaThread& thread, T bits) {
  return std::countr_zero<Unsigned<T>>(bits);
}

template <typename T>
T ReverseBytes(JavaThread& thread, T bits) {
  return static_cast<T>(__builtin_bswap64(bits) >> (64 - 8 * sizeof(T)));
}

std::optional<int64_t> DivideUnsigned(JavaThread& thread, int64_t a, int64_t b) {
  return b == 0 ? std::nullopt : std::optional<int64_t>(static_cast<uint64_t>(a) / b);
}

std::optional<int64_t> RemainderUnsigned(JavaThread& thread, int64_t a, int64_t b) {
  return b == 0 ? std::nullopt : std::optional<int64_t>(static_cast<uint64_t>(a) % b);
}

// The bits of x, except that every NaN gives the same ones.
template <typename Bits, typename T>
Bits CanonicalBits(JavaThread& thread, T x) {
  return std::bit_cast<Bits>(std::isnan(x) ? std::numeric_limits<T>::quiet_NaN() : x);
}

// The order of Float.compare and Double.compare, in which -0 comes before 0, and NaN last.
template <typename Bits, typename T>
int32_t CompareFloats(JavaThread& thread, T a, T b) {
  if (a < b || a > b) return a < b ? -1 : 1;
  Bits x = CanonicalBits<Bits>(thread, a);
  Bits y = CanonicalBits<Bits>(thread, b);
  return (x > y) - (x < y);
}

}  // namespace

#define GW_INTEGER_LEAVES(type, T, D, Parser)                                                      \
  Leaf<ToDecimal<T>>(type, "toString", "(" D ")Ljava/lang/String;"),                               \
      Leaf<ToRadix<T>>(type, "toString", "(" D "I)Ljava/lang/String;"),                            \
      Leaf<ToUnsigned<T>>(type, "toUnsignedString0", "(" D "I)Ljava/lang/String;"),                \
      Leaf<DecimalSize<T>>(type, "stringSize", "(" D ")I", jdk::kOnlyIn17),                        \
      Leaf<PutDigitsBefore<T>>(type, "getChars", "(" D "I[B)I", jdk::kOnlyIn17),                   \
      Leaf<DecimalSize<T>>(kDigits, "stringSize", "(" D ")I", jdk::kOnlyIn25),                     \
      Leaf<PutDigitsBefore<T>>(kDigits, "uncheckedGetCharsLatin1", "(" D "I[B)I", jdk::kOnlyIn25), \
      Leaf<ParseDecimal<T>>(type, Parser, "(Ljava/lang/String;)" D),                               \
      Leaf<ParseRadix<T>>(type, Parser, "(Ljava/lang/String;I)" D),                                \
      Leaf<BitCount<T>>(type, "bitCount", "(" D ")I"),                                             \
      Leaf<LeadingZeros<T>>(type, "numberOfLeadingZeros", "(" D ")I"),                             \
      Leaf<TrailingZeros<T>>(type, "numberOfTrailingZeros", "(" D ")I"),                           \
      Leaf<ReverseBytes<T>>(type, "reverseBytes", "(" D ")" D)

NativeTable NumberIntrinsics() {
  constexpr std::string_view kDigits = "jdk/internal/util/DecimalDigits";
  static constexpr NativeEntry kEntries[] = {
      GW_INTEGER_LEAVES(jdk::kInteger, int32_t, "I", "parseInt"),
      GW_INTEGER_LEAVES(jdk::kLong, int64_t, "J", "parseLong"),
      Leaf<DivideUnsigned>(jdk::kLong, "divideUnsigned", "(JJ)J"),
      Leaf<RemainderUnsigned>(jdk::kLong, "remainderUnsigned", "(JJ)J"),
      Leaf<ParseDecimal<float>>(jdk::kFloat, "parseFloat", "(Ljava/lang/String;)F"),
      Leaf<ParseDecimal<double>>(jdk::kDouble, "parseDouble", "(Ljava/lang/String;)D"),
      Leaf<CanonicalBits<int32_t, float>>(jdk::kFloat, "floatToIntBits", "(F)I"),
      Leaf<CanonicalBits<int64_t, double>>(jdk::kDouble, "doubleToLongBits", "(D)J"),
      Leaf<CompareFloats<int32_t, float>>(jdk::kFloat, "compare", "(FF)I"),
      Leaf<CompareFloats<int64_t, double>>(jdk::kDouble, "compare", "(DD)I"),
  };
  return kEntries;
}

#undef GW_INTEGER_LEAVES

}  // namespace gangway
