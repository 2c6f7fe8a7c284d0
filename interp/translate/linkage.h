// Turns the symbolic reference of a bytecode into an op and its immediates. An optimising
// translation does that for the references which it can resolve without loading a class. The Link
// handler does it for all others, when their instructions first run.
#ifndef GANGWAY_INTERP_TRANSLATE_LINKAGE_H_
#define GANGWAY_INTERP_TRANSLATE_LINKAGE_H_

#include <optional>

#include "interp/translate/graph.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/link/resolve/resolution.h"

namespace gangway::interp {

// The op and the immediates for a bytecode. The registers are not set.
struct Linkage : Operation {
  explicit Linkage(Op linked_op, Method* callee = nullptr)
      : Operation{.op = linked_op}, method(callee) {}

  // A class that must be initialised before the instruction runs. Until it is, the instruction
  // must go through Link each time.
  Class* awaits = nullptr;
  // What the reference has resolved to.
  Class* type = nullptr;
  Field* field = nullptr;
  Method* method = nullptr;
  // How many more slots of arguments the callee takes than the bytecode passes: 1 with an
  // appendix, and -1 where the last argument is a MemberName.
  int frame_shift = 0;
};

// With Effort::kFull it may load classes and reach a safepoint, and gives nothing after throwing.
// With Effort::kIfLoaded it does none of that, and gives nothing where it would have to.
std::optional<Linkage> LinkBytecode(JavaThread& thread, Method& from,
                                    const classfile::Instruction& bytecode, Effort effort);
// LinkBytecode with Effort::kIfLoaded, for the bytecode at `bci`. It also gives nothing while a
// class would have to be initialised first.
std::optional<Linkage> TryLinkAt(JavaThread& thread, Method& from, uint32_t bci);

// For a call that is known to run `method`.
Linkage LinkDirectCall(JavaThread& thread, Method& method, bool checks_null);
Linkage LinkNewArray(Class& array_class);
// The one instruction that can replace a call of this method of the library, or Op::kNone. Op::kNop
// says that it needs none at all, since its result has the bits of its argument.
Op OpInPlaceOf(const Method& method);

// Whether a static field is sure to keep the value that it has now.
bool NeverChanges(const Field& field);

// Whether the user of a Linkage with this op must still set kCalleeCode, to the code of its method.
bool NeedsCalleeCode(Op op);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_LINKAGE_H_
