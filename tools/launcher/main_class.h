// Finds what to run. Messages begin with java's words, and end with a remedy.
#ifndef GANGWAY_TOOLS_LAUNCHER_MAIN_CLASS_H_
#define GANGWAY_TOOLS_LAUNCHER_MAIN_CLASS_H_

#include <string>

#include "absl/status/statusor.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Also applies the manifest's Add-Opens and Add-Exports.
absl::StatusOr<std::string> MainClassOfJar(JavaThread& thread, const std::string& path);

// Loads and links the class, but does not initialise it.
absl::StatusOr<Method*> FindMainMethod(JavaThread& thread, const std::string& class_name,
                                       bool from_manifest);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_MAIN_CLASS_H_
