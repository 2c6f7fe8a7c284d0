#include "runtime/vm/memory_limit.h"

#include <algorithm>
#include <utility>

#include "base/memory/off_heap_allocator.h"
#include "base/os/pages.h"
#include "base/os/threads.h"
#include "gc/heap.h"
#include "runtime/object/strings.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/compiled_code.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// This is more than a chunk of metadata and a step of a stack together. A growing heap stops this
// much earlier than everything else, so that a heap full of garbage does not make each such small
// charge collect.
constexpr size_t kMarginBytes = 128 * kKiB;
// Other threads may take the memory that one has reclaimed. It then tries again, but not for ever.
constexpr uint32_t kMostRounds = 8;

// The headroom that must be there before `thread` charges `bytes`. The library's daemons free
// memory by their work, so nothing is withheld from them.
size_t HeadroomFor(JavaThread& thread, size_t bytes) {
  if (thread.identity.is_library_daemon) return bytes + kMarginBytes;
  return bytes + thread.vm().memory().HeapMargin(thread.heap->Usage().committed) - kMarginBytes;
}

void RestoreHandlerReserve(JavaThread& thread) {
  MemoryAccount& account = thread.vm().memory();
  const size_t full = account.FullHandlerReserve();
  const size_t withheld = account.handler_reserve();
  if (withheld == full) return;
  if (withheld < full) {
    const gc::HeapUsage heap = thread.heap->Usage();
    const size_t wanted = account.HeapMargin(heap.used) + BytesKeptForHandlers(account);
    if (account.headroom() + heap.committed < wanted + heap.used) return;
    thread.heap->ReleaseFreeRegions(wanted);
    if (account.headroom() < wanted) return;
  }
  account.set_handler_reserve(full);
}

// The heap cannot tell for whom it grows. So while a daemon has borrowed the reserve, the guest
// waits, or it would fill that in a moment. The daemon may in turn be waiting for an array that
// this thread holds, or for the host, so the wait is bounded.
void AwaitLentReserve(JavaThread& thread) {
  const MemoryAccount& account = thread.vm().memory();
  if (account.lent() == 0 || thread.identity.is_library_daemon || thread.critical_depth != 0)
    return;
  const Deadline end = DeadlineAfter(std::chrono::seconds(2));
  const BlockingRegion region(thread);
  while (account.lent() != 0 && thread.requested_termination() == Termination::kNone &&
         std::chrono::steady_clock::now() < end) {
    SleepNanos(100 * kMicrosecond);
  }
}

// A thread that is being terminated, or whose process is short of memory, gains nothing by waiting.
bool CanReclaim(JavaThread& thread) {
  return thread.termination() == Termination::kNone && !IsSystemShort();
}

void GiveBackCompiledCode(JavaThread& thread) {
  if (auto* compiled = thread.vm().FindPart<CompiledCode>()) compiled->GiveBackMemory(thread);
}

bool TryToReclaim(JavaThread& thread, size_t bytes, uint32_t rounds) {
  thread.MaybeSafepoint();
  const MemoryAccount& account = thread.vm().memory();
  if (bytes > account.limit()) return false;
  auto has_room = [&] {
    RestoreHandlerReserve(thread);
    return TakeFreeMemory(thread, bytes);
  };
  auto await_room = [&] {
    thread.vm().library().AwaitCleaners(thread, has_room);
    return has_room();
  };
  if (has_room()) return true;
  if (!CanReclaim(thread)) return false;
  if (await_room()) return true;
  for (uint32_t round = 0; round < rounds && CanReclaim(thread); ++round) {
    const uint64_t reclaims = account.reclaim_count();
    // Java promises that soft references are cleared before any OutOfMemoryError.
    const bool last_resort = round != 0;
    if (last_resort) {
      GiveBackCompiledCode(thread);
      thread.heap->CollectAsLastResort(thread, "Memory Limit");
    } else {
      thread.heap->Collect(thread, "Memory Limit");
    }
    ReclaimMetadata(thread);
    if (await_room()) return true;
    if (last_resort && account.reclaim_count() == reclaims) break;
  }
  return false;
}

}  // namespace

bool IsNearLimit(const MemoryAccount& account) { return account.headroom() < kMarginBytes; }

size_t BytesKeptForHandlers(const MemoryAccount& account) {
  const size_t full = account.FullHandlerReserve();
  const size_t withheld = account.handler_reserve();
  return withheld < full ? (full - withheld) + full : 0;
}

bool HasMemory(JavaThread& thread, size_t bytes) {
  const MemoryAccount& account = thread.vm().memory();
  size_t headroom = account.headroom();
  if (bytes > headroom) return false;
  if (!thread.identity.is_library_daemon) headroom -= std::min(headroom - bytes, account.lent());
  // The heap is only asked for its size if the answer can depend on it.
  return headroom - bytes >= account.HeapMargin(account.committed()) ||
         headroom >= HeadroomFor(thread, bytes);
}

bool TakeFreeMemory(JavaThread& thread, size_t bytes) {
  if (HasMemory(thread, bytes)) return true;
  thread.vm().off_heap().Trim();
  thread.heap->ReleaseFreeRegions(HeadroomFor(thread, bytes));
  return HasMemory(thread, bytes);
}

void ReclaimMemory(JavaThread& thread, size_t bytes) { TryToReclaim(thread, bytes, /*rounds=*/1); }

bool EnsureMemory(JavaThread& thread, size_t bytes) {
  while (!TryToReclaim(thread, bytes, kMostRounds)) {
    // A thread that could not reclaim, and a daemon, are held only to the limit itself, by the
    // charge that follows.
    if (!CanReclaim(thread) || thread.identity.is_library_daemon) return true;
    if (!thread.vm().observer().OnNearLimit(thread, bytes)) return false;
  }
  return true;
}

void* AllocateOffHeap(JavaThread& thread, size_t bytes) {
  for (uint32_t round = 0; round < kMostRounds && EnsureMemory(thread, bytes); ++round) {
    if (void* block = thread.vm().off_heap().Allocate(bytes)) return block;
    // If there is room, it is the system that has refused.
    if (HasMemory(thread, bytes)) break;
  }
  return nullptr;
}

void ReclaimMemorySoon(JavaThread& thread) {
  if (thread.is_running() && CanReclaim(thread) && !TakeFreeMemory(thread, 0))
    thread.RequestReclaim();
}

void ReclaimMetadata(JavaThread& thread) {
  const NoSafepointScope no_safepoint(thread);
  thread.vm().UnloadClasses(thread);
  SweepStringTable(thread);
  thread.vm().metaspace().Trim();
  thread.heap->roots().Trim();
}

void PrepareForHeapAllocation(JavaThread& thread) {
  FinishHeapAllocation(thread);  // The host's hook may allocate inside another allocation.
  AwaitLentReserve(thread);
  if (thread.vm().weak_roots_cleared.load(std::memory_order_relaxed)) ReclaimMetadata(thread);
  RestoreHandlerReserve(thread);
  thread.allocation_retries = {.reclaims_seen = thread.vm().memory().reclaim_count()};
}

void FinishHeapAllocation(JavaThread& thread) {
  if (std::exchange(thread.allocation_retries.has_borrowed_reserve, false))
    thread.vm().memory().ReturnHandlerReserve();
}

bool RetryHeapAllocation(JavaThread& thread) {
  Vm& vm = thread.vm();
  MemoryAccount& account = vm.memory();
  if (account.limit() == SIZE_MAX || ++thread.allocation_retries.count > kMostRounds) return false;
  GiveBackCompiledCode(thread);
  ReclaimMetadata(thread);
  thread.vm().library().AwaitCleaners(thread, [] { return false; });
  vm.off_heap().Trim();
  const uint64_t reclaims = account.reclaim_count();
  if (std::exchange(thread.allocation_retries.reclaims_seen, reclaims) != reclaims) return true;
  // A daemon gets the reserve without the error, which would cost it the work in hand.
  if (!thread.identity.is_library_daemon || thread.allocation_retries.count > 1) return false;
  account.BorrowHandlerReserve();
  thread.allocation_retries.has_borrowed_reserve = true;
  return true;
}

// A quarter stays, for a guest that goes on growing and so meets the limit again.
void OpenHandlerReserve(MemoryAccount& account) {
  account.set_handler_reserve(account.handler_reserve() / 4);
}

}  // namespace gangway
