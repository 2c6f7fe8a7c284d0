// The natives of Unsafe that allocate memory outside the heap, for direct buffers and arenas. The
// blocks come from the VM's own allocator, so they count against its memory limit and go with it.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/memory/off_heap_allocator.h"
#include "base/os/pages.h"
#include "base/sizes.h"
#include "base/text.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"
#include "runtime/object/exceptions.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Discarding fewer pages than this does not hold up a pause for long.
constexpr size_t kQuickToFree = kMiB;

// Every block is cleared, so that the library need not do it in a loop, and so that no mistake of
// its own can show what zlib or a lock stack had there.
int64_t Allocate(JavaThread& thread, Handle /*self*/, int64_t bytes) {
  void* block = AllocateOffHeap(thread, bytes);
  if (block != nullptr) {
    OffHeapAllocator::ClearNew(block, bytes);
  } else {
    // The library is about to make an OutOfMemoryError of its own, and needs room for it.
    OpenHandlerReserve(thread.vm().memory());
  }
  return std::bit_cast<int64_t>(block);
}

void Free(JavaThread& thread, Handle /*self*/, int64_t address) {
  OffHeapAllocator& allocator = thread.vm().off_heap();
  void* block = std::bit_cast<void*>(address);
  if (const size_t bytes = allocator.SizeOf(block); bytes > kQuickToFree) {
    const BlockingRegion blocking(thread);
    DiscardPages(block, bytes);
  }
  allocator.Free(block);
}

int64_t Reallocate(JavaThread& thread, Handle self, int64_t address, int64_t bytes) {
  void* moved = std::bit_cast<void*>(Allocate(thread, self, bytes));
  if (moved == nullptr) return 0;
  void* old = std::bit_cast<void*>(address);
  std::memcpy(moved, old, std::min<size_t>(bytes, thread.vm().off_heap().SizeOf(old)));
  Free(thread, self, address);
  return std::bit_cast<int64_t>(moved);
}

// An automatic arena reserves its share of the limit on direct memory, and does not give it back if
// the allocation then fails. So the VM's own limit is asked first.
void ReserveForArena(JavaThread& thread, Handle /*self*/, int64_t bytes, int64_t capacity) {
  if (bytes < 0 || EnsureMemory(thread, bytes)) {
    Call(thread, jdk::kBitsReserve, bytes, capacity);
  } else {
    OpenHandlerReserve(thread.vm().memory());
    ThrowOutOfMemory(thread, Cat("Unable to allocate ", bytes, " bytes"));
  }
}

}  // namespace

NativeTable NativeMemoryNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<Allocate>(kUnsafe, "allocateMemory0", "(J)J"),
      Native<Reallocate>(kUnsafe, "reallocateMemory0", "(JJ)J"),
      Native<Free>(kUnsafe, "freeMemory0", "(J)V"),
      Native<ReserveForArena>("java/nio/Buffer$2", "reserveMemory", "(JJ)V", jdk::kOnlyIn25),
      NoOp(jdk::kSegmentFactories, "initNativeMemory", "(JJ)V", jdk::kInSomeUpdatesOf25),
  };
  return kEntries;
}

}  // namespace gangway
