// Intrinsics that encode and decode UTF-8, for whole strings and for the coders of streams. They
// convert between the Java arrays in place, and what to do about malformed input stays the
// library's decision.
#include <algorithm>
#include <bit>
#include <span>

#include "runtime/jdk/intrinsics/text_access.h"

namespace gangway {
namespace {

bool IsSurrogate(uint32_t c) { return c >= 0xd800 && c < 0xe000; }

// Decode and Encode convert as much as they can, and advance both spans past it. They stop before a
// character that is malformed, is cut off or does not fit.
void Decode(std::span<uint8_t>& in, std::span<char16_t>& out) {
  constexpr uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  while (!in.empty() && !out.empty()) {
    uint32_t c = in[0];
    size_t size = 1;
    if (c >= 0x80) {
      size = std::countl_one(static_cast<uint8_t>(c));
      if (size < 2 || size > 4 || size > in.size()) return;
      c &= 0x7f >> size;
      for (uint8_t next : in.subspan(1, size - 1)) {
        if ((next & 0xc0) != 0x80) return;
        c = c << 6 | (next & 0x3f);
      }
      if (c < kSmallest[size] || c > 0x10ffff || IsSurrogate(c)) return;
      if (size == 4) {
        if (out.size() < 2) return;
        out[0] = static_cast<char16_t>(0xd800 + ((c - 0x10000) >> 10));
        out = out.subspan(1);
        c = 0xdc00 | (c & 0x3ff);
      }
    }
    out[0] = static_cast<char16_t>(c);
    out = out.subspan(1);
    in = in.subspan(size);
  }
}

template <typename Char>
void Encode(std::span<Char>& in, std::span<uint8_t>& out) {
  constexpr uint8_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  while (!in.empty()) {
    uint32_t c = in[0];
    if (IsSurrogate(c)) {
      uint32_t low = in.size() > 1 ? in[1] : 0;
      if (c >= 0xdc00 || (low & 0xfc00) != 0xdc00) return;
      c = 0x10000 + ((c & 0x3ff) << 10 | (low & 0x3ff));
    }
    size_t more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    if (more >= out.size()) return;
    out[0] = static_cast<uint8_t>(kLeads[more] | c >> 6 * more);
    for (size_t i = 1; i <= more; ++i) out[i] = 0x80 | (c >> 6 * (more - i) & 0x3f);
    out = out.subspan(more + 1);
    in = in.subspan(more == 3 ? 2 : 1);
  }
}

// Gives the index after the last character written. At malformed bytes it declines, and the library
// starts again and writes over what was decoded before them.
std::optional<int32_t> DecodeString(JavaThread& thread, Object* bytes, int32_t begin, int32_t end,
                                    Object* value, int32_t index) {
  int64_t count = int64_t{end} - begin;
  if (!Holds(bytes, begin, count) || !Holds(value, index, count, 2) || count > kShortWork)
    return std::nullopt;
  std::span<uint8_t> in(At<uint8_t>(bytes, begin), count);
  std::span<char16_t> out(At<char16_t>(value, index), count);
  Decode(in, out);
  return in.empty() ? std::optional<int32_t>(index + count - out.size()) : std::nullopt;
}

// Takes only Latin-1 text that is not all ASCII. The library copies ASCII in one piece, and calls
// EncodeWideString for UTF-16.
std::optional<Object*> EncodeLatin1String(JavaThread& thread, int8_t coder, Object* value) {
  std::span<uint8_t> in(At<uint8_t>(value, 0), value->length());
  if (coder != kLatin1 || in.size() > kShortWork / 2 || UnionOf(in.data(), value->length()) < 0x80)
    return std::nullopt;
  size_t size = in.size() + std::ranges::count_if(in, [](uint8_t c) { return c >= 0x80; });
  Object* bytes = TryNewArray(thread, BasicType::kByte, static_cast<int32_t>(size));
  if (bytes == nullptr) return std::nullopt;
  std::span<uint8_t> out(At<uint8_t>(bytes, 0), size);
  Encode(in, out);
  return bytes;
}

// Goes over the text twice: first to measure the result, and then to fill its array. A lone
// surrogate becomes a question mark if `replace` is set, and otherwise throws.
Object* EncodeWideString(JavaThread& thread, Handle value, bool replace) {
  const int32_t length = value->length() / 2;
  Local bytes(thread);
  while (true) {
    int64_t size = 0;
    for (int32_t done = 0; done < length;) {
      if (!thread.Poll()) return nullptr;
      uint8_t buffer[4096];
      std::span<char16_t> in(At<char16_t>(value, done), length - done);
      std::span<uint8_t> out(buffer);
      Encode(in, out);
      done = length - static_cast<int32_t>(in.size());
      if (out.size() == sizeof(buffer)) {  // A lone surrogate.
        if (!replace) return Call(thread, jdk::kStringThrowUnmappable, done).reference;
        buffer[0] = '?';
        out = out.subspan(1);
        ++done;
      }
      int64_t count = out.data() - buffer;
      if (Holds(bytes.get(), size, count)) std::copy_n(buffer, count, At<uint8_t>(bytes, size));
      size += count;
    }
    if (bytes) return *bytes;
    bytes.set(NewArray(thread, BasicType::kByte,
                       static_cast<int32_t>(std::min<int64_t>(size, INT32_MAX))));
    if (!bytes) return nullptr;
  }
}

// The elements of a ByteBuffer or CharBuffer between its position and its limit, or as many of them
// as a leaf may work on. Advance moves the position past those that have been dropped from `rest`.
template <typename T>
class BufferWindow {
 public:
  BufferWindow(JavaThread& thread, Object* buffer)
      : thread_(thread),
        buffer_(buffer),
        position_(GetField(thread, buffer, jdk::kBufferPosition)) {
    Object* array =
        GetField(thread, buffer, kIsBytes ? jdk::kByteBufferArray : jdk::kCharBufferArray);
    int64_t start = int64_t{GetField(thread, buffer,
                                     kIsBytes ? jdk::kByteBufferOffset : jdk::kCharBufferOffset)} +
                    position_;
    int64_t count = std::min<int64_t>(
        int64_t{GetField(thread, buffer, jdk::kBufferLimit)} - position_, kShortWork / 2);
    if (Holds(array, start, count)) rest = std::span<T>(At<T>(array, start), count);
    size_ = rest.size();
  }

  void Advance() {
    SetField(thread_, buffer_, jdk::kBufferPosition,
             position_ + static_cast<int32_t>(size_ - rest.size()));
  }

  std::span<T> rest;

 private:
  static constexpr bool kIsBytes = sizeof(T) == 1;

  JavaThread& thread_;
  Object* buffer_;
  int32_t position_;
  size_t size_;
};

// Converts all that it can and then always declines, so the library's code sees only the rest, and
// reports why the work stopped. The library has checked that both buffers have arrays.
template <typename From, typename To, void (*Convert)(std::span<From>&, std::span<To>&)>
Done ConvertBuffer(JavaThread& thread, Object* self, Object* from, Object* to) {
  BufferWindow<From> in(thread, from);
  // The library is quick on ASCII, up to the first character that is not.
  if (UnionOf(in.rest.data(), static_cast<int32_t>(in.rest.size())) < 0x80) return Done::kNo;
  BufferWindow<To> out(thread, to);
  Convert(in.rest, out.rest);
  in.Advance();
  out.Advance();
  return Done::kNo;
}

}  // namespace

NativeTable Utf8Intrinsics() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<DecodeString>(jdk::kString, "decodeUTF8_UTF16", "([BII[BIZ)I"),
      Leaf<EncodeLatin1String>(jdk::kString, "encodeUTF8", "(B[BZ)[B"),
      Native<EncodeWideString>(jdk::kString, "encodeUTF8_UTF16", "([BZ)[B"),
      Leaf<ConvertBuffer<uint8_t, char16_t, Decode>>(
          "sun/nio/cs/UTF_8$Decoder", "decodeArrayLoop",
          "(Ljava/nio/ByteBuffer;Ljava/nio/CharBuffer;)Ljava/nio/charset/CoderResult;"),
      Leaf<ConvertBuffer<char16_t, uint8_t, Encode<char16_t>>>(
          "sun/nio/cs/UTF_8$Encoder", "encodeArrayLoop",
          "(Ljava/nio/CharBuffer;Ljava/nio/ByteBuffer;)Ljava/nio/charset/CoderResult;"),
  };
  return kEntries;
}

}  // namespace gangway
