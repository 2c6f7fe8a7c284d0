// Turns a fault in a mapped file into an InternalError.
//
// Touching a page of a mapped file that has been truncated raises SIGBUS. libgangway installs no
// signal handler, but the launcher does, and its handler calls AbandonMemoryAccess, which jumps out
// of the access. Any direct buffer may be such a file, so every native that reads or writes one
// does so through the functions here.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NIO_MAPPING_FAULTS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NIO_MAPPING_FAULTS_H_

#include <atomic>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/jdk/natives/native.h"

namespace gangway {

// Runs `access`, and gives false if it was abandoned. It may be left at any instruction and without
// running destructors, so it must reach no safepoint, and hold no lock, resource or
// NoSafepointScope.
[[nodiscard]] bool TryMemoryAccess(absl::FunctionRef<void()> access);
// As TryMemoryAccess, but it also throws InternalError if the access was abandoned.
bool AccessMemory(JavaThread& thread, absl::FunctionRef<void()> access);
// Throws the InternalError that HotSpot throws.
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

// The entry for a leaf of Unsafe whose first parameter is the base object, which is null for an
// address outside the heap. After a fault the leaf declines. The call then comes to a native method
// of Unsafe, either at once or through the method's bytecode, and that native must be bound to
// ThrowMemoryFault.
template <auto Function>
constexpr NativeEntry UnsafeLeaf(std::string_view type, std::string_view name,
                                 std::string_view descriptor) {
  return glue::Checked(Function,
                       {type, name, descriptor.data(), nullptr, glue::CallUnsafeLeaf<Function>},
                       jdk::kAlways);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NIO_MAPPING_FAULTS_H_
