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
// Those by which it passes on -m and --source.
inline constexpr std::string_view kMainModuleProperty = "jdk.module.main";
inline constexpr std::string_view kSourceReleaseProperty = "jdk.internal.javac.source";
// Those by which a JDK's tools know that they are run as commands, and learn $CLASSPATH.
inline constexpr std::string_view kToolHomeProperty = "application.home";
inline constexpr std::string_view kToolClassPathProperty = "env.class.path";

// The main class of a JDK's command, such as "javac". Empty if there is no such command here.
std::string_view MainClassOfTool(std::string_view command);

// Takes MODULE or MODULE/CLASS. If there is no such class, the library says why and exits.
Class* LoadMainClassOfModule(JavaThread& thread, std::string_view name);

// These print what `java` does for -version, --list-modules and --describe-module. The last
// exits if there is no such module.
void PrintVersionOfJava(JavaThread& thread, bool to_stderr);
void ListModules(JavaThread& thread);
void DescribeModule(JavaThread& thread, std::string_view name);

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
