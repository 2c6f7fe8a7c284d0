// Turns the symbolic reference of a bytecode into an op and its immediates. The
// translator asks when the answer needs no loading, and the Link handler otherwise.
#ifndef GANGWAY_INTERP_TRANSLATE_BINDING_H_
#define GANGWAY_INTERP_TRANSLATE_BINDING_H_

#include <optional>

#include "interp/isa/code.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/link/resolve/resolution.h"

namespace gangway::interp {

struct Binding {
  Op op = Op::kNop;
  Instruction immediates{};
  // Until this class is initialised, the instruction must go through Link each time.
  Class* awaits = nullptr;
  Class* type = nullptr;
  Field* field = nullptr;
  // For kCall, kCallChecked and kCallWithAppendix, `wide` is yet to get its code.
  Method* method = nullptr;
  // How far the callee's frame lies from the end of the arguments that the bytecode has.
  int frame_shift = 0;
};

std::optional<Binding> Bind(JavaThread& thread, Method& from,
                            const classfile::Instruction& bytecode, Effort effort);
// For a call whose receiver's class is known to select `method`.
Binding BindDirectCall(JavaThread& thread, Method& method, bool checks_null);
Binding BindNewArray(Class& array_class);
bool NeedsCode(Op op);
void CopyImmediates(const Binding& binding, const Instruction& instruction);
uint64_t RootSlot(JavaThread& thread, gc::RootId root);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_BINDING_H_
