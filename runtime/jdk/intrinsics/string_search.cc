// Intrinsics that compare, hash and search strings. The first part binds String's own methods, as
// leaves that decline when the text is long. The second binds the inner loops that the library's
// code then calls.
#include <algorithm>
#include <cstring>

#include "runtime/jdk/intrinsics/hashing.h"
#include "runtime/jdk/intrinsics/text_access.h"

namespace gangway {
namespace {

int32_t LengthOf(JavaThread& thread, Object* self) { return CharsOf(thread, self).length; }

std::optional<char16_t> CharAt(JavaThread& thread, Object* self, int32_t index) {
  StringChars text = CharsOf(thread, self);
  if (static_cast<uint32_t>(index) >= static_cast<uint32_t>(text.length)) return std::nullopt;
  return text[index];
}

std::optional<int32_t> CodePointAt(JavaThread& thread, Object* self, int32_t index) {
  std::optional<char16_t> unit = CharAt(thread, self, index);
  if (!unit || (*unit & 0xfc00) == 0xd800) return std::nullopt;
  return *unit;
}

std::optional<bool> Equals(JavaThread& thread, Object* self, Object* other) {
  if (self == other) return true;
  if (other == nullptr || other->shape_id() != self->shape_id()) return false;
  StringChars a = CharsOf(thread, self);
  StringChars b = CharsOf(thread, other);
  if (a.length != b.length || a.coder != b.coder) return false;
  if (a.length > kShortWork) return std::nullopt;
  return std::memcmp(a.bytes, b.bytes, a.size_bytes()) == 0;
}

[[gnu::always_inline]] inline std::optional<int32_t> ComputeHash(JavaThread& thread, Object* self) {
  if (GetField(thread, self, jdk::kStringHashIsZero)) return 0;
  StringChars text = CharsOf(thread, self);
  if (text.length > kShortWork) return std::nullopt;
  int32_t hash = WithChars(text, [&](auto* chars) { return ExtendHash(0, chars, text.length); });
  SetField(thread, self, jdk::kStringHash, hash);
  if (hash == 0) SetField(thread, self, jdk::kStringHashIsZero, true);
  return hash;
}

std::optional<int32_t> HashCode(JavaThread& thread, Object* self) {
  auto hash = GetField(thread, self, jdk::kStringHash);
  return hash != 0 ? hash : ComputeHash(thread, self);
}

// How many of the first `count` characters agree, up to the first that differs.
[[gnu::always_inline]] inline int32_t CommonPrefix(const StringChars& a, const StringChars& b,
                                                   int32_t count) {
  if (a.is_latin1() && b.is_latin1())
    return static_cast<int32_t>(std::mismatch(a.bytes, a.bytes + count, b.bytes).first - a.bytes);
  return WithChars(a, [&](auto* x) {
    return WithChars(
        b, [&](auto* y) { return static_cast<int32_t>(std::mismatch(x, x + count, y).first - x); });
  });
}

std::optional<int32_t> CompareTo(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr) return std::nullopt;
  StringChars a = CharsOf(thread, self);
  StringChars b = CharsOf(thread, other);
  int32_t shared = std::min(a.length, b.length);
  int32_t same = CommonPrefix(a, b, std::min(shared, kShortWork));
  if (same == kShortWork) return std::nullopt;
  return same < shared ? a[same] - b[same] : a.length - b.length;
}

// Declines beyond ASCII, where case needs the library's tables.
std::optional<int32_t> CompareIgnoringCase(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr) return std::nullopt;
  StringChars a = CharsOf(thread, self);
  StringChars b = CharsOf(thread, other);
  auto lower = [](int c) { return c >= 'A' && c <= 'Z' ? c | 0x20 : c; };
  for (int32_t i = 0; i < std::min(a.length, b.length); ++i) {
    if ((a[i] | b[i]) >= 0x80 || i == kShortWork) return std::nullopt;
    if (int difference = lower(a[i]) - lower(b[i])) return difference;
  }
  return a.length - b.length;
}

std::optional<int32_t> CompareForComparator(JavaThread& thread, Object* self, Object* a,
                                            Object* b) {
  return a == nullptr ? std::nullopt : CompareIgnoringCase(thread, a, b);
}

std::optional<bool> EqualsIgnoringCase(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr || LengthOf(thread, self) != LengthOf(thread, other)) return false;
  std::optional<int32_t> order = CompareIgnoringCase(thread, self, other);
  return order ? std::optional(*order == 0) : std::nullopt;
}

[[gnu::always_inline]] inline std::optional<bool> RegionMatches(JavaThread& thread, Object* self,
                                                                int32_t offset, Object* other,
                                                                int32_t other_offset,
                                                                int32_t count) {
  if (other == nullptr || count < 0 || count > kShortWork) return std::nullopt;
  StringChars a = CharsOf(thread, self);
  StringChars b = CharsOf(thread, other);
  if (offset < 0 || other_offset < 0 || offset > a.length - count ||
      other_offset > b.length - count)
    return false;
  return CommonPrefix(Slice(a, offset, a.length), Slice(b, other_offset, b.length), count) == count;
}

std::optional<bool> StartsWithAt(JavaThread& thread, Object* self, Object* prefix, int32_t offset) {
  if (prefix == nullptr) return std::nullopt;
  return RegionMatches(thread, self, offset, prefix, 0, LengthOf(thread, prefix));
}

std::optional<bool> StartsWith(JavaThread& thread, Object* self, Object* prefix) {
  return StartsWithAt(thread, self, prefix, 0);
}

std::optional<bool> EndsWith(JavaThread& thread, Object* self, Object* suffix) {
  if (suffix == nullptr) return std::nullopt;
  return StartsWithAt(thread, self, suffix, LengthOf(thread, self) - LengthOf(thread, suffix));
}

// The index of `wanted` in [begin, end), or `end` if it is not there.
int32_t FindChar(const uint8_t* chars, int32_t begin, int32_t end, int32_t wanted) {
  const void* found = static_cast<uint32_t>(wanted) > 0xff
                          ? nullptr
                          : std::memchr(chars + begin, wanted, end - begin);
  return found == nullptr ? end : static_cast<int32_t>(static_cast<const uint8_t*>(found) - chars);
}
int32_t FindChar(const char16_t* chars, int32_t begin, int32_t end, int32_t wanted) {
  return static_cast<int32_t>(std::find(chars + begin, chars + end, wanted) - chars);
}

// Each search looks at no more than kShortWork characters, however long the string, and declines if
// that did not settle it.
[[gnu::always_inline]] inline std::optional<int32_t> IndexOfCharFrom(JavaThread& thread,
                                                                     Object* self, int32_t wanted,
                                                                     int32_t from) {
  if (wanted > 0xffff) return std::nullopt;
  StringChars text = CharsOf(thread, self);
  from = std::clamp(from, 0, text.length);
  int32_t end = from + std::min(text.length - from, kShortWork);
  int32_t found = WithChars(text, [&](auto* chars) { return FindChar(chars, from, end, wanted); });
  if (found < end) return found;
  return end == text.length ? std::optional(-1) : std::nullopt;
}

std::optional<int32_t> IndexOfChar(JavaThread& thread, Object* self, int32_t wanted) {
  return IndexOfCharFrom(thread, self, wanted, 0);
}

std::optional<int32_t> LastIndexOfCharFrom(JavaThread& thread, Object* self, int32_t wanted,
                                           int32_t from) {
  if (wanted > 0xffff) return std::nullopt;
  StringChars text = CharsOf(thread, self);
  from = std::min(from, text.length - 1);
  for (int32_t i = from; i >= 0; --i) {
    if (text[i] == wanted) return i;
    if (from - i == kShortWork) return std::nullopt;
  }
  return -1;
}

std::optional<int32_t> LastIndexOfChar(JavaThread& thread, Object* self, int32_t wanted) {
  return LastIndexOfCharFrom(thread, self, wanted, INT32_MAX);
}

// Looks for `wanted` at each index from `from` on, forwards for a `direction` of 1 and backwards
// for -1.
std::optional<int32_t> Scan(const StringChars& text, const StringChars& wanted, int32_t from,
                            int direction) {
  if (wanted.length == 0) return from;
  if (wanted.length > kShortWork) return std::nullopt;
  char16_t first = wanted[0];
  for (int32_t i = from, work = 0; i >= 0 && i <= text.length - wanted.length; i += direction) {
    if (text[i] == first) {
      int32_t same = CommonPrefix(Slice(text, i, text.length), wanted, wanted.length);
      if (same == wanted.length) return i;
      work += same;
    }
    if (++work > kShortWork) return std::nullopt;
  }
  return -1;
}

// The first index in [begin, end) at which Latin-1 `text` has `wanted`, or else `end`. The text is
// long enough for a match at each of those indices.
int32_t FindBytes(const uint8_t* text, int32_t begin, int32_t end, const uint8_t* wanted,
                  int32_t length) {
  const void* found =
      memmem(text + begin, static_cast<size_t>(end - begin) + length - 1, wanted, length);
  return found == nullptr ? end : static_cast<int32_t>(static_cast<const uint8_t*>(found) - text);
}

std::optional<int32_t> IndexOfStringFrom(JavaThread& thread, Object* self, Object* other,
                                         int32_t from) {
  // With fewer places than this to try, setting up memmem costs more than it saves.
  constexpr int32_t kLongText = 64;
  if (other == nullptr) return std::nullopt;
  StringChars text = CharsOf(thread, self);
  StringChars wanted = CharsOf(thread, other);
  from = std::clamp(from, 0, text.length);
  int32_t starts = text.length - from - wanted.length + 1;
  if (text.coder != kLatin1 || wanted.coder != kLatin1 || starts < kLongText ||
      wanted.length == 0 || wanted.length > kShortWork) {
    return Scan(text, wanted, from, 1);
  }
  int32_t end = from + std::min(starts, kShortWork);
  int32_t found = FindBytes(text.bytes, from, end, wanted.bytes, wanted.length);
  if (found < end) return found;
  return starts <= kShortWork ? std::optional(-1) : std::nullopt;
}

std::optional<int32_t> IndexOfString(JavaThread& thread, Object* self, Object* other) {
  return IndexOfStringFrom(thread, self, other, 0);
}

std::optional<int32_t> LastIndexOfStringFrom(JavaThread& thread, Object* self, Object* other,
                                             int32_t from) {
  if (other == nullptr) return std::nullopt;
  StringChars text = CharsOf(thread, self);
  StringChars wanted = CharsOf(thread, other);
  from = std::min(from, text.length - wanted.length);
  return from < 0 ? -1 : Scan(text, wanted, from, -1);
}

// What follows are the loops that the library comes to when the leaves above decline.

template <typename Ref>
std::optional<bool> SameBytes(JavaThread& thread, Ref a, Ref b) {
  if (a->length() != b->length()) return false;
  bool same = true;
  bool done = InSteps<Ref>(thread, a->length(), [&](int32_t begin, int32_t end) {
    return same = std::memcmp(At<char>(a, begin), At<char>(b, begin), end - begin) == 0;
  });
  return done ? std::optional(same) : std::nullopt;
}

template <typename Ref, typename Char>
std::optional<int32_t> HashOfChars(JavaThread& thread, Ref value) {
  return HashInSteps<Char>(thread, 0, value, value->length() / static_cast<int32_t>(sizeof(Char)));
}

std::optional<int32_t> OrMinusOne(std::optional<int32_t> found, int32_t from, int32_t count) {
  return found ? std::optional(*found == count ? -1 : from + *found) : std::nullopt;
}

template <typename Ref, typename Char>
std::optional<int32_t> IndexOfUnit(JavaThread& thread, Ref value, int32_t wanted, int32_t from,
                                   int32_t limit) {
  if (from >= limit) return -1;
  if (!Holds(value, from, int64_t{limit} - from, sizeof(Char))) return std::nullopt;
  return OrMinusOne(FindInSteps<Ref>(thread, limit - from,
                                     [&](int32_t begin, int32_t end) {
                                       return FindChar(At<Char>(value, from), begin, end, wanted);
                                     }),
                    from, limit - from);
}

template <typename Ref>
std::optional<int32_t> IndexOfBytes(JavaThread& thread, Ref value, int32_t size, Ref wanted,
                                    int32_t length, int32_t from) {
  if (!Holds(value, 0, size) || !Holds(wanted, 0, length) || from < 0 || length == 0)
    return std::nullopt;
  if (from > size - length) return -1;
  int32_t starts = size - length - from + 1;
  return OrMinusOne(FindInSteps<Ref>(thread, starts,
                                     [&](int32_t begin, int32_t end) {
                                       return FindBytes(At<uint8_t>(value, from), begin, end,
                                                        At<uint8_t>(wanted, 0), length);
                                     }),
                    from, starts);
}

}  // namespace

NativeTable StringSearchIntrinsics() {
  constexpr std::string_view kNarrow = "java/lang/StringLatin1";
  constexpr std::string_view kWide = "java/lang/StringUTF16";
  static constexpr NativeEntry kEntries[] = {
      Leaf<LengthOf>(jdk::kString, "length", "()I"),
      Leaf<CharAt>(jdk::kString, "charAt", "(I)C"),
      Leaf<CodePointAt>(jdk::kString, "codePointAt", "(I)I"),
      Leaf<Equals>(jdk::kString, "equals", "(Ljava/lang/Object;)Z"),
      Leaf<HashCode>(jdk::kString, "hashCode", "()I"),
      Leaf<CompareTo>(jdk::kString, "compareTo", "(Ljava/lang/String;)I"),
      Leaf<CompareIgnoringCase>(jdk::kString, "compareToIgnoreCase", "(Ljava/lang/String;)I"),
      Leaf<CompareForComparator>("java/lang/String$CaseInsensitiveComparator", "compare",
                                 "(Ljava/lang/String;Ljava/lang/String;)I"),
      Leaf<EqualsIgnoringCase>(jdk::kString, "equalsIgnoreCase", "(Ljava/lang/String;)Z"),
      Leaf<RegionMatches>(jdk::kString, "regionMatches", "(ILjava/lang/String;II)Z"),
      Leaf<StartsWithAt>(jdk::kString, "startsWith", "(Ljava/lang/String;I)Z"),
      Leaf<StartsWith>(jdk::kString, "startsWith", "(Ljava/lang/String;)Z"),
      Leaf<EndsWith>(jdk::kString, "endsWith", "(Ljava/lang/String;)Z"),
      Leaf<IndexOfChar>(jdk::kString, "indexOf", "(I)I"),
      Leaf<IndexOfCharFrom>(jdk::kString, "indexOf", "(II)I"),
      Leaf<LastIndexOfChar>(jdk::kString, "lastIndexOf", "(I)I"),
      Leaf<LastIndexOfCharFrom>(jdk::kString, "lastIndexOf", "(II)I"),
      Leaf<IndexOfString>(jdk::kString, "indexOf", "(Ljava/lang/String;)I"),
      Leaf<IndexOfStringFrom>(jdk::kString, "indexOf", "(Ljava/lang/String;I)I"),
      Leaf<LastIndexOfStringFrom>(jdk::kString, "lastIndexOf", "(Ljava/lang/String;I)I"),
      GW_LONG_LOOP(SameBytes, (), kNarrow, "equals", "([B[B)Z"),
      GW_LONG_LOOP(HashOfChars, (uint8_t), kNarrow, "hashCode", "([B)I"),
      GW_LONG_LOOP(HashOfChars, (char16_t), kWide, "hashCode", "([B)I"),
      GW_LONG_LOOP(IndexOfUnit, (uint8_t), kNarrow, "indexOfChar", "([BIII)I"),
      GW_LONG_LOOP(IndexOfUnit, (char16_t), kWide, "indexOfChar", "([BIII)I"),
      GW_LONG_LOOP(IndexOfBytes, (), kNarrow, "indexOf", "([BI[BII)I"),
  };
  return kEntries;
}

}  // namespace gangway
