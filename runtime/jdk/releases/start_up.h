// What the library of 25 says about a VM's options as it starts, and that of 17 does not.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_START_UP_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_START_UP_H_

#include "absl/status/status.h"
#include "runtime/jdk/bindings/release.h"
#include "runtime/options/options.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Fails if the options ask for a security manager, and the library has none.
absl::Status CheckOptionsForLibrary(const Options& options, jdk::Release release);

// Writes to System.err if the options name a java.io.tmpdir that is no folder. A restored VM needs
// this as much as a cold one, so it is not left to the library's start-up.
[[nodiscard]] bool WarnOfMissingTemporaryFolder(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_START_UP_H_
