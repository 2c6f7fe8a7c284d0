// What the VM does when malloc fails, as it can under RLIMIT_AS or strict overcommit.
//
// A small allocation never fails: the libraries' operator new falls back on a reserve (see
// base/memory/allocation_functions.cc). From then until malloc works again the system counts
// as short, and every MemoryAccount as full, so growth ends in the errors of the memory limit.
// A large one, whose size the guest or the host chose, asks first.
#ifndef GANGWAY_BASE_OS_SYSTEM_MEMORY_H_
#define GANGWAY_BASE_OS_SYSTEM_MEMORY_H_

#include <atomic>
#include <cstddef>

namespace gangway {

// Less than this is left to the reserve.
inline constexpr size_t kLargeAllocationBytes = size_t{256} << 10;

// Set by whoever sees malloc fail.
extern constinit std::atomic<bool> malloc_has_failed;

// Whether malloc would give this much now.
bool SystemHas(size_t bytes);
bool IsSystemStillShort();
inline bool IsSystemShort() {
  return malloc_has_failed.load(std::memory_order_relaxed) && IsSystemStillShort();
}

// Holds memory for the calling thread's next large operator new. No safepoint may come between.
class Prepayment {
 public:
  explicit Prepayment(size_t bytes);
  Prepayment(const Prepayment&) = delete;
  Prepayment& operator=(const Prepayment&) = delete;
  ~Prepayment();

  explicit operator bool() const { return block_ != nullptr; }
  // For operator new. Null unless that much is held.
  static void* Take(size_t bytes);

 private:
  void* block_;
  const size_t bytes_;
};

// `reserve`, for a vector or an empty string, which can fail.
template <typename Container>
[[nodiscard]] bool TryReserve(Container& items, size_t count) {
  const size_t bytes = (count + 1) * sizeof(typename Container::value_type);
  if (count <= items.capacity() || bytes < kLargeAllocationBytes) {
    items.reserve(count);
    return true;
  }
  const Prepayment prepayment(bytes);
  if (!prepayment) return false;
  items.reserve(count);
  return true;
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_SYSTEM_MEMORY_H_
