// Finds the folder that holds the class library, which becomes the VM's java.home, and checks a
// library that the build has not seen.
#ifndef GANGWAY_RUNTIME_JDK_BOOT_JAVA_HOME_H_
#define GANGWAY_RUNTIME_JDK_BOOT_JAVA_HOME_H_

#include <string>

#include "absl/status/statusor.h"
#include "runtime/classfile/jimage.h"

namespace gangway {

// Looks for lib/gangway beside the binary that holds this code, and in the three folders above. But
// a launcher that is the bin/java of some image takes that image.
absl::StatusOr<std::string> FindJavaHome();

// Fails, and names the first few mismatches, unless the library in `java_home` has all that the
// binding table expects of its modules. This parses a few hundred class files.
absl::Status CheckUnknownLibrary(const classfile::JImage& library, const std::string& java_home);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_JAVA_HOME_H_
