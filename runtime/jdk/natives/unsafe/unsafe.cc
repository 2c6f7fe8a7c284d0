// The natives of Unsafe that deal with the layout of objects, with classes and with parking. Loads
// and stores are in unsafe_access.cc, and allocation in native_memory.cc.
#include "runtime/jdk/natives/unsafe/unsafe.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "runtime/jdk/natives/lang/clock.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/jdk/threads/parking.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/thread/continuation/continuation.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

template <bool kIsStatic>
int64_t FieldOffset(JavaThread& thread, Handle /*self*/, Handle reflected) {
  const Field& field = FieldOfReflected(thread, *reflected);
  if (field.is_static() != kIsStatic) Throw(thread, kIllegalArgumentException);
  return field.offset;
}

int64_t NamedFieldOffset(JavaThread& thread, Handle /*self*/, Handle mirror, Handle name) {
  std::string text = ToModifiedUtf8(thread, *name);
  if (const Field* field = ClassOfMirror(thread, *mirror).FindField(text)) return field->offset;
  Throw(thread, kInternalError, text);
  return 0;
}

Object* StaticFieldBase(JavaThread& thread, Handle /*self*/, Handle reflected) {
  const Field& field = FieldOfReflected(thread, *reflected);
  if (!field.is_static()) return Throw(thread, kIllegalArgumentException);
  return MirrorOf(thread, *field.holder);
}

int32_t ArrayBaseOffset(JavaThread& /*thread*/) { return gc::kArrayDataOffset; }

int32_t ArrayIndexScale(JavaThread& thread, Handle /*self*/, Handle mirror) {
  return 1 << ClassOfMirror(thread, *mirror).shape.element_shift;
}

void UnparkThread(JavaThread& thread, Handle /*self*/, Handle target) {
  if (target) Unpark(thread, *target);
}

int32_t LoadAverage(JavaThread& /*thread*/, Handle /*self*/, Handle averages, int32_t count) {
  return getloadavg(averages->elements<double>(), count);
}

}  // namespace

bool ShouldBeInitialized(JavaThread& thread, Object* /*self*/, Object* mirror) {
  return !ClassOfMirror(thread, mirror).is_initialized();
}

void EnsureInitialized(JavaThread& thread, Handle /*self*/, Handle mirror) {
  (void)InitializeClass(thread, ClassOfMirror(thread, *mirror));
}

void ThrowException(JavaThread& thread, Handle /*self*/, Handle throwable) {
  thread.exception = *throwable;
  if (!throwable) Throw(thread, kNullPointerException);
}

void ParkUntil(JavaThread& thread, Handle /*self*/, bool absolute, int64_t time) {
  Deadline deadline = kNoDeadline;
  if (absolute) {
    const int64_t now = CurrentTimeMillis();
    deadline = DeadlineAfterMillis(std::max(time, now) - now);
  } else if (time != 0) {
    deadline = DeadlineAfter(std::chrono::nanoseconds(std::max<int64_t>(time, 0)));
  }
  if (Continuation* continuation = thread.frames.continuation)
    deadline = std::min(deadline, continuation->TakeTimeOfNextTry());
  Park(thread, deadline);
}

Object* AllocateInstance(JavaThread& thread, Handle /*self*/, Handle mirror) {
  if (!mirror) return Throw(thread, kNullPointerException);
  Class& type = ClassOfMirror(thread, *mirror);
  if (type.is_array() || type.is_primitive() ||
      type.Is(classfile::kAccAbstract | classfile::kAccInterface)) {
    return Throw(thread, kInstantiationException, type.JavaName());
  }
  if (&type == thread.universe().class_class)
    return Throw(thread, jdk::kIllegalAccessException, type.JavaName());
  return type.is_initialized() || InitializeClass(thread, type) ? NewObject(thread, type) : nullptr;
}

NativeTable UnsafeNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<FieldOffset<false>>(kUnsafe, "objectFieldOffset0", "(Ljava/lang/reflect/Field;)J"),
      Native<NamedFieldOffset>(kUnsafe, "objectFieldOffset1",
                               "(Ljava/lang/Class;Ljava/lang/String;)J"),
      Native<FieldOffset<true>>(kUnsafe, "staticFieldOffset0", "(Ljava/lang/reflect/Field;)J"),
      Native<StaticFieldBase>(kUnsafe, "staticFieldBase0",
                              "(Ljava/lang/reflect/Field;)Ljava/lang/Object;"),
      Native<ArrayBaseOffset>(kUnsafe, "arrayBaseOffset0", "(Ljava/lang/Class;)I"),
      Native<ArrayIndexScale>(kUnsafe, "arrayIndexScale0", "(Ljava/lang/Class;)I"),
      Leaf<ShouldBeInitialized>(kUnsafe, "shouldBeInitialized0", "(Ljava/lang/Class;)Z"),
      Native<EnsureInitialized>(kUnsafe, "ensureClassInitialized0", "(Ljava/lang/Class;)V"),
      Native<AllocateInstance>(kUnsafe, "allocateInstance",
                               "(Ljava/lang/Class;)Ljava/lang/Object;"),
      Native<ThrowException>(kUnsafe, "throwException", "(Ljava/lang/Throwable;)V"),
      Native<ParkUntil>(kUnsafe, "park", "(ZJ)V"),
      Native<UnparkThread>(kUnsafe, "unpark", "(Ljava/lang/Object;)V"),
      Native<LoadAverage>(kUnsafe, "getLoadAverage0", "([DI)I"),
  };
  return kEntries;
}

}  // namespace gangway
