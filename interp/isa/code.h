// A translated method. It is one allocation in the metaspace, which holds this header, then the
// instructions, and then the tables that describe them.
//
// It holds no address of one VM, so VMs that are made from one template share its pages.
//
// Threads share code, and patch it while it runs. A patch writes an instruction's operands first
// and then stores its handler with release order, so a thread that sees the new handler sees its
// operands too. Replaced code is kept until its class is unloaded, since frames may still be in it.
#ifndef GANGWAY_INTERP_ISA_CODE_H_
#define GANGWAY_INTERP_ISA_CODE_H_

#include <atomic>
#include <cstdint>
#include <span>

#include "interp/isa/instruction.h"
#include "runtime/object/member.h"

namespace gangway::interp {

// Ends a chain of catch clauses.
inline constexpr uint32_t kNoCatch = UINT32_MAX;

// A method whose bytecode is part of this code. Scope 0 is the method that was translated, and each
// other scope is a call that was inlined into it.
template <typename MethodPointer>
struct InlineScopeOf {
  MethodPointer method;
  uint16_t caller;  // The scope that made the call.
  uint16_t caller_bci;
};
using InlineScope = InlineScopeOf<Rel<Method>>;

// Describes an instruction at which a stack walk may find a frame: one that may throw or reach a
// safepoint, the first instruction, or the head of a loop.
struct Site {
  uint32_t offset;       // In bytes, from the first instruction.
  uint32_t first_catch;  // An index into TranslatedCode::catches, or kNoCatch.
  uint16_t scope;
  uint16_t bci;
  // kLink while the instruction is unlinked. It is changed with Vm::metadata_mutex held.
  std::atomic<Op> op;
  // Which slots hold a live value that is no reference, numbered as in a reference map. The highest
  // bit stands for its own slot and for all beyond.
  uint16_t live_primitives;
};
static_assert(sizeof(Site) == 16, "live_primitives costs nothing");
inline constexpr int kLastPrimitiveBit = 15;

// One of a chain of exception handlers, which are tried in order.
template <typename ClassPointer, typename Target>
struct CatchClauseOf {
  ClassPointer holder;
  Target target;
  uint32_t next;  // The index of the clause to try next, or kNoCatch.
  uint16_t type;  // An index into the constant pool of `holder`. Zero catches everything.
};
// In finished code, the target is the handler's offset from the first instruction.
using CatchClause = CatchClauseOf<Rel<Class>, uint32_t>;

// The head of a loop. All translations of a method lay out the frame alike there, so a running
// frame can move from one to the next.
struct LoopEntry {
  uint32_t offset;
  uint32_t bci;
};

}  // namespace gangway::interp

namespace gangway {

struct alignas(interp::Instruction) TranslatedCode {
  using Instruction = interp::Instruction;

  const Instruction* At(uint32_t offset) const {
    return reinterpret_cast<const Instruction*>(this + 1)->After(offset);
  }
  uint32_t OffsetOf(const Instruction* pc) const {
    return static_cast<uint32_t>(reinterpret_cast<const char*>(pc) -
                                 reinterpret_cast<const char*>(this + 1));
  }
  Method& method() const { return *scopes->method; }
  const interp::InlineScope& ScopeOf(const interp::Site& site) const { return scopes[site.scope]; }

  // The instruction must have a site.
  interp::Site& SiteAt(const Instruction* pc) const;
  // Bit i says whether slot i - argument_slots holds a live reference before the site's instruction
  // runs.
  std::span<const uint64_t> ReferenceMap(const interp::Site& site) const {
    return {&reference_maps[(&site - sites.begin()) * map_words], map_words};
  }

  RelSpan<interp::Site> sites;  // In order of offset.
  RelSpan<const interp::LoopEntry> loops;
  Rel<const interp::InlineScope> scopes;
  Rel<const interp::CatchClause> catches;
  Rel<const uint64_t> reference_maps;
  // The code that this one replaced, which is kept for its profile.
  Rel<const TranslatedCode> previous;
  // The code that has replaced this one, or null.
  Rel<const TranslatedCode> next;
  uint16_t map_words;
  uint16_t argument_slots;
  uint16_t frame_slots;  // From the frame pointer up.
  uint8_t revision;      // 0 for the quick first translation, and one more for each later one.
  // The thread that sets this is the only one that may replace the code.
  std::atomic<bool> is_being_replaced;
  // It is a first translation that gathers a profile for the upper tier.
  bool profiles;
  // It stands for no method, but marks the frame through which machine code has called the
  // interpreter or the runtime. See interp/exec/upper_tier.h.
  bool is_bridge;
};

}  // namespace gangway

namespace gangway::interp {

using Code = TranslatedCode;

// Null in an entry frame, which lies under each call from C++ (interp/exec/interpreter.cc).
inline const Code* CodeOfFrame(const Slot* fp) {
  return std::bit_cast<const Code*>(fp[kCodeSlot].bits);
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_CODE_H_
