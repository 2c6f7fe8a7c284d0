// The link between TryAllocating and the libraries' operator new. It is private to base/.
//
// Operator new has no way to report a failure, since the VM is built without exceptions. So before
// a large one, TryAllocating asks malloc for the memory itself, where a refusal can be handled, and
// keeps the block in a thread-local variable. Operator new then takes that block.
#ifndef GANGWAY_BASE_OS_PREALLOCATION_H_
#define GANGWAY_BASE_OS_PREALLOCATION_H_

#include <cstddef>

#include "base/sizes.h"

namespace gangway {

// Smaller allocations are not preallocated, since the emergency reserve can serve them.
inline constexpr size_t kLargeAllocationBytes = 256 * kKiB;

// The block that the calling thread has preallocated, if it has one of at least this size.
void* TakePreallocatedBlock(size_t bytes);

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_PREALLOCATION_H_
