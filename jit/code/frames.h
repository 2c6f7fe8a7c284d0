// How compiled frames lie in the Java stack. They share it with the interpreter's, so the C stack
// stays flat, and a virtual thread's frames can be copied whichever engine runs them.
//
//   | ... arguments 8 and up | (saved) | return address | spilled values | outgoing arguments |
//                            ^ base                                                           ^ top
//
// A call passes its first eight slots of arguments in registers, and the top of the caller's frame
// is the base of the callee's. The call instruction pushes the return address on the C stack, so
// that the processor predicts the return, and the callee moves it into its frame at once.
//
// A "site" record (sites.h) is found from each return address, and tells the size of that frame.
// The oldest frame of a run was called by the interpreter, and has that call in its first slot.
//
// To make a waiting frame exit, its return address is replaced by that of a stub, and is kept in
// the first slot of the frame above. The frame then exits as its callee returns.

#ifndef GANGWAY_JIT_CODE_FRAMES_H_
#define GANGWAY_JIT_CODE_FRAMES_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "interp/isa/code.h"

namespace gangway::jit {

inline constexpr int kArgumentRegisters = 8;
inline constexpr int kFrameHeaderSlots = 2;
inline constexpr int kReturnSlot = 1;

// Where a value lies: in a general register, in a floating-point one, or in a slot of the frame.
enum class Location : uint16_t { kFirstFloating = 16, kFirstSlot = 32, kNone = UINT16_MAX };
inline constexpr int kRegisters = static_cast<int>(Location::kFirstSlot);

constexpr int NumberOf(Location location) { return static_cast<int>(location); }
constexpr bool IsRegister(Location location) { return location < Location::kFirstSlot; }
constexpr bool IsGeneral(Location location) { return location < Location::kFirstFloating; }
constexpr Location SlotLocation(int slot) { return static_cast<Location>(kRegisters + slot); }
constexpr int SlotOf(Location location) { return NumberOf(location) - kRegisters; }

// The frame that machine code puts above its own when it calls the interpreter or C++. To the
// interpreter it looks like a caller. It even holds the call instruction, whose words lie from
// `code` on, so that a return finds `resume` as the next instruction's handler.
struct Bridge {
  const interp::Instruction* call() const {
    return reinterpret_cast<const interp::Instruction*>(&code);
  }
  Slot* slots() { return &saved_return; }

  Slot saved_return;
  const interp::Code* code;
  interp::Reg result_operand;
  interp::Reg callee_frame_operand;
  Slot return_address;
  Slot result;
  interp::Handler resume;
  // A plain call keeps no value in a register, and has its arguments here instead.
  std::array<Slot, kRegisters> registers;
};

constexpr int SlotOfBridge(size_t offset) { return static_cast<int>(offset / sizeof(Slot)); }
inline constexpr int kShortBridgeSlots = SlotOfBridge(offsetof(Bridge, registers));
inline constexpr int kBridgeSlots = SlotOfBridge(sizeof(Bridge));

static_assert(SlotOfBridge(offsetof(Bridge, code)) == interp::kCodeSlot);
static_assert(offsetof(Bridge, result_operand) ==
              offsetof(Bridge, code) + offsetof(interp::Instruction, a));
static_assert(offsetof(Bridge, callee_frame_operand) ==
              offsetof(Bridge, code) + offsetof(interp::Instruction, b));
static_assert(offsetof(Bridge, resume) == offsetof(Bridge, code) + interp::kCallSize);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_CODE_FRAMES_H_
