#include "runtime/api/vm/memory_classes.h"

#include <string_view>
#include <unordered_map>

#include "runtime/api/error.h"
#include "runtime/classfile/class_file.h"
#include "runtime/jdk/class_path/application_loader.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

struct MemoryClass {
  std::span<const uint8_t> bytes;
  std::vector<std::string_view> supertypes;
};
using Undefined = std::unordered_map<std::string_view, MemoryClass>;

void Define(JavaThread& thread, LoaderData& loader, Undefined& undefined, std::string_view name) {
  auto taken = undefined.extract(name);
  if (taken.empty() || thread.has_exception()) return;
  if (!thread.stack().HasRoomToRecurse()) {
    ThrowStackOverflow(thread);
    return;
  }
  for (std::string_view super : taken.mapped().supertypes) Define(thread, loader, undefined, super);
  Local mirror(thread);
  if (!thread.has_exception()) DefineClass(thread, loader, {.bytes = taken.mapped().bytes}, mirror);
}

}  // namespace

size_t HashOfMemoryClass(std::span<const uint8_t> bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

gw_error* DefineMemoryClasses(JavaThread& thread, std::span<const std::vector<uint8_t>> files) {
  Undefined undefined;
  for (const std::vector<uint8_t>& bytes : files) {
    auto file = classfile::ParseClassFile(bytes, classfile::Trust::kUntrusted);
    if (!file.ok()) {
      bool too_new = absl::IsUnimplemented(file.status());
      Throw(thread, too_new ? kUnsupportedClassVersionError : kClassFormatError,
            Cat("Class ", undefined.size() + 1,
                " from memory: ", std::string(file.status().message())));
      return nullptr;
    }
    classfile::ConstantPool pool(bytes.data(), file->constant_offsets);
    std::string_view name = pool.Text(file->this_class);
    auto [added, is_new] = undefined.try_emplace(name, MemoryClass{bytes});
    if (!is_new) return Misuse("The class ", classfile::BinaryName(name), " was added twice");
    if (file->super_class != 0) file->interfaces.push_back(file->super_class);
    for (uint16_t index : file->interfaces) added->second.supertypes.push_back(pool.Text(index));
  }
  LoaderData* loader = ApplicationLoader(thread);
  while (loader != nullptr && !undefined.empty()) {
    Define(thread, *loader, undefined, undefined.begin()->first);
  }
  return nullptr;
}

}  // namespace gangway
