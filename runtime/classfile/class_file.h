// Parses a class file, and checks its format (JVMS 4.8). The result refers to the bytes only by
// offset, so a loader can copy them anywhere and read the details on demand.
#ifndef GANGWAY_RUNTIME_CLASSFILE_CLASS_FILE_H_
#define GANGWAY_RUNTIME_CLASSFILE_CLASS_FILE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/classfile/versions.h"

namespace gangway::classfile {

// A field or a method. Its name, descriptor and constant value are indices into the constant pool.
// Here and in ClassFile, `attributes` is the offset of the count that begins a list of attributes.
struct MemberInfo {
  uint16_t access = 0;
  uint16_t name = 0;
  uint16_t descriptor = 0;
  uint16_t constant_value = 0;  // Of a static field, or 0.
  uint32_t attributes = 0;
  uint32_t code = 0;  // The offset of the Code attribute's max_stack, or 0.
};

struct ClassFile {
  uint16_t major_version = 0;
  uint16_t access = 0;
  uint16_t this_class = 0;
  uint16_t super_class = 0;
  std::vector<uint32_t> constant_offsets;  // As ConstantPool takes them.
  std::vector<uint16_t> interfaces;
  std::vector<MemberInfo> fields;
  std::vector<MemberInfo> methods;
  uint32_t attributes = 0;
};

enum class Trust : uint8_t {
  kUntrusted,
  kTrusted,  // For the class library. Only bounds are checked.
};

// The class files that one VM can run.
struct VersionLimit {
  uint16_t library_version;
  bool allows_preview;
};

// kInvalidArgument stands for ClassFormatError and kUnimplemented for
// UnsupportedClassVersionError. The message names the cause. Without a limit, it accepts any
// version that some VM might run.
absl::StatusOr<ClassFile> ParseClassFile(std::span<const uint8_t> bytes, Trust trust,
                                         std::optional<VersionLimit> limit = {});

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_CLASS_FILE_H_
