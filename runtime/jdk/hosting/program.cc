#include "runtime/jdk/hosting/program.h"

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/bindings/check.h"
#include "runtime/jdk/boot/java_home.h"
#include "runtime/jdk/class_path/class_path.h"
#include "runtime/jdk/releases/programs.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

// Has the library read a jar's manifest, and gives its main Attributes. Null if it has no manifest.
Object* ReadMainAttributes(JavaThread& thread, const std::string& path) {
  Local name(thread, NewString(thread, path));
  if (!name) return nullptr;
  Local jar(thread, Construct(thread, jdk::kNewJarFileByName, name, /*verify=*/false));
  if (!jar) return nullptr;
  Local manifest(thread, Call(thread, jdk::kJarFileGetManifest, jar).reference);
  if (!manifest) return nullptr;
  Call(thread, jdk::kZipFileClose, jar);
  if (thread.has_exception()) return nullptr;
  return Call(thread, jdk::kManifestGetMainAttributes, manifest).reference;
}

Object* ValueOf(JavaThread& thread, Handle attributes, std::string_view name) {
  if (!attributes || thread.has_exception()) return nullptr;
  Local key(thread, NewString(thread, name));
  return key ? Call(thread, jdk::kAttributesGetValue, attributes, key).reference : nullptr;
}

bool ChooseOutput(JavaThread& thread, bool to_stderr) {
  Call(thread, jdk::kLauncherHelperChooseOutput, to_stderr);
  return !thread.has_exception();
}

}  // namespace

absl::StatusOr<int> ReleaseOfLibrary(const std::string& java_home) {
  const absl::StatusOr<std::string> home = java_home.empty() ? FindJavaHome() : java_home;
  if (!home.ok()) return home.status();
  const auto library = classfile::JImage::Open(*home + "/lib/modules");
  if (!library.ok()) return library.status();
  const absl::StatusOr<jdk::Release> release = jdk::ReleaseOf(**library);
  if (!release.ok()) return release.status();
  return jdk::NumberOf(*release);
}

// tools/image/add_commands.sh makes a link for each.
std::string_view MainClassOfTool(std::string_view command) {
  constexpr std::pair<std::string_view, std::string_view> kTools[] = {
      {"jar", "sun.tools.jar.Main"},
      {"jarsigner", "sun.security.tools.jarsigner.Main"},
      {"javac", "com.sun.tools.javac.Main"},
      {"javadoc", "jdk.javadoc.internal.tool.Main"},
      {"javap", "com.sun.tools.javap.Main"},
      {"jdeps", "com.sun.tools.jdeps.Main"},
      {"keytool", "sun.security.tools.keytool.Main"},
  };
  for (const auto& [name, main_class] : kTools) {
    if (name == command) return main_class;
  }
  return {};
}

Class* LoadMainClassOfModule(JavaThread& thread, std::string_view name) {
  const Local text(thread, NewString(thread, name));
  if (!text || !ChooseOutput(thread, /*to_stderr=*/true)) return nullptr;
  Object* mirror = Call(thread, jdk::kLauncherHelperLoadModuleMainClass, text).reference;
  return mirror == nullptr ? nullptr : &ClassOfMirror(thread, mirror);
}

void PrintVersionOfJava(JavaThread& thread, bool to_stderr) {
  Call(thread, jdk::kVersionPropsPrint, to_stderr);
}

void ListModules(JavaThread& thread) {
  if (ChooseOutput(thread, /*to_stderr=*/false)) Call(thread, jdk::kLauncherHelperListModules);
}

void DescribeModule(JavaThread& thread, std::string_view name) {
  const Local text(thread, NewString(thread, name));
  if (text && ChooseOutput(thread, /*to_stderr=*/false))
    Call(thread, jdk::kLauncherHelperDescribeModule, text);
}

std::string ApplyMainManifest(JavaThread& thread, const std::string& path) {
  // The library takes milliseconds to open a jar, so it is asked only if the VM cannot read this
  // one.
  const Manifest* manifest = FirstManifestOfClassPath(thread);
  Local attributes(thread, manifest != nullptr || thread.has_exception()
                               ? nullptr
                               : ReadMainAttributes(thread, path));
  auto attribute = [&](std::string_view name) {
    if (manifest == nullptr) return ValueOf(thread, attributes, name);
    const std::string* value = manifest->Find(name);
    return value == nullptr || thread.has_exception() ? nullptr : NewString(thread, *value);
  };
  std::string main_class = ToUtf8(thread, attribute("main-class"));
  for (bool open : {false, true}) {
    Local packages(thread, attribute(open ? "add-opens" : "add-exports"));
    if (packages) Call(thread, jdk::kLauncherHelperAddExportsOrOpens, packages, open);
  }
  if (Object* modules = attribute("enable-native-access"))
    EnableNativeAccessFromManifest(thread, ToUtf8(thread, modules));
  return main_class;
}

// Whoever adds a hook, or has begun to exit, has initialised the class Shutdown.
bool MayHaveShutdownHooks(JavaThread& thread) {
  const Class* shutdown = FindLoadedClass(thread, jdk::kShutdown);
  return shutdown != nullptr && shutdown->state != Class::State::kLoaded &&
         shutdown->state != Class::State::kLinked;
}

void RunShutdownHooks(JavaThread& thread) { Call(thread, jdk::kShutdownRunHooks); }

void RunShutdownHooksAndExit(JavaThread& thread, int32_t code) {
  Call(thread, jdk::kShutdownExit, code);
}

}  // namespace gangway
