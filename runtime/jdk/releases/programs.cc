#include "runtime/jdk/releases/programs.h"

#include "base/text.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/object/exceptions.h"

namespace gangway {

bool AllowsAnyMainMethod(const JavaThread& thread) {
  return jdk::ReleaseOf(thread) != jdk::Release::k17;
}

std::string_view SourceLauncherName(const JavaThread& thread) {
  return jdk::ReleaseOf(thread) == jdk::Release::k17
             ? "com.sun.tools.javac.launcher.Main"
             : "com.sun.tools.javac.launcher.SourceLauncher";
}

void EnableNativeAccessFromManifest(JavaThread& thread, std::string_view modules) {
  if (jdk::ReleaseOf(thread) == jdk::Release::k17) return;
  if (modules == "ALL-UNNAMED") {
    Call(thread, jdk::kModuleEnableNativeAccessForUnnamed);
  } else {
    Throw(
        thread, kIllegalArgumentException,
        Cat("The manifest's Enable-Native-Access can only be ALL-UNNAMED, not \"", modules, "\""));
  }
}

}  // namespace gangway
