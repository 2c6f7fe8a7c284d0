// Which slots the arguments of a call take. The translator and the handlers must agree on that.
#ifndef GANGWAY_INTERP_TRANSLATE_ARGUMENTS_H_
#define GANGWAY_INTERP_TRANSLATE_ARGUMENTS_H_

#include <string_view>

#include "runtime/classfile/bytecodes.h"
#include "runtime/classfile/descriptor.h"

namespace gangway::interp {

inline bool HasReceiver(classfile::Bytecode invoke) {
  return invoke != classfile::Bytecode::kInvokestatic &&
         invoke != classfile::Bytecode::kInvokedynamic;
}

inline int ArgumentSlots(std::string_view descriptor, bool has_receiver) {
  return classfile::ParameterSlots(descriptor) + (has_receiver ? 1 : 0);
}

// Calls `visit(slot, is_reference)` for each argument, the receiver first.
template <typename Visit>
void ForEachArgument(std::string_view descriptor, bool has_receiver, Visit visit) {
  int slot = 0;
  if (has_receiver) visit(slot++, true);
  for (std::string_view parameter : classfile::Parameters(descriptor)) {
    const classfile::BasicType type = classfile::TypeOf(parameter[0]);
    visit(slot, type == classfile::BasicType::kReference);
    slot += classfile::SlotCount(type);
  }
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_ARGUMENTS_H_
