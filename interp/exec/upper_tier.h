// All that the interpreter knows of a compiler, which lies above it and may be left out.
//
// Machine code is entered like any handler: the upper tier puts its address into a Heat instruction
// (patching.h). It keeps its frames on the same stack as the interpreter does. Consecutive compiled
// frames are called a "run", and the interpreter only knows where one begins and ends:
//
//   | interpreted | oldest compiled ... newest compiled | bridge | interpreted
//
// The oldest frame of a run has its caller in kCallerSlot, like any frame. A run always ends in a
// "bridge", which looks like a frame whose code has Code::is_bridge. The first instruction of that
// code unwinds the run.

#ifndef GANGWAY_INTERP_EXEC_UPPER_TIER_H_
#define GANGWAY_INTERP_EXEC_UPPER_TIER_H_

#include "interp/isa/code.h"
#include "runtime/vm/compiled_code.h"
#include "runtime/vm/engine.h"

namespace gangway::interp {

class FrameReader;
class FrameWriter;

class UpperTier : public CompiledCode {
 public:
  // The oldest frame of a run, and how many slots below it hold its arguments.
  struct RunStart {
    Slot* frame;
    int argument_slots;
  };
  using MethodVisitor = absl::FunctionRef<bool(Method& method, int bci, Slot* frame)>;

  // A Heat has passed its kNextReport. This gives the handler that finishes the instruction. It may
  // reach a safepoint, and throws nothing.
  virtual Handler OnHeat(const Instruction* pc, Slot* fp, JavaThread& thread) = 0;

  // The rest do for one run what the Engine's functions do for a stack. The result has no frame if
  // the visitor has ended the walk.
  virtual RunStart WalkRun(const JavaThread& thread, Slot* bridge, MethodVisitor visit) = 0;
  virtual RunStart VisitReferences(Slot* bridge, Engine::SlotVisitor visit) = 0;

  // `callee` is the interpreted frame that the run has called.
  virtual RunStart SaveRun(Slot* bridge, const Slot* callee, FrameWriter& writer) = 0;
  virtual RunStart RestoreRun(JavaThread& thread, Slot* callee, FrameReader& reader) = 0;
  // Gives RunStart::argument_slots, or nothing if the visitor has ended the walk.
  virtual std::optional<int> WalkSavedRun(const JavaThread& thread, FrameReader& reader,
                                          Engine::FrameVisitor visit) = 0;
};

// For a VM that has a bridge in some stack.
inline UpperTier& UpperTierOf(const Vm& vm) {
  return static_cast<UpperTier&>(*vm.FindPart<CompiledCode>());
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_UPPER_TIER_H_
