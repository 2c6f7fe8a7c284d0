// The operator new and delete of libgangway's own code, which do not fail when malloc does.
//
// The VM is built without exceptions, and must never end its host's process, so a small `new` has
// to succeed. If malloc refuses, the block comes from an emergency reserve of 16 MiB, and the
// process is noted as short of memory. That makes every guest stop growing (see
// base/os/system_memory.h), so the reserve only has to last for the work that is under way.
//
// The linker binds the library's code to these operators with --wrap, so the host's own operators
// and new handler are neither replaced nor called. Memory must therefore never change owner between
// Gangway and the compiled code of libstdc++ or Abseil. tests/faults/imports_test.py checks that.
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
#include "base/mutex.h"
#include "base/os/pages.h"
#include "base/os/preallocation.h"
#include "base/os/system_memory.h"

namespace gangway {
namespace {

// A first-fit allocator, whose free ranges are listed in order of address. All its data starts as
// zeros, so it takes address space from the moment that the library is loaded, but no page of
// memory until it is needed.
class EmergencyReserve {
 public:
  bool Contains(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(units_.data()) <
           sizeof units_;
  }

  void* Allocate(size_t bytes, size_t alignment) {
    if (bytes > sizeof units_) return nullptr;
    const size_t count = DivideUp(bytes + alignment, sizeof(Unit));
    ScopedLock lock(mutex_);
    if (!std::exchange(is_initialized_, true)) *(free_ = units_.data()) = {nullptr, units_.size()};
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
  // Both the unit of size and the header. At the start of a free range, `link` is the next free
  // range. Just before a block in use, `link` is the start of the range that the block was cut
  // from, which is lower if the block needed aligning.
  struct alignas(std::max_align_t) Unit {
    Unit* link;
    size_t count;
  };

  static void JoinNext(Unit& range) {
    if (&range + range.count == range.link)
      range = {range.link->link, range.count + range.link->count};
  }

  Mutex mutex_{LockRank::kEmergencyReserve};
  bool is_initialized_ ABSL_GUARDED_BY(mutex_) = false;
  Unit* free_ ABSL_GUARDED_BY(mutex_) = nullptr;
  std::array<Unit, 16 * kMiB / sizeof(Unit)> units_{};
};

constinit EmergencyReserve reserve;

// The lock is held across a fork, so that the child never inherits a half-changed list. Clang
// cannot follow a lock from one callback to another.
[[gnu::constructor]] void KeepReserveWholeAcrossFork() {
  auto unlock = []() ABSL_NO_THREAD_SAFETY_ANALYSIS { reserve.mutex().Unlock(); };
  pthread_atfork([]() ABSL_NO_THREAD_SAFETY_ANALYSIS { reserve.mutex().Lock(); }, unlock, unlock);
}

void* FromSystem(size_t bytes, size_t alignment) {
  return alignment <= alignof(std::max_align_t)
             ? std::malloc(bytes)
             : std::aligned_alloc(alignment, AlignUp(bytes, alignment));
}

// If the reserve is used up too, this waits, since other threads that are failing may yet free
// something.
[[gnu::cold, gnu::noinline]] void* AfterRefusal(size_t bytes, size_t alignment) {
  constexpr int kPatienceMillis = 10'000;
  NoteAllocationFailure();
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
    block = TakePreallocatedBlock(bytes);
  if (block == nullptr) block = FromSystem(bytes, alignment);
  return block != nullptr ? block : AfterRefusal(bytes, alignment);
}

void Free(void* block) { reserve.Contains(block) ? reserve.Free(block) : std::free(block); }

// Gives a large block's pages back first. Malloc may keep a freed block resident for good, where no
// VM's account sees it.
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
