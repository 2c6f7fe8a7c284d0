// What the emitter makes, and what that code needs from the rest of the VM.

#ifndef GANGWAY_JIT_CODE_MACHINE_CODE_H_
#define GANGWAY_JIT_CODE_MACHINE_CODE_H_

#include <array>
#include <cstdint>
#include <span>

#include "interp/isa/instruction.h"
#include "jit/code/frames.h"
#include "jit/ir/zone.h"

namespace gangway::jit {

// The routines that all of a VM's machine code shares. They come first in its code space.
enum class Stub : uint8_t {
  // Machine code calls these, and they leave for C++.
  kCallInterpreted,
  kCallSlowly,
  kSlowPath,
  kLazyExit,  // The return address that makes a frame exit.
  // These are handlers, by which the interpreter comes back to machine code. They differ in the
  // type of the result, and the last restores the registers.
  kResumeWith32Bits,
  kResumeWith64Bits,
  kResumeWithReference,
  kResumeSlowPath,
  // The oldest frame of a run returns through these.
  kReturnNothing,
  kReturnPrimitive,
  kReturnReference,
  // These keep all registers that can hold values, and reach no safepoint.
  kLoadBarrier,
  kStoreBarrier,
  kIsSubtype,
  kTryEnterMonitor,
  kTryExitMonitor,
  kCount,
};

using StubOffsets = std::array<uint32_t, static_cast<size_t>(Stub::kCount)>;

// The C++ that machine code leaves for; see jit/tier/transitions.h. Each is entered as a handler
// is.
struct Transitions {
  using Call = void (*)(Method& callee, Slot* bridge, JavaThread& thread);

  Call call_interpreted;
  Call call_slowly;
  interp::Handler slow_path;
  // The interpreter could not enter the code, which needs the limit of the stack to be above `end`.
  void (*refuse_entry)(const interp::Instruction* heat, Slot* fp, JavaThread& thread, Slot* end);
};

struct MachineCode {
  // Four bytes that must become the distance from their end to a stub.
  struct StubUse {
    uint32_t offset;
    Stub stub;
  };

  std::span<const uint8_t> bytes;  // The instructions, and then the records of sites.h.
  std::span<const StubUse> stub_uses;
  uint32_t instruction_bytes = 0;
  uint32_t records = 0;
  // Where machine code calls it, and the handler by which the interpreter does.
  uint32_t call_entry = 0;
  uint32_t handler_entry = 0;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_CODE_MACHINE_CODE_H_
