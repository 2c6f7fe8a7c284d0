// How a virtual or interface call remembers which code it has called for which class of receiver.
//
// The instruction holds one InlineCache, for the first receiver that it can keep, and counts the
// calls that miss it. After kCacheMissLimit misses it stops counting and gets a small hash table of
// further caches. An entry is filled once, and changes afterwards only to lead to newer code of the
// same method. The translator reads this state as its profile (interp/translate/profile.h).
#ifndef GANGWAY_INTERP_ISA_INLINE_CACHE_H_
#define GANGWAY_INTERP_ISA_INLINE_CACHE_H_

#include <cstdint>

#include "interp/isa/code.h"

namespace gangway::interp {

inline constexpr int kCacheTableBits = 4;
inline constexpr uint16_t kCacheMissLimit = 16;
// A flag within kCacheMisses, set once a miss has selected another method than the cached one.
inline constexpr uint16_t kMissedToOtherMethod = 0x100;

// The count stops at the limit, which is a power of two, so one bit tells.
constexpr bool HasReachedMissLimit(uint16_t misses) { return (misses & kCacheMissLimit) != 0; }

inline const Code* CachedCode(const Instruction* call, InlineCache cache) {
  return call->Follow<Code>(cache.code);
}

// The entry of the call's hash table in which `receiver` belongs. If another has taken that, it is
// the neighbouring one. Null while the call has no table.
inline const InlineCache* CacheTableEntry(const Instruction* call, gc::ShapeId receiver) {
  const Distance table = ReadShared(call->Get(kCacheTable));
  const uint32_t index = receiver * 0x9e3779b1U >> (32 - kCacheTableBits);
  if (table == Distance{}) return nullptr;
  const auto* entries = call->Follow<InlineCache>(table);
  const InlineCache first = ReadShared(entries[index]);
  if (first.receiver == receiver || first.is_empty()) [[likely]]
    return entries + index;
  return entries + (index ^ 1);
}

// In code that gathers a profile, a count of calls for each entry follows the table, and then one
// for the receivers that have no entry.
inline constexpr size_t kCacheTableEntries = size_t{1} << kCacheTableBits;
struct ProfiledCacheTable {
  std::array<InlineCache, kCacheTableEntries> entries;
  std::array<uint32_t, kCacheTableEntries + 1> counts;
};

inline void WriteCache(const Instruction* call, const InlineCache& entry, gc::ShapeId receiver,
                       const Code* code) {
  GW_ASSERT(call->Follow<Code>(call->DistanceTo(code)) == code && "the distance fits");
  Patch(entry, {receiver, call->DistanceTo(code)});
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_INLINE_CACHE_H_
