#include "runtime/room.h"

#include <utility>

#include "gc/core/pages.h"
#include "gc/heap.h"
#include "gc/off_heap_allocator.h"
#include "runtime/cleaners.h"
#include "runtime/link/class_loading.h"
#include "runtime/object/strings.h"
#include "runtime/service/hooks.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

// More than a chunk of metadata and a step of a stack. A growing heap stops this much earlier than
// everything else, so that a heap full of garbage does not make each of those collect.
constexpr size_t kMarginBytes = 128 * gc::kKiB;
// Other threads may take the room that one has made, and it then tries again, but not for ever.
constexpr uint32_t kMostRounds = 8;

// The headroom that must be there before `thread` charges `bytes`. The library's daemons free
// memory by their work, so nothing is withheld from them.
size_t HeadroomFor(JavaThread& thread, size_t bytes) {
  if (thread.is_library_daemon) return bytes + kMarginBytes;
  return bytes + thread.vm().memory().HeapMargin(thread.heap->Usage().committed) - kMarginBytes;
}

// True if there is room without a collection.
bool TakeFreeMemory(JavaThread& thread, size_t bytes) {
  if (HasRoom(thread, bytes)) return true;
  thread.vm().off_heap().Trim();
  thread.heap->ReleaseFreeRegions(HeadroomFor(thread, bytes));
  return HasRoom(thread, bytes);
}

void RestoreHandlerReserve(JavaThread& thread) {
  gc::MemoryAccount& account = thread.vm().memory();
  const size_t full = account.FullHandlerReserve();
  const size_t withheld = account.handler_reserve();
  if (withheld == full) return;
  if (withheld < full) {
    // A handler may still be running, so as much again must be left for it.
    const gc::HeapUsage heap = thread.heap->Usage();
    const size_t wanted = account.HeapMargin(heap.used) + (full - withheld) + full;
    if (account.headroom() + heap.committed < wanted + heap.used) return;
    thread.heap->ReleaseFreeRegions(wanted);
    if (account.headroom() < wanted) return;
  }
  account.set_handler_reserve(full);
}

// A thread that is being terminated, or whose process is short of memory, gains nothing by waiting.
bool CanMakeRoom(JavaThread& thread) {
  return thread.termination() == Termination::kNone && !gc::IsSystemShort();
}

bool TryToMakeRoom(JavaThread& thread, size_t bytes, uint32_t rounds) {
  const gc::MemoryAccount& account = thread.vm().memory();
  if (bytes > account.limit()) return false;
  auto has_room = [&] {
    RestoreHandlerReserve(thread);
    return TakeFreeMemory(thread, bytes);
  };
  auto await_room = [&] {
    AwaitCleaners(thread, has_room);
    return has_room();
  };
  if (has_room()) return true;
  if (!CanMakeRoom(thread)) return false;
  if (await_room()) return true;
  for (uint32_t round = 0; round < rounds && CanMakeRoom(thread); ++round) {
    const uint64_t reclaims = account.reclaim_count();
    // Java promises that soft references are cleared before any OutOfMemoryError.
    const bool last_resort = round != 0;
    if (last_resort) {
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

bool IsNearLimit(const gc::MemoryAccount& account) { return account.headroom() < kMarginBytes; }

bool HasRoom(JavaThread& thread, size_t bytes) {
  const gc::MemoryAccount& account = thread.vm().memory();
  const size_t headroom = account.headroom();
  if (bytes > headroom) return false;
  // The heap is only asked for its size if the answer can depend on it.
  return headroom - bytes >= account.HeapMargin(account.committed()) ||
         headroom >= HeadroomFor(thread, bytes);
}

void MakeRoom(JavaThread& thread, size_t bytes) { TryToMakeRoom(thread, bytes, /*rounds=*/1); }

bool EnsureRoom(JavaThread& thread, size_t bytes) {
  while (!TryToMakeRoom(thread, bytes, kMostRounds)) {
    // Those who could not try are held to the limit itself, by the charge that follows.
    if (!CanMakeRoom(thread) || thread.is_library_daemon) return true;
    if (!CallNearLimitHook(thread, bytes)) return false;
  }
  return true;
}

void* AllocateOffHeap(JavaThread& thread, size_t bytes) {
  for (uint32_t round = 0; round < kMostRounds && EnsureRoom(thread, bytes); ++round) {
    if (void* block = thread.vm().off_heap().Allocate(bytes)) return block;
    // If there is room, it is the system that has refused.
    if (HasRoom(thread, bytes)) break;
  }
  return nullptr;
}

void MakeRoomSoon(JavaThread& thread) {
  if (thread.is_running() && CanMakeRoom(thread) && !TakeFreeMemory(thread, 0))
    thread.RequestRoom();
}

void ReclaimMetadata(JavaThread& thread) {
  UnloadClasses(thread);
  SweepStringTable(thread);
  thread.vm().metaspace().Trim();
  thread.heap->roots().Trim();
}

void PrepareForHeapAllocation(JavaThread& thread) {
  if (thread.vm().weak_roots_cleared.load(std::memory_order_relaxed)) ReclaimMetadata(thread);
  RestoreHandlerReserve(thread);
  thread.heap_allocation = {.reclaims_seen = thread.vm().memory().reclaim_count()};
}

bool MakeRoomForHeap(JavaThread& thread) {
  Vm& vm = thread.vm();
  gc::MemoryAccount& account = vm.memory();
  if (account.limit() == SIZE_MAX || ++thread.heap_allocation.retries > kMostRounds) return false;
  ReclaimMetadata(thread);
  AwaitCleaners(thread, [] { return false; });
  vm.off_heap().Trim();
  const uint64_t reclaims = account.reclaim_count();
  if (std::exchange(thread.heap_allocation.reclaims_seen, reclaims) != reclaims) return true;
  // A daemon gets the reserve without the error, which would cost it the work in hand.
  if (!thread.is_library_daemon || thread.heap_allocation.retries > 1) return false;
  OpenHandlerReserve(account);
  return true;
}

// A quarter stays, for a guest that goes on growing and so meets the limit again.
void OpenHandlerReserve(gc::MemoryAccount& account) {
  account.set_handler_reserve(account.handler_reserve() / 4);
}

}  // namespace gangway
