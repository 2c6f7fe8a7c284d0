// Works out the system properties, which the library fetches through two natives as it starts,
// and tells the library who the process's user is.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_PROPERTIES_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_PROPERTIES_H_

#include <string>
#include <utility>
#include <vector>

namespace gangway {

class Vm;

// The system properties that the VM and the process supply, followed by the user's. Where a
// name comes twice, the later value holds.
std::vector<std::pair<std::string, std::string>> SystemProperties(Vm& vm);

// Whether the VM compiles, in HotSpot's words. It is the value of java.vm.info.
const char* ExecutionMode(const Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_PROPERTIES_H_
