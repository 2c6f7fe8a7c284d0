#include "runtime/classfile/jimage.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/os/pages.h"
#include "base/status.h"
#include "runtime/classfile/descriptor.h"

namespace gangway::classfile {
namespace {

// It is in the machine's byte order, as are the two tables after it.
struct Header {
  uint32_t magic;
  uint32_t version;
  uint32_t flags;
  uint32_t resource_count;
  uint32_t slot_count;
  uint32_t locations_size;
  uint32_t strings_size;
};

constexpr uint32_t kMagic = 0xCAFEDADA;
constexpr uint32_t kVersion = 0x00010000;
constexpr uint32_t kHashPrime = 0x01000193;

uint32_t HashName(uint32_t seed, std::string_view module, std::string_view path) {
  for (const std::string_view part : {std::string_view("/"), module, std::string_view("/"), path}) {
    for (const unsigned char c : part) seed = (seed * kHashPrime) ^ c;
  }
  return seed & INT32_MAX;
}

bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

struct JImage::Location {
  enum Kind : uint8_t {
    kEnd,
    kModule,
    kParent,
    kBase,
    kExtension,
    kOffset,
    kCompressedSize,
    kSize,
    kCount
  };
  uint64_t values[kCount] = {};
};

absl::StatusOr<std::unique_ptr<JImage>> JImage::Open(const std::string& path) {
  const std::string context = "cannot read the class library " + path;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return SystemFailure(errno, context);
  struct stat info = {};
  void* start = fstat(file, &info) != 0
                    ? MAP_FAILED
                    : mmap(nullptr, info.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  const int error = errno;
  close(file);
  if (start == MAP_FAILED && error == EAGAIN)
    return ResourceExhaustedError(context + ": the process may lock no more; raise ulimit -l");
  if (start == MAP_FAILED) return SystemFailure(error, context);

  std::unique_ptr<JImage> image(
      new JImage({static_cast<const uint8_t*>(start), static_cast<size_t>(info.st_size)}));
  if (const absl::Status status = image->ReadIndex(); !status.ok()) {
    return DataLossError(context + ": " + std::string(status.message()) +
                         "; build or install Gangway again");
  }
  return image;
}

JImage::~JImage() { UnmapPages(const_cast<uint8_t*>(bytes_.data()), bytes_.size()); }

absl::Status JImage::ReadIndex() {
  const auto* header = reinterpret_cast<const Header*>(bytes_.data());
  if (bytes_.size() < sizeof(Header) || header->magic != kMagic || header->version != kVersion) {
    return DataLossError("it is not a jimage file of version 1.0");
  }
  slot_count_ = header->slot_count;
  const size_t index_size =
      sizeof(Header) + size_t{slot_count_} * 8 + header->locations_size + header->strings_size;
  if (slot_count_ == 0 || index_size > bytes_.size()) return DataLossError("it is truncated");
  redirects_ = reinterpret_cast<const int32_t*>(header + 1);
  location_offsets_ = reinterpret_cast<const uint32_t*>(redirects_ + slot_count_);
  locations_ = reinterpret_cast<const uint8_t*>(location_offsets_ + slot_count_);
  strings_ = reinterpret_cast<const char*>(locations_ + header->locations_size);
  resources_ = bytes_.subspan(index_size);
  // jlink writes the lists of packages last, so a file that was cut short lacks them.
  if (ModuleOfPackage("java/lang").empty() || Find("java.base", "java/lang/Object.class").empty()) {
    return DataLossError("it is truncated or compressed");
  }
  return absl::OkStatus();
}

// A location is a list of values. Each is a byte that holds its kind and its length, and then that
// many bytes, the highest first.
JImage::Location JImage::LocationAt(uint32_t slot) const {
  Location location;
  const uint8_t* at = locations_ + location_offsets_[slot];
  for (int kind = *at >> 3; kind != Location::kEnd && kind < Location::kCount; kind = *at >> 3) {
    for (int length = (*at++ & 7) + 1; length > 0; --length) {
      location.values[kind] = location.values[kind] << 8 | *at++;
    }
  }
  return location;
}

bool JImage::HasName(const Location& location, std::string_view module,
                     std::string_view path) const {
  const auto part = [&](Location::Kind kind) {
    return std::string_view(strings_ + location.values[kind]);
  };
  const std::string_view parent = part(Location::kParent);
  const std::string_view extension = part(Location::kExtension);
  return part(Location::kModule) == module &&
         (parent.empty() || (ConsumePrefix(path, parent) && ConsumePrefix(path, "/"))) &&
         ConsumePrefix(path, part(Location::kBase)) &&
         (extension.empty() || ConsumePrefix(path, ".")) && path == extension;
}

std::span<const uint8_t> JImage::Find(std::string_view module, std::string_view path) const {
  // A redirect is the complement of a slot, or the seed for a second hash.
  const int32_t redirect = redirects_[HashName(kHashPrime, module, path) % slot_count_];
  if (redirect == 0) return {};
  const Location location =
      LocationAt(redirect < 0 ? ~redirect : HashName(redirect, module, path) % slot_count_);
  const uint64_t offset = location.values[Location::kOffset];
  const uint64_t size = location.values[Location::kSize];
  if (!HasName(location, module, path) || location.values[Location::kCompressedSize] != 0 ||
      offset + size > resources_.size()) {
    return {};
  }
  return resources_.subspan(offset, size);
}

std::string_view JImage::ModuleOfPackage(std::string_view internal_package) const {
  if (internal_package.find('.') != std::string_view::npos) return {};
  // There is an entry for each module that has this folder, even if only for a subpackage.
  struct Entry {
    uint32_t is_empty;
    uint32_t module;
  } entry = {};
  std::span<const uint8_t> entries = Find("packages", BinaryName(internal_package));
  for (; entries.size() >= sizeof(entry); entries = entries.subspan(sizeof(entry))) {
    std::memcpy(&entry, entries.data(), sizeof(entry));
    if (entry.is_empty == 0) return strings_ + entry.module;
  }
  return {};
}

}  // namespace gangway::classfile
