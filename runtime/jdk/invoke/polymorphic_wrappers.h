// Gives a body to MethodHandle.invokeBasic and the linkTo methods.
//
// These have none of their own: the engine carries them out where an instruction calls them. But
// the library also makes handles to them, and a handle needs a method to call. So each is wrapped
// in a generated static method that holds just that instruction.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_POLYMORPHIC_WRAPPERS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_POLYMORPHIC_WRAPPERS_H_

#include <string_view>

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Finds or defines the wrapper for calls with this descriptor. Each wrapper has a class of its own,
// and serves all descriptors that differ only in their reference types.
Method* WrapPolymorphicMethod(JavaThread& thread, const Method& polymorphic,
                              std::string_view descriptor);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_POLYMORPHIC_WRAPPERS_H_
