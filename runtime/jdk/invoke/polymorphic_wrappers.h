// Gives a body to MethodHandle.invokeBasic and the linkTo methods.
//
// These have none of their own: the engine carries them out where an instruction calls them. But
// the library also makes handles to them, and a handle needs a method to call. So each is wrapped
// in a generated static method that holds just that instruction.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_POLYMORPHIC_WRAPPERS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_POLYMORPHIC_WRAPPERS_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/classfile/class_writer.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Gives the one method of the class `class_name`, which lies in java.lang.invoke. If that class is
// new, `write` is asked for the code. The method is static, may use any member of the library, and
// like the library's own LambdaForms is neither in stack traces nor anybody's caller.
Method* FindOrDefineLinker(
    JavaThread& thread, std::string_view class_name, std::string_view name,
    std::string_view descriptor,
    absl::FunctionRef<classfile::CodeBuilder(classfile::ClassWriter&)> write);

// Finds or defines the wrapper for calls with this descriptor. Each wrapper has a class of its own,
// and serves all descriptors that differ only in their reference types.
Method* WrapPolymorphicMethod(JavaThread& thread, const Method& polymorphic,
                              std::string_view descriptor);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_POLYMORPHIC_WRAPPERS_H_
