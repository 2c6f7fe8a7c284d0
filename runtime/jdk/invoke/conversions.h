// Bytecode that converts the top of the stack, in a method of a generated class.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_CONVERSIONS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_CONVERSIONS_H_

#include "runtime/jdk/invoke/generated_code.h"

namespace gangway {

// Gives the class of the box, or null with an exception pending.
Class* AddBoxing(GeneratedClass& out, classfile::CodeBuilder& code, BasicType type);

// False unless LambdaMetafactory allows the conversion. Neither type is void.
bool AddConversion(GeneratedClass& out, classfile::CodeBuilder& code, const Class& from,
                   const Class& to, bool may_cast);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_CONVERSIONS_H_
