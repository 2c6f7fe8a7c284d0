// Gives the library's Java code the image of modules that the VM has already mapped, so that
// reading a resource from it needs no second mapping.
#include "runtime/classfile/jimage.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Null for any other image than the VM's own, which the library then opens as a file.
Object* MappedImage(JavaThread& thread, Handle path) {
  if (ToUtf8(thread, *path) != thread.vm().options().java_home + "/lib/modules") return nullptr;
  std::span<const uint8_t> bytes = thread.vm().image().bytes();
  Local buffer(thread, Construct(thread, jdk::kNewDirectByteBufferOfSegment,
                                 reinterpret_cast<int64_t>(bytes.data()),
                                 static_cast<int32_t>(bytes.size()), Handle(), Handle()));
  return buffer ? Call(thread, jdk::kByteBufferAsReadOnly, buffer).reference : nullptr;
}

}  // namespace

NativeTable LibraryImageNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<MappedImage>("jdk/internal/jimage/NativeImageBuffer", "getNativeMap",
                          "(Ljava/lang/String;)Ljava/nio/ByteBuffer;"),
  };
  return kEntries;
}

}  // namespace gangway
