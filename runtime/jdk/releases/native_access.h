// A main jar's Enable-Native-Access, which only 25 knows.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_NATIVE_ACCESS_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_NATIVE_ACCESS_H_

#include <string_view>

#include "runtime/thread/java_thread.h"

namespace gangway {

// Lets the class path's code call restricted methods without a warning, if the guest is trusted.
// `modules` is the attribute's value, and a wrong one throws.
void EnableNativeAccessFromManifest(JavaThread& thread, std::string_view modules);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_NATIVE_ACCESS_H_
