// Reads the class library from the uncompressed `modules` file that jlink writes. Its layout is
//
//   header | redirects | location offsets | locations | strings | resources
//
// The redirects are the table of a perfect hash function, which maps the name "/module/path" of a
// resource to its location. A location gives the parts of that name, as offsets into the strings,
// and where the resource's bytes lie.
#ifndef GANGWAY_RUNTIME_CLASSFILE_JIMAGE_H_
#define GANGWAY_RUNTIME_CLASSFILE_JIMAGE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace gangway::classfile {

class JImage {
 public:
  // Maps the file, and keeps no descriptor. The file is part of the installation, so only its
  // header and its length are checked.
  static absl::StatusOr<std::unique_ptr<JImage>> Open(const std::string& path);

  JImage(const JImage&) = delete;
  JImage& operator=(const JImage&) = delete;
  ~JImage();

  // The bytes of a resource, such as "java/lang/Object.class" in "java.base". Empty if there is
  // none.
  std::span<const uint8_t> Find(std::string_view module, std::string_view path) const;
  // The module that has classes in a package such as "java/lang". Empty if there is none.
  std::string_view ModuleOfPackage(std::string_view internal_package) const;

  std::span<const uint8_t> bytes() const { return bytes_; }

 private:
  struct Location;

  explicit JImage(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  absl::Status ReadIndex();
  Location LocationAt(uint32_t slot) const;
  bool HasName(const Location& location, std::string_view module, std::string_view path) const;

  std::span<const uint8_t> bytes_;
  uint32_t slot_count_ = 0;
  const int32_t* redirects_ = nullptr;
  const uint32_t* location_offsets_ = nullptr;
  const uint8_t* locations_ = nullptr;
  const char* strings_ = nullptr;
  std::span<const uint8_t> resources_;
};

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_JIMAGE_H_
