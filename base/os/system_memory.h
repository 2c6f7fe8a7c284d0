// How the VM learns that the process as a whole is short of memory, as it can be under RLIMIT_AS or
// strict overcommit.
//
// A small `new` in the VM's own code never fails, so it needs no check. Once one has been hard to
// satisfy, the process counts as short until malloc works again. Every MemoryAccount then counts as
// full, so a guest that keeps growing gets the ordinary errors of the memory limit. A large
// allocation, whose size a guest or a host has chosen, can fail, and must go through TryReserve.
#ifndef GANGWAY_BASE_OS_SYSTEM_MEMORY_H_
#define GANGWAY_BASE_OS_SYSTEM_MEMORY_H_

#include <cstddef>

#include "absl/functional/function_ref.h"

namespace gangway {

// Whether an allocation has failed, and malloc has not recovered since.
bool IsSystemShort();
// For code that has seen malloc fail, or a library function that uses it.
void NoteAllocationFailure();
// Whether malloc would give this much now.
bool SystemHas(size_t bytes);
// Has malloc return its free pages to the system. It would otherwise keep them resident, where no
// VM's account sees them.
void TrimMalloc();

// Calls `allocate`, which makes one `new` of at most `bytes` and reaches no safepoint. Returns
// false instead if that is a large allocation for which the process has no memory.
[[nodiscard]] bool TryAllocating(size_t bytes, absl::FunctionRef<void()> allocate);

// Calls `reserve` on a vector or an empty string. False if the process has no memory for it.
template <typename Container>
[[nodiscard]] bool TryReserve(Container& items, size_t count) {
  return count <= items.capacity() ||
         TryAllocating((count + 1) * sizeof(typename Container::value_type),
                       [&] { items.reserve(count); });
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_SYSTEM_MEMORY_H_
