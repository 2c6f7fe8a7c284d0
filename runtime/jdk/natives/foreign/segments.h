// What the natives of java.lang.foreign share. Only 25 has that package.
//
// Each segment belongs to a session, which is its arena's state: whether it has been closed, and
// which thread may use it. C++ may touch a segment's memory after it has found the session usable,
// until its next safepoint. Whoever closes a session waits for that
// (runtime/thread/scoped_access.h).
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_FOREIGN_SEGMENTS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_FOREIGN_SEGMENTS_H_

#include <cstdint>
#include <string_view>

#include "runtime/jdk/bindings/access.h"
#include "runtime/thread/thread_object.h"

namespace gangway {

inline constexpr std::string_view kScopedMemoryAccess = "jdk/internal/misc/ScopedMemoryAccess";

// For descriptors.
#define GW_SEGMENT "Ljdk/internal/foreign/AbstractMemorySegmentImpl;"
#define GW_SESSION "Ljdk/internal/foreign/MemorySessionImpl;"

// The library's value of a session's state.
inline constexpr int32_t kSessionClosed = -1;

// Null stands for memory that has no session. It reaches no safepoint.
inline bool IsSessionUsable(JavaThread& thread, Object* session) {
  if (session == nullptr) return true;
  const Object* owner = GetField(thread, session, jdk::kMemorySessionOwner);
  return GetField(thread, session, jdk::kMemorySessionState) > kSessionClosed &&
         (owner == nullptr || owner == CurrentThreadObject(thread));
}

// As IsSessionUsable, but throws the library's exception if it is not. Only then does it reach a
// safepoint.
inline bool CheckSession(JavaThread& thread, Handle session) {
  if (IsSessionUsable(thread, *session)) return true;
  Call(thread, jdk::kMemorySessionCheckValid, session);
  GW_ASSERT(thread.has_exception());
  return false;
}

// Where a segment begins, as Unsafe names a place. It is good until the next safepoint.
struct SegmentStart {
  Object* array;  // Null outside the heap.
  int64_t offset;
};

inline SegmentStart StartOf(JavaThread& thread, Object* segment) {
  const Class* native = FindLoadedClass(thread, jdk::kNativeSegment);
  if (native != nullptr && thread.ClassOf(segment).IsSubtypeOf(*native))
    return {nullptr, GetField(thread, segment, jdk::kNativeSegmentAddress)};
  return {GetField(thread, segment, jdk::kHeapSegmentArray),
          GetField(thread, segment, jdk::kHeapSegmentOffset)};
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_FOREIGN_SEGMENTS_H_
