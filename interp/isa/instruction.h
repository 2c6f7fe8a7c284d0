#ifndef GANGWAY_INTERP_ISA_INSTRUCTION_H_
#define GANGWAY_INTERP_ISA_INSTRUCTION_H_

#include <cstddef>
#include <cstdint>

#include "interp/isa/op.h"
#include "runtime/object/slot.h"

namespace gangway {
class JavaThread;
}

namespace gangway::interp {

// A slot's distance from the frame pointer. The arguments lie below it, and the
// rest above the frame's header:
//
//   | caller's slots | arguments | calling instruction | code | locals | operands |
//                                  ^ frame pointer
//
// A callee's arguments are its caller's topmost operands, so a call copies
// nothing, and the caller's frame lies `b` slots of its call instruction below.
using Reg = int16_t;

inline constexpr Reg kCallerSlot = 0;
inline constexpr Reg kCodeSlot = 1;
inline constexpr Reg kHeaderSlots = 2;

struct Instruction;

// Each handler ends in a tail call of the next, so these three stay in registers.
using Handler = void (*)(const Instruction* pc, Slot* fp, JavaThread& thread);

// Only the first OpInfo::size bytes exist in code. A switch's table follows them.
struct Instruction {
  const Instruction* After(ptrdiff_t bytes) const {
    return reinterpret_cast<const Instruction*>(reinterpret_cast<const char*>(this) + bytes);
  }

  Handler handler;
  Reg a;
  Reg b;
  union {
    struct {
      Reg c;
      uint16_t misses;  // Of an inline cache.
    };
    int32_t k;
  };
  union {
    struct {
      int32_t jump;  // In bytes, from this instruction.
      int32_t l;
    };
    uint64_t wide;
  };
  union {
    struct {
      uint32_t method;      // A MetaOffset.
      int32_t more_caches;  // In bytes, from this instruction; 0 for none.
    };
    const void* pointer;
  };
};

// What a virtual or interface call keeps in `wide`: one word, since threads share it.
// A site that keeps missing gets a small hash table of more.
struct InlineCache {
  static constexpr int kMoreCachesBits = 4;
  // After this many misses a site stops counting them, and gets its table.
  static constexpr uint16_t kMissLimit = 16;
  // Set in Instruction::misses once a miss has chosen another method.
  static constexpr uint16_t kManyTargets = 0x100;
  static constexpr bool IsSettled(uint16_t misses) { return (misses & kMissLimit) != 0; }

  uint32_t receiver;  // A shape id, or 0.
  int32_t code;       // In bytes, from the call instruction.
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_INSTRUCTION_H_
