#include "runtime/jdk/bindings/check.h"

#include <optional>

#include "base/text.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/class_file.h"
#include "runtime/link/load/modules.h"

namespace gangway::jdk {
namespace {

class LibraryClassFile {
 public:
  LibraryClassFile(const classfile::JImage& library, std::string_view name)
      : bytes_(library.Find(library.ModuleOfPackage(PackageNameOf(name)), Cat(name, ".class"))),
        file_(classfile::ParseClassFile(bytes_, classfile::Trust::kTrusted)) {}

  bool exists() const { return file_.ok(); }

  // Empty if the class does not declare it.
  std::optional<bool> IsStatic(std::string_view name, std::string_view descriptor) const {
    const classfile::ConstantPool pool(bytes_.data(), file_->constant_offsets);
    for (const auto& member : descriptor.starts_with('(') ? file_->methods : file_->fields) {
      if (pool.Utf8(member.name) == name && pool.Utf8(member.descriptor) == descriptor)
        return (member.access & classfile::kAccStatic) != 0;
    }
    return std::nullopt;
  }

 private:
  std::span<const uint8_t> bytes_;
  absl::StatusOr<classfile::ClassFile> file_;
};

// Null if the row is right.
const char* FaultOf(const Row& row, const LibraryClassFile& file) {
  const char* missing = row.presence == kAlways ? "is missing" : nullptr;
  if (row.is_class()) {
    if (!file.exists()) return missing;
    const bool can_make = file.IsStatic("<init>", "(Ljava/lang/String;)V").has_value();
    return row.kind == RowKind::kThrowable && !can_make ? "has no constructor that takes a message"
                                                        : nullptr;
  }
  if (!file.exists()) return nullptr;  // The class's own row says so.
  const std::optional<bool> is_static = file.IsStatic(row.name, row.descriptor);
  if (row.kind == RowKind::kInjectedField) return is_static ? "is declared already" : nullptr;
  if (!is_static) return missing;
  if (*is_static == (row.kind == RowKind::kStaticField || row.kind == RowKind::kStaticMethod))
    return nullptr;
  return *is_static ? "is static" : "is not static";
}

}  // namespace

std::vector<std::string> CheckBindings(const classfile::JImage& library,
                                       std::span<const Row> rows) {
  std::vector<std::string> faults;
  for (const Row& type : rows) {
    if (!type.is_class()) continue;
    const LibraryClassFile file(library, type.name);
    for (const Row& row : rows) {
      const char* fault = row.owner == type.owner ? FaultOf(row, file) : nullptr;
      if (fault == nullptr) continue;
      faults.push_back(row.is_class()
                           ? Cat(type.name, " ", fault)
                           : Cat(type.name, ".", row.name, ":", row.descriptor, " ", fault));
    }
  }
  return faults;
}

}  // namespace gangway::jdk
