#include "base/os/system_memory.h"

#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <utility>

#include "base/os/preallocation.h"
#include "base/sizes.h"

namespace gangway {
namespace {

struct Preallocation {
  void* block;
  size_t bytes;
};

constinit thread_local Preallocation* preallocation = nullptr;
constinit std::atomic<bool> malloc_has_failed{false};

}  // namespace

bool IsSystemShort() {
  constexpr size_t kEnoughToGoOn = kMiB;
  if (!malloc_has_failed.load(std::memory_order_relaxed)) return false;
  if (!SystemHas(kEnoughToGoOn)) return true;
  malloc_has_failed.store(false, std::memory_order_relaxed);
  return false;
}

void NoteAllocationFailure() { malloc_has_failed = true; }

bool SystemHas(size_t bytes) {
  // Without `volatile`, the compiler would remove the call and take success for granted.
  void* volatile block = std::malloc(bytes);
  const bool given = block != nullptr;
  std::free(block);
  return given;
}

void TrimMalloc() { malloc_trim(0); }

bool TryAllocating(size_t bytes, absl::FunctionRef<void()> allocate) {
  if (bytes < kLargeAllocationBytes) {
    allocate();
    return true;
  }
  Preallocation held{.block = std::malloc(bytes), .bytes = bytes};
  if (held.block == nullptr) return false;
  preallocation = &held;
  allocate();
  preallocation = nullptr;
  std::free(held.block);  // It is still there in a program with the standard operator new.
  return true;
}

void* TakePreallocatedBlock(size_t bytes) {
  if (preallocation == nullptr || bytes > preallocation->bytes) return nullptr;
  return std::exchange(preallocation->block, nullptr);
}

}  // namespace gangway
