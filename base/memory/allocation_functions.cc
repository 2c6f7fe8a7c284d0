// The operator new and delete of libgangway's own code. The linker binds that code to them by
// --wrap, so the host's operators and new handler are neither replaced nor called. Memory must
// therefore never change owner between Gangway and libstdc++'s or Abseil's compiled code, which
// tests/faults/imports_test.py checks. base/os/system_memory.h gives the whole design.
#include <pthread.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <thread>
#include <utility>

#include "base/check.h"
#include "base/memory/reservation.h"
#include "base/mutex.h"
#include "base/os/system_memory.h"

namespace gangway {
namespace {

// First fit, over a list of the free ranges in order of address. All that is here starts as
// zeros, so it costs address space from the moment of loading, but no page until it is needed.
class Reserve {
 public:
  bool Contains(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(units_.data()) <
           sizeof units_;
  }

  void* Allocate(size_t bytes, size_t alignment) {
    if (bytes > sizeof units_) return nullptr;
    const size_t count = DivideUp(bytes + alignment, sizeof(Unit));
    ScopedLock lock(mutex_);
    if (!std::exchange(is_open_, true)) *(free_ = units_.data()) = {nullptr, units_.size()};
    for (Unit** link = &free_; *link != nullptr; link = &(*link)->link) {
      Unit* range = *link;
      if (range->count < count) continue;
      range->count -= count;
      if (range->count == 0) *link = range->link;
      Unit* start = range + range->count;
      Unit* header = start + -reinterpret_cast<uintptr_t>(start + 1) % alignment / sizeof(Unit);
      *header = {start, count};
      return header + 1;
    }
    return nullptr;
  }

  void Free(void* block) {
    const auto [start, count] = static_cast<Unit*>(block)[-1];
    ScopedLock lock(mutex_);
    Unit* before = nullptr;
    Unit** link = &free_;
    for (; *link != nullptr && *link < start; link = &before->link) before = *link;
    *start = {*link, count};
    *link = start;
    JoinNext(*start);
    if (before != nullptr) JoinNext(*before);
  }

  Mutex& mutex() { return mutex_; }

 private:
  // Starts a free range, and links to the next; or precedes a block, and links to its range.
  struct alignas(std::max_align_t) Unit {
    Unit* link;
    size_t count;
  };

  static void JoinNext(Unit& range) {
    if (&range + range.count == range.link)
      range = {range.link->link, range.count + range.link->count};
  }

  Mutex mutex_{LockRank::kReserve};
  bool is_open_ = false;
  Unit* free_ = nullptr;
  std::array<Unit, 16 * kMiB / sizeof(Unit)> units_{};
};

constinit Reserve reserve;

[[gnu::constructor]] void KeepReserveWholeAcrossFork() {
  auto unlock = []() ABSL_NO_THREAD_SAFETY_ANALYSIS { reserve.mutex().Unlock(); };
  pthread_atfork([]() ABSL_NO_THREAD_SAFETY_ANALYSIS { reserve.mutex().Lock(); }, unlock, unlock);
}

void* FromSystem(size_t bytes, size_t alignment) {
  return alignment <= alignof(std::max_align_t)
             ? std::malloc(bytes)
             : std::aligned_alloc(alignment, AlignUp(bytes, alignment));
}

// With the reserve gone too, other threads that are failing may yet free something.
[[gnu::cold, gnu::noinline]] void* AfterRefusal(size_t bytes, size_t alignment) {
  constexpr int kPatienceMillis = 10'000;
  malloc_has_failed = true;
  for (int waited = 0;; ++waited) {
    void* block = reserve.Allocate(bytes, std::max(alignment, alignof(std::max_align_t)));
    if (block == nullptr) block = FromSystem(bytes, alignment);
    if (block != nullptr) return block;
    GW_CHECK(waited < kPatienceMillis && "the process has no memory, and the reserve is used up");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void* Allocate(size_t bytes, size_t alignment = alignof(std::max_align_t)) {
  void* block = nullptr;
  if (bytes >= kLargeAllocationBytes / 2 && alignment <= alignof(std::max_align_t))
    block = Prepayment::Take(bytes);
  if (block == nullptr) block = FromSystem(bytes, alignment);
  return block != nullptr ? block : AfterRefusal(bytes, alignment);
}

void Free(void* block) { reserve.Contains(block) ? reserve.Free(block) : std::free(block); }

// Malloc may keep a freed block resident for good, where no VM's account sees it.
void FreeSized(void* block, size_t bytes) {
  constexpr size_t kLeastToDiscard = 64 * kKiB;
  if (bytes >= kLeastToDiscard && block != nullptr) DiscardPages(block, bytes);
  Free(block);
}

}  // namespace

// Each takes the place of the operator of that mangled name; runtime/api/meson.build lists them.
#define GW_WRAPPER(Result, name, mangled, ...)     \
  Result name(__VA_ARGS__) asm("__wrap_" mangled); \
  Result name(__VA_ARGS__)

GW_WRAPPER(void*, New, "_Znwm", size_t bytes) { return Allocate(bytes); }
GW_WRAPPER(void*, NewArray, "_Znam", size_t bytes) { return Allocate(bytes); }
GW_WRAPPER(void*, NewAligned, "_ZnwmSt11align_val_t", size_t bytes, size_t alignment) {
  return Allocate(bytes, alignment);
}
GW_WRAPPER(void*, NewOrNull, "_ZnwmRKSt9nothrow_t", size_t bytes) { return std::malloc(bytes); }
GW_WRAPPER(void, Delete, "_ZdlPv", void* block) { Free(block); }
GW_WRAPPER(void, DeleteSized, "_ZdlPvm", void* block, size_t bytes) { FreeSized(block, bytes); }
GW_WRAPPER(void, DeleteArray, "_ZdaPv", void* block) { Free(block); }
GW_WRAPPER(void, DeleteSizedArray, "_ZdaPvm", void* block) { Free(block); }
GW_WRAPPER(void, DeleteAligned, "_ZdlPvSt11align_val_t", void* block) { Free(block); }
GW_WRAPPER(void, DeleteSizedAligned, "_ZdlPvmSt11align_val_t", void* block) { Free(block); }

}  // namespace gangway
