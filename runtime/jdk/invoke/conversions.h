// Generates the bytecode that converts the value on top of the stack from one type to another, as a
// lambda's class must for its arguments and its result.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_CONVERSIONS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_CONVERSIONS_H_

#include "runtime/jdk/invoke/generated_code.h"

namespace gangway {

// Boxes a primitive value. Gives the class of the box, or null with an exception pending.
Class* AddBoxing(GeneratedClass& out, classfile::CodeBuilder& code, BasicType type);

// False unless LambdaMetafactory allows the conversion. Neither type is void. `may_cast` allows a
// conversion that can fail at run time.
bool AddConversion(GeneratedClass& out, classfile::CodeBuilder& code, const Class& from,
                   const Class& to, bool may_cast);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_CONVERSIONS_H_
