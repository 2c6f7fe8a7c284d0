// Fills, copies, compares and searches memory, in steps with a safepoint between them.
//
// Besides Unsafe's natives, these replace the library's scoped methods that can run for long. Each
// step checks the sessions anew, so closing an arena never waits for more than one step, and the
// work then ends in IllegalStateException.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>

#include "base/memory/off_heap_allocator.h"
#include "runtime/jdk/natives/foreign/segments.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Bytes between two polls. It is a multiple of every element's size.
constexpr int64_t kStepBytes = 1 << 18;

// Calls `step(done, size)` for successive parts of `bytes`, until it gives false. Before each, the
// thread polls and checks both sessions, which may be null. False after an exception.
template <typename Step>
bool InSteps(JavaThread& thread, Handle session, Handle other_session, int64_t bytes, Step step) {
  int64_t done = 0;
  bool goes_on = true;
  do {
    if (!thread.Poll() || !CheckSession(thread, session) || !CheckSession(thread, other_session))
      return false;
    const int64_t size = std::min(kStepBytes, bytes - done);
    if (size > 0 && !AccessMemory(thread, [&] { goes_on = step(done, size); })) return false;
    done += size;
  } while (goes_on && done < bytes);
  return true;
}

void Fill(JavaThread& thread, Handle /*self*/, Handle session, Handle base, int64_t offset,
          int64_t bytes, int8_t value) {
  InSteps(thread, session, {}, bytes, [&](int64_t done, int64_t size) {
    std::memset(UnsafeAddress(*base, offset + done), value, size);
    return true;
  });
}

// Copies, and reverses the bytes of each element of `element_size`.
void CopySwapping(JavaThread& thread, Handle /*self*/, Handle from_session, Handle to_session,
                  Handle from, int64_t from_offset, Handle to, int64_t to_offset, int64_t bytes,
                  int64_t element_size) {
  const bool backwards = *from == *to && from_offset < to_offset;
  InSteps(thread, from_session, to_session, bytes, [&](int64_t done, int64_t size) {
    const int64_t start = backwards ? bytes - done - size : done;
    char* target = UnsafeAddress(*to, to_offset + start);
    std::memmove(target, UnsafeAddress(*from, from_offset + start), size);
    for (int64_t i = 0; element_size > 1 && i < size; i += element_size)
      std::reverse(target + i, target + i + element_size);
    return true;
  });
}

void Copy(JavaThread& thread, Handle self, Handle from_session, Handle to_session, Handle from,
          int64_t from_offset, Handle to, int64_t to_offset, int64_t bytes) {
  CopySwapping(thread, self, from_session, to_session, from, from_offset, to, to_offset, bytes, 1);
}

// The index of the first element that differs, or -1.
int32_t Mismatch(JavaThread& thread, Handle /*self*/, Handle a_session, Handle b_session, Handle a,
                 int64_t a_offset, Handle b, int64_t b_offset, int32_t count, int32_t log_size) {
  int64_t found = -1;
  InSteps(thread, a_session, b_session, int64_t{count} << log_size,
          [&](int64_t done, int64_t size) {
            const char* left = UnsafeAddress(*a, a_offset + done);
            const char* right = UnsafeAddress(*b, b_offset + done);
            if (std::memcmp(left, right, size) == 0) return true;
            const int64_t same = std::mismatch(left, left + size, right).first - left;
            if (same < size) found = (done + same) >> log_size;
            return found < 0;
          });
  return static_cast<int32_t>(found);
}

// The bytes of a string before its terminator, which is a Unit of zero. The library's own search
// reads past the segment's end if it starts at an odd offset.
template <typename Unit>
int32_t StringLength(JavaThread& thread, Handle segment, int64_t from, int64_t to) {
  constexpr int64_t kUnitBytes = sizeof(Unit);
  Call(thread, jdk::kSegmentCheckBounds, segment, from, to - from);
  if (thread.has_exception()) return 0;
  const Local session(thread, GetField(thread, *segment, jdk::kSegmentSession));
  std::optional<int64_t> length;
  auto search = [&](int64_t done, int64_t size) {
    const SegmentStart start = StartOf(thread, *segment);
    const char* text = UnsafeAddress(start.array, start.offset + from + done);
    for (int64_t i = 0; i + kUnitBytes <= size && !length; i += kUnitBytes) {
      Unit unit;
      std::memcpy(&unit, text + i, kUnitBytes);
      if (unit == 0) length = done + i;
    }
    return !length;
  };
  if (!InSteps(thread, session, {}, to - from, search)) return 0;
  if (length) {
    return Call(thread, jdk::kSegmentStringsCheckLength, *length, segment, from, to)
        .template As<int32_t>();
  }
  Object* error =
      Call(thread, jdk::kSegmentStringsNewUnterminatedError, segment, from, to).reference;
  if (!thread.has_exception()) thread.exception = error;
  return 0;
}

// Whether a range that begins in one of the VM's blocks or mappings also ends there.
bool StaysInItsBlock(JavaThread& thread, const char* start, size_t bytes) {
  if (const std::optional<size_t> room = thread.vm().off_heap().BytesFrom(start))
    return bytes <= *room;
  const std::shared_ptr<FileMapping> mapping = FilesOf(thread).FindMapping(start);
  return mapping == nullptr || bytes <= static_cast<size_t>(mapping->end() - start);
}

void CopySwappingUnscoped(JavaThread& thread, Handle self, Handle from, int64_t from_offset,
                          Handle to, int64_t to_offset, int64_t bytes, int64_t element_size) {
  CopySwapping(thread, self, {}, {}, from, from_offset, to, to_offset, bytes, element_size);
}

}  // namespace

// The library's AES-GCM clears its output by this, up to a position that another thread can move.
void FillUnscoped(JavaThread& thread, Handle self, Handle base, int64_t offset, int64_t bytes,
                  int8_t value) {
  if (!base && !StaysInItsBlock(thread, FromAddress(offset), bytes))
    return ThrowMemoryFault(thread);
  Fill(thread, self, {}, base, offset, bytes, value);
}

void CopyUnscoped(JavaThread& thread, Handle self, Handle from, int64_t from_offset, Handle to,
                  int64_t to_offset, int64_t bytes) {
  CopySwappingUnscoped(thread, self, from, from_offset, to, to_offset, bytes, 1);
}

#define GW_PLACE "Ljava/lang/Object;J"

NativeTable BulkMemoryNatives() {
  using jdk::kOnlyIn25;
  static constexpr NativeEntry kEntries[] = {
      Native<FillUnscoped>(kUnsafe, "setMemory0", "(" GW_PLACE "JB)V"),
      Native<CopyUnscoped>(kUnsafe, "copyMemory0", "(" GW_PLACE GW_PLACE "J)V"),
      Native<CopySwappingUnscoped>(kUnsafe, "copySwapMemory0", "(" GW_PLACE GW_PLACE "JJ)V"),
      Native<Fill>(kScopedMemoryAccess, "setMemory", "(" GW_SESSION GW_PLACE "JB)V", kOnlyIn25),
      Native<Copy>(kScopedMemoryAccess, "copyMemory",
                   "(" GW_SESSION GW_SESSION GW_PLACE GW_PLACE "J)V", kOnlyIn25),
      Native<CopySwapping>(kScopedMemoryAccess, "copySwapMemory",
                           "(" GW_SESSION GW_SESSION GW_PLACE GW_PLACE "JJ)V", kOnlyIn25),
      Native<Mismatch>(kScopedMemoryAccess, "vectorizedMismatch",
                       "(" GW_SESSION GW_SESSION GW_PLACE GW_PLACE "II)I", kOnlyIn25),
      Native<StringLength<uint8_t>>(jdk::kSegmentStrings, "strlenByte", "(" GW_SEGMENT "JJ)I",
                                    kOnlyIn25),
      Native<StringLength<uint16_t>>(jdk::kSegmentStrings, "strlenShort", "(" GW_SEGMENT "JJ)I",
                                     kOnlyIn25),
      Native<StringLength<uint32_t>>(jdk::kSegmentStrings, "strlenInt", "(" GW_SEGMENT "JJ)I",
                                     kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
