#include "interp/translate/bytecode_survey.h"

#include "runtime/classfile/bytecodes.h"

namespace gangway::interp {

using classfile::Bytecode;

BytecodeSurvey::BytecodeSurvey(classfile::CodeAttribute code)
    : marks_(code.code().size() + 1), stored_(code.max_locals() + 1) {
  for (size_t i = 0; i < code.handler_count(); ++i) {
    marks_[code.handler(i).start] |= kCatchChanges;
    marks_[code.handler(i).end] |= kCatchChanges;
    marks_[code.handler(i).handler] |= kHandler;
  }
  for (uint32_t bci = 0; bci < code.code().size();) {
    classfile::Instruction bytecode = classfile::Decode(code.code(), bci);
    auto mark_target = [&](uint32_t target) {
      marks_[target] |= target <= bci ? kJoin | kLoopHead : kJoin;
      has_loops_ = has_loops_ || target <= bci;
    };
    classfile::ForEachTarget(bytecode, mark_target);
    if ((bytecode.op >= Bytecode::kIstore && bytecode.op <= Bytecode::kAstore) ||
        bytecode.op == Bytecode::kIinc) {
      stored_[bytecode.index] = true;
      if (bytecode.op == Bytecode::kLstore || bytecode.op == Bytecode::kDstore)
        stored_[bytecode.index + 1] = true;
    }
    has_subroutines_ = has_subroutines_ || bytecode.op == Bytecode::kJsr;
    bci += bytecode.length;
    // Code that falls into a handler joins it, or else the handler would be translated twice.
    bool goes_on = classfile::FallsThrough(bytecode.op) || bytecode.op == Bytecode::kJsr;
    if (goes_on && Is(bci, kHandler)) marks_[bci] |= kJoin;
  }
}

}  // namespace gangway::interp
