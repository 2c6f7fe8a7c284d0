#include "tools/launcher/main_class.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/text.h"
#include "runtime/jdk/class_path/application_loader.h"
#include "runtime/jdk/hosting/program.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kManifestHint =
    "The last line of a manifest counts only if a line break ends it.";

std::string TakeDescription(JavaThread& thread) {
  return DescribeThrowable(thread, thread.TakeException());
}

std::string RemedyForMissing(JavaThread& thread, const std::string& name, bool from_manifest) {
  if (from_manifest) return Cat("Check the jar's Main-Class and Class-Path. ", kManifestHint);
  if (absl::EndsWithIgnoreCase(name, ".jar"))
    return Cat("To run a jar, write: gangway -jar ", name);
  if (absl::EndsWithIgnoreCase(name, ".class"))
    return "Give the name of the class, without \".class\".";
  const std::string& class_path = thread.vm().options().class_path;
  return Cat("The class path is \"", class_path.empty() ? "." : class_path,
             "\". Name the class with its package, and its folder or jar with -cp.");
}

absl::Status ExplainLoadFailure(JavaThread& thread, const std::string& name, bool from_manifest) {
  if (IsPending(thread, kClassNotFoundException) || IsPending(thread, kNoClassDefFoundError)) {
    return absl::NotFoundError(Cat("Could not find or load main class ", name,
                                   "\nCaused by: ", TakeDescription(thread), "\n",
                                   RemedyForMissing(thread, name, from_manifest)));
  }
  // The message of an UnsupportedClassVersionError has its own remedy.
  const bool damaged =
      IsPending(thread, kClassFormatError) && !IsPending(thread, kUnsupportedClassVersionError);
  const std::string_view remedy =
      damaged ? "\nThe class file is damaged: compile or copy it again." : "";
  return absl::InvalidArgumentError(Cat("LinkageError occurred while loading main class ", name,
                                        "\n\t", TakeDescription(thread), remedy));
}

}  // namespace

absl::StatusOr<std::string> MainClassOfJar(JavaThread& thread, const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) {
    return absl::NotFoundError(Cat("Unable to access jarfile ", path, ": ", std::strerror(errno)));
  }
  std::string name = ApplyMainManifest(thread, path);
  if (thread.has_exception()) {
    return absl::InvalidArgumentError(Cat("Invalid or corrupt jarfile ", path,
                                          "\nCaused by: ", TakeDescription(thread),
                                          "\nBuild or copy the jar again."));
  }
  absl::StripAsciiWhitespace(&name);
  if (!name.empty()) return name;
  return absl::InvalidArgumentError(Cat("no main manifest attribute, in ", path, "\n",
                                        kManifestHint, "\nName the class yourself: gangway -cp ",
                                        path, " CLASS"));
}

absl::StatusOr<Class*> LoadMainClass(JavaThread& thread, const std::string& class_name,
                                     bool from_manifest) {
  std::string name = classfile::BinaryName(class_name);
  Class* type = LoadApplicationClass(thread, name);
  if (type == nullptr) return ExplainLoadFailure(thread, name, from_manifest);
  if (!LinkClass(thread, *type)) {
    return absl::InvalidArgumentError(
        Cat("Unable to initialize main class ", name, "\nCaused by: ", TakeDescription(thread)));
  }
  return type;
}

absl::StatusOr<Class*> LoadToolClass(JavaThread& thread, std::string_view class_name,
                                     std::string_view purpose) {
  absl::StatusOr<Class*> type = LoadMainClass(thread, std::string(class_name), false);
  if (!absl::IsNotFound(type.status())) return type;
  return absl::NotFoundError(Cat("The class library in ", thread.vm().options().java_home,
                                 " cannot ", purpose, ": it lacks the module of ", class_name,
                                 ". Use an image that has it."));
}

}  // namespace gangway
