// The natives of ObjectStreamClass. Whether a class has a static initialiser goes into its default
// serialVersionUID, and reflection cannot tell.
#include "runtime/jdk/natives/native.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

bool HasStaticInitializer(JavaThread& thread, Handle mirror) {
  Class& type = ClassOfMirror(thread, *mirror);
  return InitializeClass(thread, type) && type.FindMethod("<clinit>", "()V") != nullptr;
}

}  // namespace

NativeTable SerializationNatives() {
  constexpr std::string_view kType = "java/io/ObjectStreamClass";
  static constexpr NativeEntry kEntries[] = {
      NoOp(kType, "initNative", "()V"),
      Native<HasStaticInitializer>(kType, "hasStaticInitializer", "(Ljava/lang/Class;)Z"),
  };
  return kEntries;
}

}  // namespace gangway
