#include "runtime/jdk/bindings/check.h"

#include <map>
#include <optional>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/class_file.h"
#include "runtime/link/load/modules.h"

namespace gangway::jdk {
namespace {

// The declarations of one class of the library.
class LibraryClassFile {
 public:
  LibraryClassFile(const classfile::JImage& library, std::string_view name)
      : bytes_(FindClassFile(library, name)),
        file_(classfile::ParseClassFile(bytes_, classfile::Trust::kTrusted)) {}

  bool exists() const { return !bytes_.empty(); }
  bool is_readable() const { return file_.ok(); }

  // Empty if the class itself declares no such field or method.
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

// Says what is wrong with a row, in words that follow its name. Null if the row is right.
const char* FaultOf(Release release, const Row& row, const LibraryClassFile& file) {
  if (!MayBeIn(release, row.presence)) return nullptr;
  const char* missing = MustBeIn(release, row.presence) ? "is missing" : nullptr;
  if (row.is_class()) {
    if (!file.exists()) return missing;
    if (!file.is_readable()) return "has a class file that this VM cannot read";
    const bool can_make = file.IsStatic("<init>", "(Ljava/lang/String;)V").has_value();
    return row.kind == RowKind::kThrowable && !can_make ? "has no constructor that takes a message"
                                                        : nullptr;
  }
  if (!file.is_readable()) return nullptr;  // The class's own row reports that.
  const std::optional<bool> is_static = file.IsStatic(row.name, row.descriptor);
  if (row.kind == RowKind::kInjectedField) return is_static ? "is declared already" : nullptr;
  if (!is_static) return missing;
  if (*is_static == (row.kind == RowKind::kStaticField || row.kind == RowKind::kStaticMethod))
    return nullptr;
  return *is_static ? "is static" : "is not static";
}

// Null if the entry is right.
const char* FaultOf(Release release, const NativeEntry& entry, const LibraryClassFile& file) {
  const std::optional<bool> is_static =
      file.is_readable() ? file.IsStatic(entry.name, entry.descriptor) : std::nullopt;
  if (!is_static) return MustBeIn(release, entry.presence) ? "is missing" : nullptr;
  if (*is_static) return entry.fits_static_method ? nullptr : "is static";
  return entry.fits_instance_method ? nullptr : "is not static";
}

}  // namespace

std::span<const uint8_t> FindClassFile(const classfile::JImage& library, std::string_view name) {
  return library.Find(library.ModuleOfPackage(PackageNameOf(name)), Cat(name, ".class"));
}

absl::StatusOr<Release> ReleaseOf(const classfile::JImage& library) {
  constexpr size_t kVersionOffset = 6;
  const std::span<const uint8_t> object = FindClassFile(library, kObject);
  if (object.size() < kVersionOffset + 2) return DataLossError("it has no java.lang.Object");
  const int version = object[kVersionOffset] << 8 | object[kVersionOffset + 1];
  for (const Release release : {Release::k17, Release::k25}) {
    if (version == static_cast<int>(release)) return release;
  }
  return FailedPreconditionError(Cat("it is that of Java ", version - classfile::kReleaseToMajor,
                                     ", and only those of OpenJDK 25 and 17 are supported"));
}

std::vector<std::string> CheckBindings(const classfile::JImage& library, std::span<const Row> rows,
                                       AbsentPackages absent) {
  const Release release = *ReleaseOf(library);
  std::vector<std::string> faults;
  for (const Row& type : rows) {
    if (!type.is_class() || !MayBeIn(release, type.presence)) continue;
    if (absent == AbsentPackages::kAreSkipped &&
        library.ModuleOfPackage(PackageNameOf(type.name)).empty()) {
      continue;
    }
    const LibraryClassFile file(library, type.name);
    for (const Row& row : rows) {
      const char* fault = row.owner == type.owner ? FaultOf(release, row, file) : nullptr;
      if (fault == nullptr) continue;
      faults.push_back(row.is_class()
                           ? Cat(type.name, " ", fault)
                           : Cat(type.name, ".", row.name, ":", row.descriptor, " ", fault));
    }
  }
  return faults;
}

std::vector<std::string> CheckNatives(const classfile::JImage& library,
                                      std::span<const NativeEntry> entries) {
  const Release release = *ReleaseOf(library);
  std::vector<std::string> faults;
  std::map<std::string_view, LibraryClassFile> files;
  std::set<std::pair<std::string, bool>> seen;
  for (const NativeEntry& entry : entries) {
    if (*entry.descriptor == '\0') continue;  // The VM makes this method up.
    if (!MayBeIn(release, entry.presence)) continue;
    const std::string method = Cat(entry.type, ".", entry.name, ":", entry.descriptor);
    const LibraryClassFile& file = files.try_emplace(entry.type, library, entry.type).first->second;
    // Of two entries, the order of the tables would decide which one is used.
    const bool is_first = seen.emplace(method, entry.leaf != nullptr).second;
    if (const char* fault = is_first ? FaultOf(release, entry, file) : "is listed twice")
      faults.push_back(Cat(method, " ", fault));
  }
  return faults;
}

std::vector<std::string> CheckAllBindings(const classfile::JImage& library) {
  std::vector<std::string> faults = CheckBindings(library, Rows(*ReleaseOf(library)));
  for (const std::string& fault : CheckNatives(library, AllNativeEntries()))
    faults.push_back(Cat("the native ", fault));
  return faults;
}

}  // namespace gangway::jdk
