#include "runtime/natives/misc/native_memory.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "runtime/natives/misc/unsafe.h"
#include "runtime/natives/native.h"
#include "runtime/room.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

// Bytes written between two safepoint polls.
constexpr int64_t kChunk = 1 << 18;

NativeMemory& MemoryOf(JavaThread& thread) { return thread.vm().Part<NativeMemory>(); }

int64_t Allocate(JavaThread& thread, Handle /*self*/, int64_t bytes) {
  MakeRoom(thread, bytes);
  return std::bit_cast<int64_t>(MemoryOf(thread).Allocate(bytes));
}

int64_t Reallocate(JavaThread& thread, Handle /*self*/, int64_t address, int64_t bytes) {
  MakeRoom(thread, bytes);
  return std::bit_cast<int64_t>(MemoryOf(thread).Reallocate(std::bit_cast<void*>(address), bytes));
}

void Free(JavaThread& thread, Handle /*self*/, int64_t address) {
  MemoryOf(thread).Free(std::bit_cast<void*>(address));
}

void Fill(JavaThread& thread, Handle /*self*/, Handle base, int64_t offset, int64_t bytes,
          int8_t value) {
  for (int64_t done = 0; done < bytes && thread.Poll(); done += kChunk) {
    std::memset(UnsafeAddress(*base, offset + done), value, std::min(kChunk, bytes - done));
  }
}

void CopySwapping(JavaThread& thread, Handle /*self*/, Handle from, int64_t from_offset, Handle to,
                  int64_t to_offset, int64_t bytes, int64_t element_size) {
  bool backwards = *from == *to && from_offset < to_offset;
  for (int64_t left = bytes; left > 0 && thread.Poll(); left -= kChunk) {
    int64_t step = std::min(left, kChunk);
    int64_t start = backwards ? left - step : bytes - left;
    char* target = UnsafeAddress(*to, to_offset + start);
    std::memmove(target, UnsafeAddress(*from, from_offset + start), step);
    for (int64_t i = 0; element_size > 1 && i < step; i += element_size)
      std::reverse(target + i, target + i + element_size);
  }
}

void Copy(JavaThread& thread, Handle self, Handle from, int64_t from_offset, Handle to,
          int64_t to_offset, int64_t bytes) {
  CopySwapping(thread, self, from, from_offset, to, to_offset, bytes, 1);
}

}  // namespace

NativeMemory::~NativeMemory() {
  while (!empty()) Free(blocks_.next + 1);
}

void* NativeMemory::Allocate(size_t bytes) {
  size_t total = sizeof(Block) + bytes;
  if (!account_.TryCharge(total)) return nullptr;
  auto* block = static_cast<Block*>(std::malloc(total));
  if (block == nullptr) {
    account_.Release(total);
    return nullptr;
  }
  std::lock_guard lock(mutex_);
  *block = {&blocks_, blocks_.next, bytes};
  block->next->previous = block;
  blocks_.next = block;
  return block + 1;
}

void* NativeMemory::Reallocate(void* memory, size_t bytes) {
  void* moved = Allocate(bytes);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, memory, std::min(bytes, (static_cast<Block*>(memory) - 1)->bytes));
  Free(memory);
  return moved;
}

void NativeMemory::Free(void* memory) {
  Block* block = static_cast<Block*>(memory) - 1;
  {
    std::lock_guard lock(mutex_);
    block->previous->next = block->next;
    block->next->previous = block->previous;
  }
  account_.Release(sizeof(Block) + block->bytes);
  std::free(block);
}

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
