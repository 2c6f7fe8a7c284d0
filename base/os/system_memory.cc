#include "base/os/system_memory.h"

#include <cstdlib>
#include <utility>

namespace gangway {
namespace {

constinit thread_local Prepayment* prepayment = nullptr;

}  // namespace

constinit std::atomic<bool> malloc_has_failed{false};

bool SystemHas(size_t bytes) {
  void* volatile block = std::malloc(bytes);  // Or the compiler would take success for granted.
  const bool given = block != nullptr;
  std::free(block);
  return given;
}

bool IsSystemStillShort() {
  constexpr size_t kEnoughToGoOn = size_t{1} << 20;
  if (!SystemHas(kEnoughToGoOn)) return true;
  malloc_has_failed.store(false, std::memory_order_relaxed);
  return false;
}

Prepayment::Prepayment(size_t bytes) : block_(std::malloc(bytes)), bytes_(bytes) {
  prepayment = this;
}

Prepayment::~Prepayment() {
  prepayment = nullptr;
  std::free(block_);
}

void* Prepayment::Take(size_t bytes) {
  if (prepayment == nullptr || bytes > prepayment->bytes_) return nullptr;
  return std::exchange(prepayment->block_, nullptr);
}

}  // namespace gangway
