#include "runtime/jdk/natives/nio/mapping_faults.h"

#include <atomic>
#include <csetjmp>

#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

// Where to jump after a fault on this OS thread. Null while no access is under way.
constinit thread_local sigjmp_buf* recovery = nullptr;

}  // namespace

bool TryMemoryAccess(absl::FunctionRef<void()> access) {
  GW_ASSERT(recovery == nullptr && "accesses do not nest");
  sigjmp_buf here;
  if (sigsetjmp(here, /*savemask=*/0) != 0) {
    recovery = nullptr;
    return false;
  }
  recovery = &here;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  recovery = nullptr;
  return true;
}

bool AccessMemory(JavaThread& thread, absl::FunctionRef<void()> access) {
  thread.AssertSafepointAllowed();
  if (TryMemoryAccess(access)) return true;
  ThrowMemoryFault(thread);
  return false;
}

void ThrowMemoryFault(JavaThread& thread) {
  Throw(thread, kInternalError, "a fault occurred in an unsafe memory access operation");
}

void AbandonMemoryAccess() {
  if (recovery != nullptr) siglongjmp(*recovery, 1);
}

LeafResult glue::CallLeafOffHeap(JavaThread& thread, Slot* arguments, LeafFunction leaf) {
  LeafResult result = {};
  return TryMemoryAccess([&] { result = leaf(thread, arguments); }) ? result : LeafResult{};
}

}  // namespace gangway
