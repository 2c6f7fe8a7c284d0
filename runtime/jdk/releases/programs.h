// What `java` does with a program in one release and not in the other.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_PROGRAMS_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_PROGRAMS_H_

#include <string_view>

#include "runtime/thread/java_thread.h"

namespace gangway {

// Whether `main` may be an instance method, lack its parameter or not be public (JLS 12.1.4).
bool AllowsAnyMainMethod(const JavaThread& thread);

// The class of jdk.compiler whose `main` compiles and runs a source file.
std::string_view SourceLauncherName(const JavaThread& thread);

// Obeys a main jar's Enable-Native-Access, which 17 ignores: the class path's code may then call
// restricted methods without a warning, if the guest is trusted. `modules` is the attribute's
// value, and a wrong one throws.
void EnableNativeAccessFromManifest(JavaThread& thread, std::string_view modules);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_PROGRAMS_H_
