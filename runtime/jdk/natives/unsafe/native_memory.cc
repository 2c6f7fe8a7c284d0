// The natives of Unsafe that allocate, fill and copy memory outside the heap, chiefly for direct
// buffers. The blocks come from the VM's own allocator, so they count against its memory limit and
// go with it.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/memory/off_heap_allocator.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Bytes written between two safepoint polls.
constexpr int64_t kChunk = 1 << 18;

int64_t Allocate(JavaThread& thread, Handle /*self*/, int64_t bytes) {
  void* block = AllocateOffHeap(thread, bytes);
  // The library is about to make an OutOfMemoryError of its own, and needs room for it.
  if (block == nullptr) OpenHandlerReserve(thread.vm().memory());
  return std::bit_cast<int64_t>(block);
}

void Free(JavaThread& thread, Handle /*self*/, int64_t address) {
  thread.vm().off_heap().Free(std::bit_cast<void*>(address));
}

int64_t Reallocate(JavaThread& thread, Handle self, int64_t address, int64_t bytes) {
  void* moved = std::bit_cast<void*>(Allocate(thread, self, bytes));
  if (moved == nullptr) return 0;
  void* old = std::bit_cast<void*>(address);
  std::memcpy(moved, old, std::min<size_t>(bytes, thread.vm().off_heap().SizeOf(old)));
  Free(thread, self, address);
  return std::bit_cast<int64_t>(moved);
}

void Fill(JavaThread& thread, Handle /*self*/, Handle base, int64_t offset, int64_t bytes,
          int8_t value) {
  for (int64_t done = 0; done < bytes && thread.Poll(); done += kChunk) {
    char* target = UnsafeAddress(*base, offset + done);
    if (!AccessMemory(thread, [&] { std::memset(target, value, std::min(kChunk, bytes - done)); }))
      return;
  }
}

// Copies, and reverses the bytes of each element of `element_size`.
void CopySwapping(JavaThread& thread, Handle /*self*/, Handle from, int64_t from_offset, Handle to,
                  int64_t to_offset, int64_t bytes, int64_t element_size) {
  bool backwards = *from == *to && from_offset < to_offset;
  for (int64_t left = bytes; left > 0 && thread.Poll(); left -= kChunk) {
    int64_t step = std::min(left, kChunk);
    int64_t start = backwards ? left - step : bytes - left;
    char* target = UnsafeAddress(*to, to_offset + start);
    auto copy = [&] {
      std::memmove(target, UnsafeAddress(*from, from_offset + start), step);
      for (int64_t i = 0; element_size > 1 && i < step; i += element_size)
        std::reverse(target + i, target + i + element_size);
    };
    if (!AccessMemory(thread, copy)) return;
  }
}

void Copy(JavaThread& thread, Handle self, Handle from, int64_t from_offset, Handle to,
          int64_t to_offset, int64_t bytes) {
  CopySwapping(thread, self, from, from_offset, to, to_offset, bytes, 1);
}

}  // namespace

NativeTable NativeMemoryNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<Allocate>(kUnsafe, "allocateMemory0", "(J)J"),
      Native<Reallocate>(kUnsafe, "reallocateMemory0", "(JJ)J"),
      Native<Free>(kUnsafe, "freeMemory0", "(J)V"),
      Native<Fill>(kUnsafe, "setMemory0", "(Ljava/lang/Object;JJB)V"),
      Native<Copy>(kUnsafe, "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V"),
      Native<CopySwapping>(kUnsafe, "copySwapMemory0",
                           "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V"),
  };
  return kEntries;
}

}  // namespace gangway
