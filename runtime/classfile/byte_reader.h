// Reads big-endian numbers from bytes that may end too soon. A read past the end yields zero and is
// remembered, so a caller may check once after many reads.
#ifndef GANGWAY_RUNTIME_CLASSFILE_BYTE_READER_H_
#define GANGWAY_RUNTIME_CLASSFILE_BYTE_READER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/classfile/constant_pool.h"

namespace gangway::classfile {

class ByteReader {
 public:
  explicit ByteReader(std::span<const uint8_t> bytes)
      : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  const uint8_t* position() const { return at_; }
  size_t remaining() const { return static_cast<size_t>(end_ - at_); }
  bool truncated() const { return truncated_; }
  // Whether the reads used up the bytes exactly.
  bool finished() const { return at_ == end_ && !truncated_; }

  uint8_t U8() { return Skip(1) ? at_[-1] : 0; }
  uint16_t U16() { return Skip(2) ? ReadU16(at_ - 2) : 0; }
  uint32_t U32() { return Skip(4) ? ReadU32(at_ - 4) : 0; }
  std::span<const uint8_t> Bytes(size_t count) {
    return Skip(count) ? std::span(at_ - count, count) : std::span<const uint8_t>();
  }

  bool Skip(size_t count) {
    if (count > remaining()) [[unlikely]] {
      at_ = end_;
      truncated_ = true;
      return false;
    }
    at_ += count;
    return true;
  }

 private:
  const uint8_t* at_;
  const uint8_t* end_;
  bool truncated_ = false;
};

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_BYTE_READER_H_
