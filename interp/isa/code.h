// A translated method: this header, its instructions, and then its tables.
//
// Threads share code and patch it while it runs. A patch writes an instruction's
// operands first and then release-stores its handler.
#ifndef GANGWAY_INTERP_ISA_CODE_H_
#define GANGWAY_INTERP_ISA_CODE_H_

#include <atomic>
#include <cstdint>
#include <span>

#include "interp/isa/instruction.h"
#include "runtime/object/member.h"

namespace gangway::interp {

inline constexpr uint32_t kNoCatch = UINT32_MAX;

// The method itself (scope 0), or a call that was inlined into it.
struct InlineScope {
  Method* method;
  uint16_t caller;
  uint16_t caller_bci;
};

// An instruction at which a frame can be stopped.
struct Site {
  uint32_t offset;
  uint32_t first_catch;
  uint16_t scope;
  uint16_t bci;
  std::atomic<Op> op;  // kLink until it has first run.
};

struct CatchClause {
  Class* holder;
  uint32_t target;  // An offset; within the translator, a label.
  uint32_t next;
  uint16_t type;  // A constant of `holder`; 0 catches everything.
};

// The head of a loop, where all code of one method lays out its frame alike.
struct LoopEntry {
  uint32_t offset;
  uint32_t bci;
};

}  // namespace gangway::interp

namespace gangway {

struct TranslatedCode {
  using Instruction = interp::Instruction;

  const Instruction* At(uint32_t offset) const {
    return reinterpret_cast<const Instruction*>(this + 1)->After(offset);
  }
  uint32_t OffsetOf(const Instruction* pc) const {
    return static_cast<uint32_t>(reinterpret_cast<const char*>(pc) -
                                 reinterpret_cast<const char*>(this + 1));
  }
  Method& method() const { return *scopes[0].method; }

  interp::Site& SiteAt(const Instruction* pc) const;
  // Bit i says whether slot i - argument_slots holds a live reference before the
  // site's instruction runs.
  std::span<const uint64_t> ReferenceMap(const interp::Site& site) const {
    return {reference_maps + (&site - sites.data()) * map_words, map_words};
  }

  std::span<interp::Site> sites;  // In order of offset; the first instruction always has one.
  std::span<const interp::LoopEntry> loops;
  const interp::InlineScope* scopes;
  const interp::CatchClause* catches;
  const uint64_t* reference_maps;
  // The code that this replaced, which holds the profile, and what replaced it.
  const TranslatedCode* previous;
  std::atomic<const TranslatedCode*> next;
  uint16_t map_words;
  uint16_t argument_slots;
  uint16_t frame_slots;  // From the frame pointer up.
  uint8_t generation;    // 0 is the quick first translation.
  std::atomic<bool> is_being_replaced;
};

}  // namespace gangway

namespace gangway::interp {

using Code = TranslatedCode;

// Null in the frame under a call from C++.
inline const Code* CodeOfFrame(const Slot* fp) {
  return std::bit_cast<const Code*>(fp[kCodeSlot].bits);
}
inline const Instruction* CallerOfFrame(const Slot* fp) {
  return std::bit_cast<const Instruction*>(fp[kCallerSlot].bits);
}

// Reads and writes of operands that another thread may patch.
template <typename T>
T ReadShared(const T& operand) {
  return __atomic_load_n(&operand, __ATOMIC_ACQUIRE);
}
template <typename T>
void Patch(const T& operand, std::type_identity_t<T> value) {
  __atomic_store_n(const_cast<T*>(&operand), value, __ATOMIC_RELEASE);
}

inline InlineCache ReadCache(const uint64_t& entry) {
  return std::bit_cast<InlineCache>(ReadShared(entry));
}
inline const Code* CachedCode(const Instruction* call, InlineCache cache) {
  return reinterpret_cast<const Code*>(call->After(cache.code));
}
// Null while the site has no table.
inline const uint64_t* MoreCacheEntry(const Instruction* call, uint32_t receiver) {
  int32_t table = ReadShared(call->more_caches);
  uint32_t index = receiver * 0x9e3779b1U >> (32 - InlineCache::kMoreCachesBits);
  return table == 0 ? nullptr : reinterpret_cast<const uint64_t*>(call->After(table)) + index;
}
inline int32_t DistanceFrom(const Instruction* call, const void* target) {
  return static_cast<int32_t>(static_cast<const char*>(target) -
                              reinterpret_cast<const char*>(call));
}
inline void WriteCache(const Instruction* call, const uint64_t& entry, uint32_t receiver,
                       const Code* code) {
  Patch(entry, std::bit_cast<uint64_t>(InlineCache{receiver, DistanceFrom(call, code)}));
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_CODE_H_
