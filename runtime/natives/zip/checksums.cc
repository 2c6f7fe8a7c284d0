#include <zlib.h>

#include <algorithm>

#include "runtime/natives/native.h"
#include "runtime/natives/zip/byte_range.h"

namespace gangway {
namespace {

constexpr int32_t kBytesBetweenPolls = 64 << 10;

template <auto Update>
int32_t OfRange(JavaThread& thread, int32_t sum, ByteRange bytes) {
  while (bytes.length > 0 && thread.Poll()) {
    int32_t step = std::min(bytes.length, kBytesBetweenPolls);
    sum = static_cast<int32_t>(Update(static_cast<uint32_t>(sum), bytes.data(), step));
    bytes.Skip(step);
  }
  return sum;
}

template <auto Update>
int32_t OfByte(JavaThread& thread, int32_t sum, int32_t value) {
  auto byte = static_cast<uint8_t>(value);
  return static_cast<int32_t>(Update(static_cast<uint32_t>(sum), &byte, 1));
}

template <auto Update>
int32_t OfArray(JavaThread& thread, int32_t sum, Handle array, int32_t offset, int32_t length) {
  return OfRange<Update>(thread, sum, {array, offset, length});
}

template <auto Update>
int32_t OfBuffer(JavaThread& thread, int32_t sum, int64_t address, int32_t offset, int32_t length) {
  return OfRange<Update>(thread, sum, {{}, address + offset, length});
}

}  // namespace

NativeTable ChecksumNatives() {
  constexpr std::string_view kCrc = "java/util/zip/CRC32";
  constexpr std::string_view kAdler = "java/util/zip/Adler32";
  static constexpr NativeEntry kEntries[] = {
      Leaf<OfByte<crc32>>(kCrc, "update", "(II)I"),
      Native<OfArray<crc32>>(kCrc, "updateBytes0", "(I[BII)I"),
      Native<OfBuffer<crc32>>(kCrc, "updateByteBuffer0", "(IJII)I"),
      Leaf<OfByte<adler32>>(kAdler, "update", "(II)I"),
      Native<OfArray<adler32>>(kAdler, "updateBytes", "(I[BII)I"),
      Native<OfBuffer<adler32>>(kAdler, "updateByteBuffer", "(IJII)I"),
  };
  return kEntries;
}

}  // namespace gangway
