// Keeps buffers and segments within their bounds and their lifetimes, against a guest that races
// with itself, or is stopped half way. The library is written for programs that mean no harm, and
// in these few places it would let such a guest out.
#include <cstdint>
#include <optional>

#include "runtime/jdk/natives/foreign/segments.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/scoped_access.h"

namespace gangway {
namespace {

// The library has marked the session as closed, and frees its memory if this returns. If it throws
// instead, the memory stays until the VM is freed.
bool CloseSession(JavaThread& thread) { return AwaitScopedAccessesOrStop(thread); }

// The library reads the position once for the segment's start and again for its length. No other
// thread can move the position of a duplicate in between.
Object* SegmentOfBuffer(JavaThread& thread, Handle buffer) {
  if (!buffer) return Throw(thread, kNullPointerException);
  const Local duplicate(thread, Call(thread, jdk::kBufferDuplicate, buffer).reference);
  return duplicate ? Call(thread, jdk::kSegmentOfBuffer, duplicate).reference : nullptr;
}

// A spliterator slices its segment unchecked, at an index that it reads twice. If threads share it,
// which they should not, a slice that would be out of bounds is null. All others are the library's.
std::optional<Object*> RefuseSliceOutOfBounds(JavaThread& thread, Object* segment, int64_t offset,
                                              int64_t size) {
  if (offset >= 0 && size >= 0 && offset <= GetField(thread, segment, jdk::kSegmentLength) - size)
    return std::nullopt;
  return nullptr;
}

// A guest can set the properties that tune the bulk operations, and with a threshold below 8 the
// library compares bytes beyond the end. They are meant for a compiler, and are ignored.
int32_t DefaultThreshold(JavaThread& /*thread*/, Object* /*name*/, int32_t default_power) {
  return 1 << default_power;
}

// After a scattering read or a gathering write, the library returns each temporary buffer to a
// cache and then forgets it. If a stop came in between, its handler would return the buffer again,
// and it would be freed twice. So it is forgotten as it is taken.
std::optional<Object*> TakeTemporaryBuffer(JavaThread& thread, Object* vector, int32_t index) {
  Object* buffers = GetField(thread, vector, jdk::kIOVecWrapperShadows);
  if (index < 0 || index >= buffers->length()) return std::nullopt;
  Object* buffer = GetElement(thread, buffers, index);
  SetElement(thread, buffers, index, nullptr);
  return buffer;
}

}  // namespace

NativeTable MemoryGuardNatives() {
  using jdk::kOnlyIn25;
  static constexpr NativeEntry kEntries[] = {
      Native<CloseSession>(kScopedMemoryAccess, "closeScope0",
                           "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/"
                           "ScopedMemoryAccess$Scope$ScopedAccessError;)Z",
                           jdk::kOnlyIn17),
      Native<CloseSession>(
          kScopedMemoryAccess, "closeScope0",
          "(" GW_SESSION "Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V", kOnlyIn25),
      Native<SegmentOfBuffer>("java/lang/foreign/MemorySegment", "ofBuffer",
                              "(Ljava/nio/Buffer;)Ljava/lang/foreign/MemorySegment;", kOnlyIn25),
      Leaf<RefuseSliceOutOfBounds>(jdk::kSegment, "asSliceNoCheck", "(JJ)" GW_SEGMENT, kOnlyIn25),
      Leaf<DefaultThreshold>("jdk/internal/foreign/SegmentBulkOperations", "powerOfPropertyOr",
                             "(Ljava/lang/String;I)I", kOnlyIn25),
      Leaf<TakeTemporaryBuffer>(jdk::kIOVecWrapper, "getShadow", "(I)Ljava/nio/ByteBuffer;"),
  };
  return kEntries;
}

}  // namespace gangway
