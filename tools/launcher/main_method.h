// Chooses and calls the main method of a class, by the rules of the library's release. An error's
// message begins with the words that `java` uses.
#ifndef GANGWAY_TOOLS_LAUNCHER_MAIN_METHOD_H_
#define GANGWAY_TOOLS_LAUNCHER_MAIN_METHOD_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

struct MainMethod {
  Class* type;  // The class that was named, which may have inherited the method.
  Method* method;
  Method* constructor;  // Null if the method is static.
};

// It reaches no safepoint.
absl::StatusOr<MainMethod> ChooseMainMethod(JavaThread& thread, Class& type);

// Initialises the class, and makes an instance if the method needs one. May leave an exception
// pending.
void CallMainMethod(JavaThread& thread, const MainMethod& main,
                    std::span<const std::string> arguments);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_MAIN_METHOD_H_
