#include "runtime/jdk/class_path/jar.h"

#include <zlib.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/os/system_memory.h"
#include "base/text.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/class_path/regular_file.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/scratch.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Offsets in the three kinds of record, from the zip specification.
struct End {
  static constexpr uint32_t kSignature = 0x06054b50;
  static constexpr size_t kCount = 10, kDirectoryBytes = 12, kDirectoryOffset = 16, kBytes = 22;
};
struct Central {
  static constexpr uint32_t kSignature = 0x02014b50;
  static constexpr size_t kFlags = 8, kMethod = 10, kStoredSize = 20, kSize = 24, kNameLength = 28,
                          kExtraLength = 30, kCommentLength = 32, kOffset = 42, kBytes = 46;
};
struct LocalHeader {
  static constexpr uint32_t kSignature = 0x04034b50;
  static constexpr size_t kNameLength = 26, kExtraLength = 28, kBytes = 30;
};
constexpr uint32_t kStored = 0;      // The compression method that is none.
constexpr uint32_t kEncrypted = 1;   // A bit of Central::kFlags.
constexpr uint32_t kZip64Extra = 1;  // The tag of a block in an extra field.
// What an entry of Jar::classes_ is taken to cost.
constexpr size_t kIndexBytesPerEntry = 64;

constexpr std::string_view kVersions = "META-INF/versions/";
constexpr int kOldestRelease = 8;

uint32_t Get16(const uint8_t* at) { return at[0] | at[1] << 8; }
uint32_t Get32(const uint8_t* at) { return Get16(at) | Get16(at + 2) << 16; }

// Whether the field's blocks fill it exactly, and none of them is zip64's.
bool IsOrdinaryExtraField(const uint8_t* extra, size_t bytes) {
  size_t at = 0;
  while (at + 4 <= bytes && Get16(extra + at) != kZip64Extra) at += 4 + Get16(extra + at + 2);
  return at == bytes;
}

std::optional<std::vector<uint8_t>> Inflate(std::vector<uint8_t>& deflated, uint32_t size) {
  std::vector<uint8_t> bytes;
  if (!TryReserve(bytes, size)) return {};
  bytes.resize(size);
  z_stream stream = {};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return {};
  stream.next_in = deflated.data();
  stream.avail_in = static_cast<uInt>(deflated.size());
  stream.next_out = bytes.data();
  stream.avail_out = size;
  const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  if (!whole) return {};
  return bytes;
}

}  // namespace

bool Jar::Charge(size_t bytes) {
  if (!account_->TryCharge(bytes, MemoryUse::kClasses)) return false;
  charged_ += bytes;
  return true;
}

bool Jar::AddEntry(const uint8_t* entry, std::string_view name) {
  const uint32_t method = Get16(entry + Central::kMethod);
  if ((Get16(entry + Central::kFlags) & kEncrypted) != 0 ||
      (method != kStored && method != Z_DEFLATED) ||
      !IsOrdinaryExtraField(entry + Central::kBytes + name.size(),
                            Get16(entry + Central::kExtraLength)) ||
      !classfile::IsValidModifiedUtf8(name) || name.ends_with(".class/")) {
    return false;
  }
  if (name.ends_with(".class")) {
    has_versions_ |= name.starts_with(kVersions);
    return classes_.emplace(name, entry).second;
  }
  std::string upper(name);
  absl::AsciiStrToUpper(&upper);
  if (upper == "META-INF/MANIFEST.MF") return std::exchange(manifest_entry_, entry) == nullptr;
  return !upper.starts_with("META-INF/") ||
         std::ranges::none_of(std::array{".SF", ".RSA", ".DSA", ".EC", "/INDEX.LIST"},
                              [&](const char* end) { return upper.ends_with(end); });
}

std::optional<std::vector<uint8_t>> Jar::ReadRange(JavaThread& thread, uint64_t offset,
                                                   uint64_t count) const {
  const uint64_t size = file_->size();
  if (offset > size || count > size - offset) return {};
  return ReadExactly(thread, count, [&](std::span<char> buffer) {
    return file_->Read(buffer, static_cast<int64_t>(offset));
  });
}

bool Jar::ReadDirectory(JavaThread& thread) {
  const uint64_t size = file_->size();
  // Without a comment, the end record is the last thing in the file.
  const auto end = ReadRange(thread, size - End::kBytes, End::kBytes);
  if (!end || Get32(end->data()) != End::kSignature) return false;
  const uint32_t count = Get16(end->data() + End::kCount);
  const uint64_t bytes = Get32(end->data() + End::kDirectoryBytes);
  const uint64_t archive_bytes = Get32(end->data() + End::kDirectoryOffset) + bytes + End::kBytes;
  if (archive_bytes > size) return false;
  archive_start_ = size - archive_bytes;
  if (bytes > kMostBufferedBytes || !Charge(bytes + count * kIndexBytesPerEntry)) return false;
  auto directory = ReadRange(thread, size - End::kBytes - bytes, bytes);
  if (!directory) return false;
  directory_ = *std::move(directory);
  classes_.reserve(count);
  size_t at = 0;
  for (uint32_t i = 0; i < count; ++i) {
    if (at + Central::kBytes > bytes) return false;
    const uint8_t* entry = &directory_[at];
    const std::string_view name(reinterpret_cast<const char*>(entry) + Central::kBytes,
                                Get16(entry + Central::kNameLength));
    at += Central::kBytes + name.size() + Get16(entry + Central::kExtraLength) +
          Get16(entry + Central::kCommentLength);
    if (at > bytes || Get32(entry) != Central::kSignature || !AddEntry(entry, name)) return false;
  }
  return at == bytes;
}

bool Jar::ReadManifest(JavaThread& thread) {
  if (manifest_entry_ != nullptr) {
    const auto bytes = Read(thread, manifest_entry_);
    if (!bytes) return false;
    auto manifest = Manifest::Parse({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
    constexpr size_t kBytesPerAttribute = 256;
    if (!manifest || !Charge(bytes->size() + manifest->attribute_count() * kBytesPerAttribute))
      return false;
    manifest_ = *std::move(manifest);
  }
  const std::string* multi_release = manifest_.Find("multi-release");
  has_versions_ &= multi_release != nullptr && absl::AsciiStrToLower(*multi_release) == "true";
  return !manifest_.seals_anything();
}

const uint8_t* Jar::FindClass(std::string_view name, int newest_release) const {
  auto find = [&](std::string_view path) {
    const auto found = classes_.find(path);
    return found == classes_.end() ? nullptr : found->second;
  };
  for (int release = newest_release; has_versions_ && release >= kOldestRelease; --release) {
    if (const uint8_t* entry = find(Cat(kVersions, release, '/', name))) return entry;
  }
  return find(name);
}

std::optional<std::vector<uint8_t>> Jar::Read(JavaThread& thread, const uint8_t* entry) const {
  const uint32_t size = Get32(entry + Central::kSize);
  const uint32_t stored_size = Get32(entry + Central::kStoredSize);
  Scratch scratch(thread.vm().memory());
  if (size > kMostBufferedBytes || !scratch.Cover(size_t{size} + stored_size)) return {};
  const uint64_t offset = archive_start_ + Get32(entry + Central::kOffset);
  const auto header = ReadRange(thread, offset, LocalHeader::kBytes);
  if (!header || Get32(header->data()) != LocalHeader::kSignature) return {};
  auto stored =
      ReadRange(thread,
                offset + LocalHeader::kBytes + Get16(header->data() + LocalHeader::kNameLength) +
                    Get16(header->data() + LocalHeader::kExtraLength),
                stored_size);
  if (!stored) return {};
  if (Get16(entry + Central::kMethod) != kStored) return Inflate(*stored, size);
  if (stored->size() != size) return {};
  return stored;
}

}  // namespace gangway
