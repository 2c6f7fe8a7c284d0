// The natives of Object, and the few that String, Float, Double and AtomicLong have.
#include <bit>
#include <cstdint>
#include <string_view>

#include "runtime/jdk/natives/lang/clock.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/sync/virtual_monitors.h"

namespace gangway {
namespace {

Object* GetClass(JavaThread& thread, Object* self) {
  return MirrorOf(thread, thread.ClassOf(self));
}

int32_t HashCode(JavaThread& thread, Object* object) {
  return object == nullptr ? 0 : IdentityHash(thread, object);
}

Object* Clone(JavaThread& thread, Handle self) {
  const Class& type = thread.ClassOf(*self);
  // A copy of a Reference would be unknown to a collector that has discovered the original.
  if ((!type.is_array() && !type.Has(Class::kCloneable)) ||
      type.shape.kind == gc::ShapeKind::kReference) {
    return Throw(thread, kCloneNotSupportedException, type.JavaName());
  }
  return CloneObject(thread, self);
}

void Wait(JavaThread& thread, Handle self, int64_t millis) {
  if (millis < 0) {
    Throw(thread, kIllegalArgumentException, "timeout value is negative");
    return;
  }
  WaitInMonitorOrUnmount(thread, self, millis,
                         millis == 0 ? kNoDeadline : DeadlineAfterMillis(millis));
}

template <bool kAll>
void Notify(JavaThread& thread, Handle self) {
  NotifyMonitor(thread, *self, kAll);
}

Object* InternString(JavaThread& thread, Handle self) { return Intern(thread, *self); }

template <typename To, typename From>
To Reinterpret(JavaThread& /*thread*/, From value) {
  return std::bit_cast<To>(value);
}

}  // namespace

NativeTable ObjectNatives() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<GetClass>(jdk::kObject, "getClass", "()Ljava/lang/Class;"),
      Leaf<HashCode>(jdk::kObject, "hashCode", "()I"),
      Leaf<HashCode>(jdk::kSystem, "identityHashCode", "(Ljava/lang/Object;)I"),
      Native<Clone>(jdk::kObject, "clone", "()Ljava/lang/Object;"),
      Native<Wait>(jdk::kObject, "wait", "(J)V", jdk::kOnlyIn17),
      Native<Wait>(jdk::kObject, "wait0", "(J)V", jdk::kOnlyIn25),
      Native<Notify<false>>(jdk::kObject, "notify", "()V"),
      Native<Notify<true>>(jdk::kObject, "notifyAll", "()V"),
      Native<InternString>(jdk::kString, "intern", "()Ljava/lang/String;"),
      Leaf<Always<std::endian::native == std::endian::big>>("java/lang/StringUTF16", "isBigEndian",
                                                            "()Z", jdk::kOnlyIn17),
      Leaf<Reinterpret<int32_t, float>>(jdk::kFloat, "floatToRawIntBits", "(F)I"),
      Leaf<Reinterpret<float, int32_t>>(jdk::kFloat, "intBitsToFloat", "(I)F"),
      Leaf<Reinterpret<int64_t, double>>(jdk::kDouble, "doubleToRawLongBits", "(D)J"),
      Leaf<Reinterpret<double, int64_t>>(jdk::kDouble, "longBitsToDouble", "(J)D"),
      Leaf<Always<true>>("java/util/concurrent/atomic/AtomicLong", "VMSupportsCS8", "()Z",
                         jdk::kOnlyIn17),
  };
  return kEntries;
}

}  // namespace gangway
