// The layout in memory of one instruction of register code, and of the frame that it works on.
//
//   | caller's slots | arguments | calling instruction | code | locals | operand stack |
//                                  ^ frame pointer
//
// The arguments lie below the frame pointer. Above it come a header of two slots and then all other
// registers. A callee's arguments are the top of its caller's operand stack, so a call copies
// nothing. The caller's frame pointer is not saved, since the calling instruction says how far
// below it lies.
#ifndef GANGWAY_INTERP_ISA_INSTRUCTION_H_
#define GANGWAY_INTERP_ISA_INSTRUCTION_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "interp/isa/op.h"
#include "runtime/object/slot.h"

namespace gangway::interp {

// The header of a frame, as indices from the frame pointer.
inline constexpr int kCallerSlot = 0;
inline constexpr int kCodeSlot = 1;
inline constexpr int kHeaderSlots = 2;

// A call checks only that the callee's frame begins within the stack's limit, and relies on the
// slack beyond that. A frame larger than this must check its own end. The rest of the slack is for
// a compiled frame that calls nothing and checks nothing, and for the arguments and the frame of a
// call from C++.
inline constexpr int kUncheckedFrameSlots = 120;

// Whether this build has a compiler above the interpreter; see interp/exec/upper_tier.h.
inline constexpr bool kHasUpperTier = GANGWAY_JIT != 0;

struct Instruction;

// The function that executes an instruction. Each ends in a tail call of the next instruction's
// handler, so these three arguments stay in machine registers.
using Handler = void (*)(const Instruction* pc, Slot* fp, JavaThread& thread);

// In code, only the first OpInfo::size bytes of an instruction exist. It does not record its op.
struct Instruction {
  const Instruction* After(ptrdiff_t bytes) const {
    return reinterpret_cast<const Instruction*>(reinterpret_cast<const char*>(this) + bytes);
  }
  template <typename T = Instruction>
  const T* Follow(Distance distance) const {
    return reinterpret_cast<const T*>(After(static_cast<int32_t>(distance)));
  }
  Distance DistanceTo(const void* target) const {
    return static_cast<Distance>(static_cast<const char*>(target) -
                                 reinterpret_cast<const char*>(this));
  }

  // The caller must know that the op has this immediate. Cursor and Node check that.
  template <typename Key>
  const typename Key::Type& Get(Key /*key*/) const {
    return *reinterpret_cast<const typename Key::Type*>(After(Key::kOffset));
  }
  template <typename Key>
  void Set(Key key, typename Key::Type value) {
    const_cast<typename Key::Type&>(Get(key)) = value;
  }

  // A call's arguments lie from the first of these up to the second.
  Reg first_argument() const { return c; }
  Reg callee_frame() const { return b; }

  Handler handler;
  Reg a;
  Reg b;
  Reg c;
  std::array<std::byte, 18> immediate_bytes;
};
static_assert(sizeof(Instruction) == kCallSize);

// An entry of the table that follows a LookupSwitch. That of a TableSwitch is only a Distance.
struct LookupCase {
  int32_t key;
  Distance target;
};

// The call that made a frame, and the frame from which it was made.
inline const Instruction* CallerOfFrame(const Slot* fp) {
  return std::bit_cast<const Instruction*>(fp[kCallerSlot].bits);
}
template <typename SlotPointer>
SlotPointer FrameBelow(SlotPointer fp, const Instruction* call) {
  return fp - SlotNumber(call->callee_frame());
}

template <size_t kBytes>
using UnsignedOfSize = std::conditional_t<
    kBytes == 8, uint64_t,
    std::conditional_t<kBytes == 4, uint32_t, std::conditional_t<kBytes == 2, uint16_t, uint8_t>>>;

// These two read and write a part of an instruction that other threads may be running.
template <typename T, typename Bits = UnsignedOfSize<alignof(T)>>
T ReadShared(const T& part) {
  return std::bit_cast<T>(__atomic_load_n(reinterpret_cast<const Bits*>(&part), __ATOMIC_ACQUIRE));
}
template <typename T, typename Bits = UnsignedOfSize<alignof(T)>>
void Patch(const T& part, std::type_identity_t<T> value) {
  __atomic_store_n(reinterpret_cast<Bits*>(const_cast<T*>(&part)), std::bit_cast<Bits>(value),
                   __ATOMIC_RELEASE);
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_INSTRUCTION_H_
