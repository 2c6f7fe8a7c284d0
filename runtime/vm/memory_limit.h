// Stacks, metadata and native memory share the memory limit with the heap. Each holds on to what is
// dead or free until it is asked, and these functions do the asking.
//
// A guest's growth stops short of the limit, by the handlers' reserve and the room that a
// collection needs. Each error for lack of memory opens most of the reserve, so that the guest can
// run its handlers and let go. The reserve is withheld again as the guest frees memory.
#ifndef GANGWAY_RUNTIME_VM_MEMORY_LIMIT_H_
#define GANGWAY_RUNTIME_VM_MEMORY_LIMIT_H_

#include <cstddef>

namespace gangway {

class MemoryAccount;
class JavaThread;

bool IsNearLimit(const MemoryAccount& account);

// Whether the guest may grow by `bytes` as things stand. It reaches no safepoint.
bool HasMemory(JavaThread& thread, size_t bytes);

// Before charging `bytes`: if there is no room, takes free regions from the heap. If they are too
// few it collects, frees dead metadata and waits for the cleaners. It may reach a safepoint.
void ReclaimMemory(JavaThread& thread, size_t bytes);
// The same, for a charge that cannot do with less. It goes on to clear soft references, and then
// asks the host's near-limit hook. False if the guest must be refused.
[[nodiscard]] bool EnsureMemory(JavaThread& thread, size_t bytes);
// Ensures room for a block of Vm::off_heap(), and allocates it. Null if refused; it throws nothing.
void* AllocateOffHeap(JavaThread& thread, size_t bytes);

// For a charge that is made where no safepoint may be reached. Those rely on the margin that
// ReclaimMemory leaves, and this restores it at the thread's next call or loop.
void ReclaimMemorySoon(JavaThread& thread);

// Gives back what collections have found dead outside the heap: classes, the entries of interned
// strings, and their roots. It reaches no safepoint.
void ReclaimMetadata(JavaThread& thread);

// Before Heap::AllocateSlow. It reaches no safepoint.
void PrepareForHeapAllocation(JavaThread& thread);
// When that allocation is about to fail. True if memory outside the heap has been given back since
// it began, so that it is worth another try.
bool RetryHeapAllocation(JavaThread& thread);

// For whoever throws an error for lack of memory.
void OpenHandlerReserve(MemoryAccount& account);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_MEMORY_LIMIT_H_
