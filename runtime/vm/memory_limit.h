// Keeps a VM under its memory limit, by reclaiming memory before a request is refused.
//
// Stacks, metadata and native memory share the limit with the heap. Each holds on to what is dead
// or free until it is asked, and these functions do the asking. They go from cheap to dear: free
// regions of the heap, a collection, dead metadata, the library's cleaners, machine code, soft
// references, and last the host's near-limit hook.
//
// A guest's growth stops short of the limit by two margins. One is the scratch that a collection
// needs. The other is the "handlers' reserve": each error for lack of memory opens most of it, so
// that the guest can run its handlers and let go of things. It is withheld again as the guest frees
// memory.
#ifndef GANGWAY_RUNTIME_VM_MEMORY_LIMIT_H_
#define GANGWAY_RUNTIME_VM_MEMORY_LIMIT_H_

#include <cstddef>

namespace gangway {

class MemoryAccount;
class JavaThread;

// Whether the margin for charges that cannot reclaim is used up.
bool IsNearLimit(const MemoryAccount& account);

// What work that can wait, such as compiling, must leave free beyond what it takes. While the
// reserve is open such work could use it up, or close it under a running handler by freeing what it
// has just taken. So it needs room to close the reserve, and as much again for the handler.
size_t BytesKeptForHandlers(const MemoryAccount& account);

// Whether the guest may grow by `bytes` as things stand. It reaches no safepoint.
bool HasMemory(JavaThread& thread, size_t bytes);

// The same, but it first takes free regions from the heap if need be.
bool TakeFreeMemory(JavaThread& thread, size_t bytes);

// Call it before charging `bytes`. If they are not there, it takes free regions from the heap; if
// those are too few it collects, frees dead metadata and waits for the cleaners. It may reach a
// safepoint.
void ReclaimMemory(JavaThread& thread, size_t bytes);
// As ReclaimMemory, for a charge that cannot do with less. It goes on to clear soft references, and
// then asks the host's near-limit hook. False if the guest must be refused.
[[nodiscard]] bool EnsureMemory(JavaThread& thread, size_t bytes);
// Allocates a block of Vm::off_heap(), after EnsureMemory. Null if refused; it throws nothing.
void* AllocateOffHeap(JavaThread& thread, size_t bytes);

// For a charge that is made where no safepoint may be reached. Such charges live on the margin that
// ReclaimMemory leaves, and this has the thread restore that margin at its next call or loop.
void ReclaimMemorySoon(JavaThread& thread);

// Gives back what collections have found dead outside the heap: classes, the entries of interned
// strings, and their roots. It reaches no safepoint.
void ReclaimMetadata(JavaThread& thread);

// Call these before and after Heap::AllocateSlow. Only the first may reach a safepoint.
void PrepareForHeapAllocation(JavaThread& thread);
void FinishHeapAllocation(JavaThread& thread);
// For a heap allocation that is about to fail. True if memory outside the heap has been given back
// since it began, so that it is worth another try.
bool RetryHeapAllocation(JavaThread& thread);

// For whoever throws an error for lack of memory.
void OpenHandlerReserve(MemoryAccount& account);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_MEMORY_LIMIT_H_
