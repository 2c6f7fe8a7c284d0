// Touching a page of a mapped file that has been truncated raises SIGBUS. The library installs no
// handler, but the launcher does, and it calls AbandonMemoryAccess. So every native that reads or
// writes a direct buffer does so through one of these functions.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NIO_MAPPING_FAULTS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NIO_MAPPING_FAULTS_H_

#include <atomic>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/jdk/natives/native.h"

namespace gangway {

// Runs `access`, and gives false if it was abandoned. It is then left at any instruction, so it
// must hold no lock or resource, and reach no safepoint.
[[nodiscard]] bool TryMemoryAccess(absl::FunctionRef<void()> access);
// The same, but it throws.
bool AccessMemory(JavaThread& thread, absl::FunctionRef<void()> access);
// The InternalError that HotSpot throws.
void ThrowMemoryFault(JavaThread& thread);

// Set once any VM has mapped a file. Until then, single accesses skip the cost of TryMemoryAccess.
inline constinit std::atomic<bool> files_are_mapped{false};

// For a handler of SIGBUS that runs with the signal unblocked. Returns only if the thread is not
// inside TryMemoryAccess.
void AbandonMemoryAccess();

namespace glue {

LeafResult CallLeafOffHeap(JavaThread& thread, Slot* arguments, LeafFunction leaf);

template <auto Function>
LeafResult CallUnsafeLeaf(JavaThread& thread, Slot* arguments) {
  // A fault jumps over destructors, so the scope must begin outside TryMemoryAccess.
  const NoSafepointScope no_safepoint(thread);
  if (arguments[1].reference == nullptr && files_are_mapped.load(std::memory_order_relaxed))
      [[unlikely]]
    return CallLeafOffHeap(thread, arguments, RunLeaf<Function>);
  return RunLeaf<Function>(thread, arguments);
}

}  // namespace glue

// A leaf of Unsafe whose first parameter is null for an address outside the heap. It declines after
// a fault. The method's bytecode then comes to a native method, which must be ThrowMemoryFault.
template <auto Function>
constexpr NativeEntry UnsafeLeaf(std::string_view type, std::string_view name,
                                 std::string_view descriptor) {
  return glue::Checked(Function,
                       {type, name, descriptor.data(), nullptr, glue::CallUnsafeLeaf<Function>},
                       jdk::kAlways);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NIO_MAPPING_FAULTS_H_
