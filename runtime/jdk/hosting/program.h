// The steps of starting and ending a program that the class library leaves to `java`, for the
// launcher to take in its place.
#ifndef GANGWAY_RUNTIME_JDK_HOSTING_PROGRAM_H_
#define GANGWAY_RUNTIME_JDK_HOSTING_PROGRAM_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// The system properties by which `java` names itself, and the main class with its arguments.
inline constexpr std::string_view kLauncherProperty = "sun.java.launcher";
inline constexpr std::string_view kStandardLauncher = "SUN_STANDARD";
inline constexpr std::string_view kCommandProperty = "sun.java.command";

// The release of Java, such as 25, whose library a VM with this java.home would have. It starts no
// VM. An empty `java_home` stands for the usual one.
absl::StatusOr<int> ReleaseOfLibrary(const std::string& java_home);

// Applies what the manifest opens, exports and allows, for the jar at `path`, which is the whole
// class path. Gives its Main-Class, which is empty if it has none. A damaged jar leaves an
// exception pending.
std::string ApplyMainManifest(JavaThread& thread, const std::string& path);

// False if no hook has been added and no thread has begun to exit, so that there is nothing to run
// or to wait for.
bool MayHaveShutdownHooks(JavaThread& thread);
void RunShutdownHooks(JavaThread& thread);
// As System.exit, but no security manager is asked.
void RunShutdownHooksAndExit(JavaThread& thread, int32_t code);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_HOSTING_PROGRAM_H_
