// Counts the temporary memory of parsing, verifying and translating against the VM's limit.
#ifndef GANGWAY_RUNTIME_VM_SCRATCH_H_
#define GANGWAY_RUNTIME_VM_SCRATCH_H_

#include <bit>
#include <cstddef>

#include "base/memory/memory_account.h"
#include "base/os/system_memory.h"
#include "runtime/vm/memory_limit.h"

namespace gangway {

// One job's share, which is released when this ends. Declare it before the memory that it stands
// for, so that it is destroyed after that. A small job is not counted, so that a VM at its limit
// can still run its handlers.
class Scratch {
 public:
  explicit Scratch(MemoryAccount& account) : account_(account) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (covered_ > kUncounted) account_.Release(covered_ - kUncounted, MemoryUse::kNative);
    // Malloc would keep what a large job has freed, resident but no longer counted.
    if (covered_ >= kLeastToTrim) TrimMalloc();
  }

  // Whether the job may hold this many bytes in all.
  [[nodiscard]] bool Cover(size_t bytes) {
    if (bytes <= covered_) return true;
    // A job that grows asks the system each time that it has doubled.
    if (std::bit_width(bytes) > std::bit_width(covered_) && !SystemHas(bytes)) return false;
    if (!account_.TryCharge(bytes - covered_, MemoryUse::kNative)) return false;
    covered_ = bytes;
    return true;
  }
  // As Cover, but first reclaims memory if need be, and so may reach a safepoint.
  [[nodiscard]] bool ReclaimAndCover(JavaThread& thread, size_t bytes) {
    if (Cover(bytes)) return true;
    return EnsureMemory(thread, bytes - covered_) && Cover(bytes);
  }

 private:
  static constexpr size_t kUncounted = size_t{128} << 10;
  static constexpr size_t kLeastToTrim = size_t{1} << 20;

  MemoryAccount& account_;
  size_t covered_ = kUncounted;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_SCRATCH_H_
