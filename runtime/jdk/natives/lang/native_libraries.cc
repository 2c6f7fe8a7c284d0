// Replaces the loading of native libraries, of which none is ever opened. When the class library
// asks for one of its own whose natives are part of the VM, the request succeeds and does nothing.
// Any other gets an UnsatisfiedLinkError that says why.
#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/text.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

void Refuse(JavaThread& thread, std::string_view library) {
  Throw(
      thread, kUnsatisfiedLinkError,
      Cat("Cannot load ", library,
          ": JNI libraries are not supported. A host can bind native methods through the C API."));
}

void LoadByName(JavaThread& thread, Handle caller, Handle name) {
  constexpr std::array<std::string_view, 11> kBuiltIn = {
      "awt", "extnet", "jaas", "java", "jimage", "management", "management_ext",
      "net", "nio",    "rmi",  "zip"};
  std::string library = ToUtf8(thread, *name);
  if (caller && !ClassOfMirror(thread, *caller).loader->is_library()) {
    Refuse(thread, library);
  } else if (std::ranges::find(kBuiltIn, library) == kBuiltIn.end()) {
    Throw(thread, kUnsatisfiedLinkError,
          Cat("Cannot load ", library,
              ": Gangway does not support AWT, sound or any other part of the class library that "
              "needs a native library"));
  }
}

void LoadForBootClass(JavaThread& thread, Handle name) { LoadByName(thread, Handle(), name); }

void LoadFile(JavaThread& thread, Handle /*caller*/, Handle file) {
  Refuse(thread, ToUtf8(thread, GetField(thread, *file, jdk::kFilePath)));
}

Object* MapLibraryName(JavaThread& thread, Handle name) {
  if (!name) return Throw(thread, kNullPointerException);
  return NewString(thread, Cat("lib", ToModifiedUtf8(thread, *name), ".so"));
}

}  // namespace

NativeTable NativeLibraryNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<LoadForBootClass>("jdk/internal/loader/BootLoader", "loadLibrary",
                               "(Ljava/lang/String;)V"),
      Native<LoadByName>(
          jdk::kClassLoader, "loadLibrary",
          "(Ljava/lang/Class;Ljava/lang/String;)Ljdk/internal/loader/NativeLibrary;"),
      Native<LoadFile>(jdk::kClassLoader, "loadLibrary",
                       "(Ljava/lang/Class;Ljava/io/File;)Ljdk/internal/loader/NativeLibrary;"),
      Native<MapLibraryName>(jdk::kSystem, "mapLibraryName",
                             "(Ljava/lang/String;)Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway
