// How C++ enters register code, and what a frame says of the methods that it runs.
//
// A call from C++ puts an entry frame under its callee. An entry frame is told by its null code. It
// keeps the frame and instruction that the thread had saved before, so a walk can go on past the
// C++ code to the older Java frames:
//
//   | earlier pc | null | earlier frame | result | arguments | callee's frame ...
#ifndef GANGWAY_INTERP_EXEC_FRAMES_H_
#define GANGWAY_INTERP_EXEC_FRAMES_H_

#include <array>
#include <bit>

#include "interp/exec/dispatch.h"
#include "interp/isa/code.h"

namespace gangway::interp {

inline constexpr int kEarlierFrameSlot = 2;
inline constexpr int kResultSlot = 3;
inline constexpr int kEntrySlots = 4;

// Puts an entry frame on the stack, for as long as it lives.
class EntryFrame {
 public:
  // `exit` is the handler of Op::kExit.
  GW_INLINE EntryFrame(JavaThread& thread, Handler exit)
      : thread_(thread),
        earlier_frame_(thread.frames.newest),
        earlier_pc_(thread.frames.pc),
        slots_(earlier_frame_ != nullptr ? earlier_frame_ + CodeOfFrame(earlier_frame_)->frame_slots
                                         : thread.stack().java_base()) {
    slots_[kCallerSlot].bits = std::bit_cast<uint64_t>(earlier_pc_);
    slots_[kCodeSlot].bits = 0;
    slots_[kEarlierFrameSlot].bits = std::bit_cast<uint64_t>(earlier_frame_);
    slots_[kResultSlot].bits = 0;
    caller_[1].handler = exit;
  }
  EntryFrame(const EntryFrame&) = delete;
  EntryFrame& operator=(const EntryFrame&) = delete;
  GW_INLINE ~EntryFrame() {
    thread_.frames.newest = earlier_frame_;
    thread_.frames.pc = earlier_pc_;
  }

  Slot* arguments() const { return slots_ + kEntrySlots; }
  Slot result() const { return slots_[kResultSlot]; }

  // A callee returns to the instruction after its call. So this makes up a call of the frame at
  // `fp`, which an Exit follows.
  const Instruction* CallOf(const Slot* fp) {
    caller_[0].a = RegAt(kResultSlot);
    caller_[0].b = RegAt(static_cast<int>(fp - slots_));
    return caller_.data();
  }

 private:
  JavaThread& thread_;
  Slot* const earlier_frame_;
  const void* const earlier_pc_;
  Slot* const slots_;
  std::array<Instruction, 2> caller_;
};

// The frame that called C++, which then made the entry frame at `entry`.
inline Slot* FrameBeforeEntry(const Slot* entry) {
  return std::bit_cast<Slot*>(entry[kEarlierFrameSlot].bits);
}

// Calls `visit(method, bci)` for the methods that a frame is in, the innermost inlined one first.
// False once that has returned false.
template <typename Visitor>
bool ForEachMethodAt(const Code& code, const Site& site, Visitor visit) {
  int bci = site.bci;
  const InlineScope* const outermost = code.scopes;
  for (const InlineScope* scope = outermost + site.scope;; scope = outermost + scope->caller) {
    if (!visit(*scope->method, bci)) return false;
    if (scope == outermost) return true;
    bci = scope->caller_bci;
  }
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_FRAMES_H_
