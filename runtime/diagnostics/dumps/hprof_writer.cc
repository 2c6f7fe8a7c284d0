#include "runtime/diagnostics/dumps/hprof_writer.h"

#include <chrono>

namespace gangway {
namespace {

constexpr uint64_t kSegmentBytes = uint64_t{1} << 30;
constexpr size_t kLengthBytes = 4;

}  // namespace

HprofWriter::HprofWriter(std::FILE* file) : file_(file) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  Bytes("JAVA PROFILE 1.0.2").U1(0).U4(sizeof(uint64_t));
  Number(now / std::chrono::milliseconds(1), sizeof(uint64_t));
}

HprofWriter& HprofWriter::Begin(Record record) {
  EndRecord();
  U1(static_cast<uint8_t>(record)).U4(0).U4(0);
  record_start_ = position();
  in_segment_ = record == Record::kSegment;
  return *this;
}

HprofWriter& HprofWriter::Begin(Item item, uint64_t bytes) {
  if (!in_segment_ || position() - record_start_ + bytes > kSegmentBytes) Begin(Record::kSegment);
  return U1(static_cast<uint8_t>(item));
}

HprofWriter& HprofWriter::Bytes(std::string_view bytes) {
  if (used_ + bytes.size() > sizeof(buffer_)) Flush();
  if (bytes.size() > sizeof(buffer_)) {
    failed_ |= std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1;
    flushed_ += bytes.size();
  } else {
    used_ += bytes.copy(buffer_ + used_, bytes.size());
  }
  return *this;
}

bool HprofWriter::Finish() {
  Begin(Record::kEnd).Flush();
  return !failed_ && std::fflush(file_) == 0;
}

void HprofWriter::Flush() {
  failed_ |= std::fwrite(buffer_, 1, used_, file_) != used_;
  flushed_ += used_;
  used_ = 0;
}

// Goes back to fill in the length.
void HprofWriter::EndRecord() {
  if (record_start_ == 0) return;
  const uint32_t length = __builtin_bswap32(static_cast<uint32_t>(position() - record_start_));
  const uint64_t place = record_start_ - kLengthBytes;
  if (place >= flushed_) {
    __builtin_memcpy(buffer_ + (place - flushed_), &length, kLengthBytes);
  } else {
    failed_ |= fseeko(file_, static_cast<off_t>(place), SEEK_SET) != 0 ||
               std::fwrite(&length, kLengthBytes, 1, file_) != 1 || fseeko(file_, 0, SEEK_END) != 0;
  }
}

}  // namespace gangway
