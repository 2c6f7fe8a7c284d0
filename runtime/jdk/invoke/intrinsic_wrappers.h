#ifndef GANGWAY_RUNTIME_JDK_INVOKE_INTRINSIC_WRAPPERS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_INTRINSIC_WRAPPERS_H_

#include <string_view>

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// invokeBasic and linkTo* are instructions to the engine. So that a handle can call one too, it is
// wrapped in a static method, in a class of its own for each list of basic types.
Method* WrapperOf(JavaThread& thread, const Method& intrinsic, std::string_view descriptor);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_INTRINSIC_WRAPPERS_H_
