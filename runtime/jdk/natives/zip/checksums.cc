// CRC32, Adler32 and CRC32C. The first two come from libdeflate. A long range is done in steps,
// with a safepoint between them.
#include <libdeflate.h>

#include <algorithm>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/zip/byte_range.h"
#include "runtime/jdk/natives/zip/crc32c.h"

namespace gangway {
namespace {

constexpr int32_t kBytesBetweenPolls = 64 << 10;

template <auto Update>
int32_t OfRange(JavaThread& thread, int32_t sum, ByteRange bytes) {
  while (bytes.length > 0 && thread.Poll()) {
    int32_t step = std::min(bytes.length, kBytesBetweenPolls);
    auto update = [&] {
      sum = static_cast<int32_t>(Update(static_cast<uint32_t>(sum), bytes.data(), step));
    };
    if (!AccessMemory(thread, update)) break;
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

// CRC32C passes the end of a range, where the others pass its length.
template <auto OfLength, typename Bytes>
int32_t UpTo(JavaThread& thread, int32_t sum, Bytes bytes, int32_t offset, int32_t end) {
  return OfLength(thread, sum, bytes, offset, end - offset);
}

}  // namespace

NativeTable ChecksumNatives() {
  constexpr std::string_view kCrc = "java/util/zip/CRC32";
  constexpr std::string_view kCrcC = "java/util/zip/CRC32C";
  constexpr std::string_view kAdler = "java/util/zip/Adler32";
  static constexpr NativeEntry kEntries[] = {
      Leaf<OfByte<libdeflate_crc32>>(kCrc, "update", "(II)I"),
      Native<OfArray<libdeflate_crc32>>(kCrc, "updateBytes0", "(I[BII)I"),
      Native<OfBuffer<libdeflate_crc32>>(kCrc, "updateByteBuffer0", "(IJII)I"),
      Native<UpTo<OfArray<Crc32c>, Handle>>(kCrcC, "updateBytes", "(I[BII)I"),
      Native<UpTo<OfBuffer<Crc32c>, int64_t>>(kCrcC, "updateDirectByteBuffer", "(IJII)I"),
      Leaf<OfByte<libdeflate_adler32>>(kAdler, "update", "(II)I"),
      Native<OfArray<libdeflate_adler32>>(kAdler, "updateBytes", "(I[BII)I"),
      Native<OfBuffer<libdeflate_adler32>>(kAdler, "updateByteBuffer", "(IJII)I"),
  };
  return kEntries;
}

}  // namespace gangway
