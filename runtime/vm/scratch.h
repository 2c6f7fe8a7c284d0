#ifndef GANGWAY_RUNTIME_VM_SCRATCH_H_
#define GANGWAY_RUNTIME_VM_SCRATCH_H_

#include <malloc.h>

#include <bit>
#include <cstddef>

#include "base/memory/memory_account.h"
#include "runtime/vm/memory_limit.h"

namespace gangway {

// Counts a job's temporary C++ memory against the memory limit, until the job ends. Declare it
// before that memory, so that it is destroyed after it.
// A small job is not counted, so that a VM at its limit can still run its handlers.
class Scratch {
 public:
  explicit Scratch(MemoryAccount& account) : account_(account) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (covered_ > kUncounted) account_.Release(covered_ - kUncounted);
    // Malloc would keep what a large job has freed, resident but no longer counted.
    if (covered_ >= kLeastToTrim) malloc_trim(0);
  }

  // Whether the job may hold this many bytes in all.
  [[nodiscard]] bool Cover(size_t bytes) {
    if (bytes <= covered_) return true;
    // A job that grows asks the system each time that it has doubled.
    if (std::bit_width(bytes) > std::bit_width(covered_) && !SystemHas(bytes)) return false;
    if (!account_.TryCharge(bytes - covered_)) return false;
    covered_ = bytes;
    return true;
  }
  // The same, for a job that may reach a safepoint here.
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
