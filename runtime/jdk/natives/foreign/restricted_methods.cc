// The library's restricted methods, such as MemorySegment.reinterpret, reach any address of the
// process. So they need trust, whatever the options, the manifest or the caller's module say. A
// trusted guest is then treated as `java` would treat it, except that it cannot call native code.
#include <string>

#include "base/text.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/permissions.h"

namespace gangway {
namespace {

// The implementation of java.lang.foreign makes unbounded layouts for its own use. No other code of
// the library counts, since some of it calls whatever method a guest names.
bool IsForeignApiItself(const Class& caller) {
  return caller.loader->is_library() && caller.name().starts_with("jdk/internal/foreign/");
}

// Warns, throws or allows, as the options and the manifest say.
void AskModule(JavaThread& thread, Handle caller, Handle owner, Handle name, bool is_jni) {
  Local module(thread);
  if (caller) {
    module.set(GetField(thread, *caller, jdk::kClassModule));
  } else if (Object* loader = Call(thread, jdk::kClassLoaderGetSystem).reference) {
    module.set(GetField(thread, loader, jdk::kClassLoaderUnnamedModule));
  }
  // There is none until the module system has started.
  if (module) Call(thread, jdk::kModuleEnsureNativeAccess, module, owner, name, caller, is_jni);
}

// Every restricted method begins with this. `caller` is null if the host has called it directly.
void EnsureNativeAccess(JavaThread& thread, Handle caller, Handle owner, Handle name, bool is_jni) {
  if (thread.vm().Part<Permissions>().Has(Permission::kTrusted))
    return AskModule(thread, caller, owner, name, is_jni);
  if (caller && IsForeignApiItself(ClassOfMirror(thread, *caller))) return;
  const std::string method = ToUtf8(thread, *name);
  // These go on to be refused in natives/lang/native_libraries.cc, with the UnsatisfiedLinkError
  // upon which a library takes its portable path.
  if (method == "load" || method == "loadLibrary") return;
  Throw(thread, jdk::kIllegalCallerException,
        Cat(ClassOfMirror(thread, *owner).JavaName(), "::", method,
            " would give up isolation, so the guest must be trusted"));
}

void RefuseNativeCalls(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException,
        "Gangway does not support calls to or from native libraries");
}

}  // namespace

#define GW_ABI "Ljdk/internal/foreign/abi/"

NativeTable RestrictedMethodNatives() {
  using jdk::kOnlyIn25;
  static constexpr NativeEntry kEntries[] = {
      Native<EnsureNativeAccess>("jdk/internal/reflect/Reflection", "ensureNativeAccess",
                                 "(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/String;Z)V",
                                 kOnlyIn25),
      // The linker also describes the platform's types, which any guest may know.
      Native<Always<true>>("jdk/internal/vm/ForeignLinkerSupport", "isSupported0", "()Z",
                           kOnlyIn25),
      Native<RefuseNativeCalls>("jdk/internal/foreign/SystemLookup", "find",
                                "(Ljava/lang/String;)Ljava/util/Optional;", kOnlyIn25),
      Native<RefuseNativeCalls>(
          "jdk/internal/loader/RawNativeLibraries", "load0",
          "(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z",
          kOnlyIn25),
      Native<RefuseNativeCalls>("jdk/internal/foreign/abi/NativeEntryPoint", "makeDowncallStub",
                                "(Ljava/lang/invoke/MethodType;" GW_ABI "ABIDescriptor;[" GW_ABI
                                "VMStorage;[" GW_ABI "VMStorage;ZIZ)J",
                                kOnlyIn25),
      Native<RefuseNativeCalls>("jdk/internal/foreign/abi/UpcallLinker", "makeUpcallStub",
                                "(Ljava/lang/invoke/MethodHandle;" GW_ABI "ABIDescriptor;" GW_ABI
                                "UpcallLinker$CallRegs;ZJ)J",
                                kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
