// Writes and reads what frames are saved as: a list of references, and numbers. Most numbers are
// small, and so are in LEB128.

#ifndef GANGWAY_INTERP_EXEC_FRAME_BYTES_H_
#define GANGWAY_INTERP_EXEC_FRAME_BYTES_H_

#include <array>
#include <cstring>

#include "interp/exec/dispatch.h"
#include "runtime/object/fields.h"
#include "runtime/vm/saved_frames.h"

namespace gangway::interp {

// Appends to a FrameCopy's bytes through a buffer, which is twice as fast as one byte at a time.
class FrameWriter {
 public:
  explicit FrameWriter(FrameCopy& copy) : copy_(copy) {}

  GW_INLINE void AddNumber(uint64_t number) {
    if (used_ > kFlushAt) Flush();
    size_t used = used_;
    for (; number >= 0x80; number >>= 7) buffer_[used++] = static_cast<uint8_t>(number | 0x80);
    buffer_[used] = static_cast<uint8_t>(number);
    used_ = used + 1;
  }
  // It must follow a number, which has left room for it.
  GW_INLINE void AddOffset(uint32_t offset) {
    std::memcpy(&buffer_[used_], &offset, sizeof(offset));
    used_ += sizeof(offset);
  }
  void AddReference(FrameReference reference) { copy_.references.push_back(reference); }
  // The frames need the stack up to here.
  void Cover(const Slot* end) { highest_ = std::max(highest_, end); }
  const Slot* highest() const { return highest_; }

  void Flush() {
    copy_.bytes.insert(copy_.bytes.end(), buffer_.begin(), buffer_.begin() + used_);
    used_ = 0;
  }

 private:
  static constexpr size_t kFlushAt = 512;
  static constexpr size_t kLongestNumber = 10;

  FrameCopy& copy_;
  const Slot* highest_ = nullptr;
  size_t used_ = 0;
  std::array<uint8_t, kFlushAt + kLongestNumber + sizeof(uint32_t)> buffer_;
};

class FrameReader {
 public:
  explicit FrameReader(const SavedFrames& frames)
      : bytes_(frames.bytes), references_(frames.references) {}

  GW_INLINE uint64_t TakeNumber() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = *bytes_++;
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }
  GW_INLINE uint32_t TakeOffset() {
    uint32_t offset = 0;
    std::memcpy(&offset, bytes_, sizeof(offset));
    bytes_ += sizeof(offset);
    return offset;
  }
  GW_INLINE Object* TakeReference(JavaThread& thread) {
    return LoadReference(thread, std::exchange(references_, references_ + ReferenceSize(thread)));
  }

 private:
  const uint8_t* bytes_;
  char* references_;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_FRAME_BYTES_H_
