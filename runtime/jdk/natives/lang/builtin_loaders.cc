// Replaces a few Java methods of the library's built-in class loaders and of its reader of system
// modules, so that a VM starts sooner.
#include <array>
#include <span>
#include <string>

#include "runtime/classfile/jimage.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/class_path/class_path.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The loader asks this before each use of its class path, so here a restored VM can make that path
// just in time.
bool HasClassPath(JavaThread& thread, Handle loader) {
  return UrlClassPathOf(thread, loader) != nullptr;
}

// A module's reader takes its resources from the VM's view of the image. The library's own view
// would start the NIO file system and map the image a second time.
std::span<const uint8_t> FindResource(JavaThread& thread, Handle reader, Handle name) {
  if (!name) {
    Throw(thread, kNullPointerException);
  } else if (GetField(thread, *reader, jdk::kSystemModuleReaderClosed)) {
    Throw(thread, jdk::kIOException, "ModuleReader is closed");
  } else {
    return thread.vm().image().Find(
        ToModifiedUtf8(thread, GetField(thread, *reader, jdk::kSystemModuleReaderModule)),
        ToModifiedUtf8(thread, *name));
  }
  return {};
}

// Only a missing resource has no address; an empty one has.
bool ContainsResource(JavaThread& thread, Handle reader, Handle name) {
  return FindResource(thread, reader, name).data() != nullptr;
}

Object* ReadResource(JavaThread& thread, Handle reader, Handle name) {
  const std::span<const uint8_t> bytes = FindResource(thread, reader, name);
  Local result(thread, bytes.data() == nullptr ? nullptr : NewByteArray(thread, bytes));
  if (result) {
    result.set(Call(thread, jdk::kByteBufferWrap, result).reference);
  }
  if (thread.has_exception()) return nullptr;
  return Call(thread, jdk::kOptionalOfNullable, result).reference;
}

void ReleaseResource(JavaThread& thread, Handle /*reader*/, Handle buffer) {
  if (!buffer) Throw(thread, kNullPointerException);
}

}  // namespace

NativeTable BuiltinLoaderNatives() {
  constexpr std::string_view kReader = jdk::kSystemModuleReader;
  static constexpr std::array kTable = {
      Native<HasClassPath>(jdk::kBuiltinClassLoader, "hasClassPath", "()Z"),
      Native<ContainsResource>(kReader, "containsImageLocation", "(Ljava/lang/String;)Z"),
      Native<ReadResource>(kReader, "read", "(Ljava/lang/String;)Ljava/util/Optional;"),
      Native<ReleaseResource>(kReader, "release", "(Ljava/nio/ByteBuffer;)V"),
  };
  return kTable;
}

}  // namespace gangway
