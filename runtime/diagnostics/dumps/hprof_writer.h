// Writes the framing of an HPROF file. That is a series of big-endian records, each with its
// length. The heap's roots and objects are "items", which are packed into records called segments.
// Identifiers take 8 bytes.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_HPROF_WRITER_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_HPROF_WRITER_H_

#include <cstdint>
#include <cstdio>
#include <string_view>

namespace gangway {

class HprofWriter {
 public:
  enum class Record : uint8_t {
    kText = 0x01,
    kClass = 0x02,
    kFrame = 0x04,
    kTrace = 0x05,
    kSegment = 0x1c,
    kEnd = 0x2c,
  };
  enum class Item : uint8_t {
    kGlobalRoot = 0x01,
    kFrameRoot = 0x03,
    kClassRoot = 0x05,
    kThreadRoot = 0x08,
    kClass = 0x20,
    kInstance = 0x21,
    kObjectArray = 0x22,
    kPrimitiveArray = 0x23,
  };
  // A segment's length has 32 bits, so longer arrays are cut short.
  static constexpr uint64_t kMaxItemBytes = 0xffff0000;

  // The file must be seekable, since lengths are filled in afterwards. Only Finish reports errors.
  explicit HprofWriter(std::FILE* file);

  // A record runs until the next one begins.
  HprofWriter& Begin(Record record);
  // Starts a new segment if need be. `bytes` is needed only for an item that may exceed a gibibyte.
  HprofWriter& Begin(Item item, uint64_t bytes = 0);
  // False if anything could not be written.
  [[nodiscard]] bool Finish();

  HprofWriter& Number(uint64_t value, size_t bytes) {
    if (used_ + sizeof(value) > sizeof(buffer_)) Flush();
    value = __builtin_bswap64(value << (64 - 8 * bytes));
    __builtin_memcpy(buffer_ + used_, &value, sizeof(value));
    used_ += bytes;
    return *this;
  }
  HprofWriter& U1(uint64_t value) { return Number(value, 1); }
  HprofWriter& U2(uint64_t value) { return Number(value, 2); }
  HprofWriter& U4(uint64_t value) { return Number(value, 4); }
  HprofWriter& Id(const void* address) { return Number(reinterpret_cast<uintptr_t>(address), 8); }
  HprofWriter& Bytes(std::string_view bytes);

 private:
  uint64_t position() const { return flushed_ + used_; }
  void Flush();
  void EndRecord();

  std::FILE* file_;
  uint64_t flushed_ = 0;
  // Where the body of the open record begins in the file, or 0 before the first.
  uint64_t record_start_ = 0;
  bool in_segment_ = false;
  bool failed_ = false;
  size_t used_ = 0;
  char buffer_[1 << 16];
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_HPROF_WRITER_H_
