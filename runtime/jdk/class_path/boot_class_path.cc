#include "runtime/jdk/class_path/boot_class_path.h"

#include <string>
#include <vector>

#include "base/os/system_memory.h"
#include "base/text.h"
#include "runtime/classfile/class_file.h"
#include "runtime/classfile/jimage.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/modules.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {

Class* LoadFromBootClassPath(JavaThread& thread, std::string_view name) {
  if (thread.vm().options().FindProperty(kBootClassPathProperty) == nullptr) return nullptr;
  // The library's packages are not searched for here. Some are asked for while a jar is opened.
  const std::string_view package = PackageNameOf(name);
  if (!package.empty() && !thread.vm().image().ModuleOfPackage(package).empty()) return nullptr;
  const Local file(thread, NewString(thread, Cat(name, ".class")));
  if (!file) return nullptr;
  const Local stream(thread, Call(thread, jdk::kBootLoaderOpenResource, nullptr, file).reference);
  if (!stream) return nullptr;
  const Local array(thread, Call(thread, jdk::kInputStreamReadAll, stream).reference);
  if (array) Call(thread, jdk::kInputStreamClose, stream);
  if (thread.has_exception()) return nullptr;
  std::vector<uint8_t> bytes;
  if (!TryReserve(bytes, array->length())) return ThrowOutOfMemory(thread, "Metaspace");
  bytes.assign(array->elements<uint8_t>(), array->elements<uint8_t>() + array->length());
  // The boot loader takes a class file's format on trust, but this one may be damaged.
  const auto checked = classfile::ParseClassFile(bytes, classfile::Trust::kUntrusted);
  if (absl::IsInvalidArgument(checked.status()))
    return Throw(thread, kClassFormatError, std::string(checked.status().message()));
  Local mirror(thread);
  return DefineClass(thread, *thread.universe().boot_loader,
                     {.bytes = bytes, .expected_name = name}, mirror);
}

}  // namespace gangway
