// Finds the main class. An error's message begins with the words that `java`
// uses, and ends with a remedy.
#ifndef GANGWAY_TOOLS_LAUNCHER_MAIN_CLASS_H_
#define GANGWAY_TOOLS_LAUNCHER_MAIN_CLASS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Gives the manifest's Main-Class, and applies its other attributes.
absl::StatusOr<std::string> MainClassOfJar(JavaThread& thread, const std::string& path);

// Loads and links the class, but does not initialise it.
absl::StatusOr<Class*> LoadMainClass(JavaThread& thread, const std::string& class_name,
                                     bool from_manifest);

// Loads a main class of the library's own. `purpose` completes "The class library cannot ...".
absl::StatusOr<Class*> LoadToolClass(JavaThread& thread, std::string_view class_name,
                                     std::string_view purpose);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_MAIN_CLASS_H_
