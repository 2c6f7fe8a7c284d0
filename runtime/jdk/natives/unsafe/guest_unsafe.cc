// The methods of sun.misc.Unsafe that a guest that is not trusted may use, other than the loads and
// stores of checked_access.cc. unsupported_module.h tells how they come to be bound. Their
// arguments come straight from the guest, so each may be null or out of range.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/text.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/natives/unsafe/accessors.h"
#include "runtime/jdk/natives/unsafe/checked_access.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"
#include "runtime/jdk/natives/unsafe/unsupported_module.h"
#include "runtime/jdk/threads/parking.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

bool CheckNotNull(JavaThread& thread, Handle object) {
  return object || Throw(thread, kNullPointerException);
}

// A library asks for its offsets as it starts, and can then still choose another way. So a field
// that each access would refuse is refused here already. Null after an exception.
const Field* RequireOpenField(JavaThread& thread, Handle reflected, bool is_static) {
  if (!CheckNotNull(thread, reflected)) return nullptr;
  const Field& field = FieldOfReflected(thread, *reflected);
  const Class& holder = *field.holder;
  const std::string name = Cat(holder.JavaName(), '.', field.name());
  if (holder.Has(Class::kHidden) || IsSubtypeOf(holder, jdk::kRecord)) {
    return Throw(thread, kUnsupportedOperationException,
                 Cat(name, " has no offset, since it is of a record or a hidden class"));
  }
  if (field.is_static() != is_static) return Throw(thread, kIllegalArgumentException);
  if (IsOpenToGuest(thread, field)) return &field;
  return RefuseUntrusted(thread, Cat("Access to ", name, " through sun.misc.Unsafe"));
}

template <bool kIsStatic>
int64_t FieldOffset(JavaThread& thread, Handle /*self*/, Handle reflected) {
  const Field* field = RequireOpenField(thread, reflected, kIsStatic);
  return field != nullptr ? field->offset : 0;
}

Object* StaticFieldBase(JavaThread& thread, Handle /*self*/, Handle reflected) {
  const Field* field = RequireOpenField(thread, reflected, /*is_static=*/true);
  return field != nullptr ? MirrorOf(thread, *field->holder) : nullptr;
}

bool CheckArrayClass(JavaThread& thread, Handle mirror) {
  return CheckNotNull(thread, mirror) &&
         (ClassOfMirror(thread, *mirror).is_array() ||
          Throw(thread, kIllegalArgumentException, "Not an array class"));
}

int32_t ArrayBaseOffset(JavaThread& thread, Handle /*self*/, Handle mirror) {
  return CheckArrayClass(thread, mirror) ? gc::kArrayDataOffset : 0;
}

int32_t ArrayIndexScale(JavaThread& thread, Handle /*self*/, Handle mirror) {
  if (!CheckArrayClass(thread, mirror)) return 0;
  return 1 << ClassOfMirror(thread, *mirror).shape.element_shift;
}

bool CheckBytes(JavaThread& thread, Handle base, int64_t offset, int64_t bytes) {
  if (bytes < 0) return Throw(thread, kIllegalArgumentException);
  return AreBytesOfArray(thread, *base, offset, bytes) ||
         RefuseUntrusted(thread, "Filling or copying memory outside an array of numbers");
}

void Fill(JavaThread& thread, Handle self, Handle base, int64_t offset, int64_t bytes,
          int8_t value) {
  if (CheckBytes(thread, base, offset, bytes))
    FillUnscoped(thread, self, base, offset, bytes, value);
}

void Copy(JavaThread& thread, Handle self, Handle from, int64_t from_offset, Handle to,
          int64_t to_offset, int64_t bytes) {
  if (CheckBytes(thread, from, from_offset, bytes) && CheckBytes(thread, to, to_offset, bytes))
    CopyUnscoped(thread, self, from, from_offset, to, to_offset, bytes);
}

Object* AllocateGuestInstance(JavaThread& thread, Handle self, Handle mirror) {
  if (mirror && !MayStayUnconstructed(thread.universe(), ClassOfMirror(thread, *mirror))) {
    return Throw(thread, kInstantiationException,
                 Cat(ClassOfMirror(thread, *mirror).JavaName(),
                     ": only an application's own classes may skip their constructors"));
  }
  return AllocateInstance(thread, self, mirror);
}

// The guest could go on using the buffer, so its memory stays until it has been collected.
void InvokeCleaner(JavaThread& thread, Handle /*self*/, Handle buffer) {
  if (CheckNotNull(thread, buffer) && !IsInstance(thread, *buffer, jdk::kDirectByteBuffer))
    Throw(thread, kIllegalArgumentException, "Not a direct buffer");
}

void UnparkIfThread(JavaThread& thread, Handle /*self*/, Handle target) {
  if (IsInstance(thread, *target, jdk::kThread)) Unpark(thread, *target);
}

int32_t LoadAverage(JavaThread& thread, Handle /*self*/, Handle averages, int32_t count) {
  constexpr int32_t kMost = 3;
  if (!CheckNotNull(thread, averages)) return 0;
  if (count >= 0 && count <= std::min(kMost, averages->length()))
    return getloadavg(averages->elements<double>(), count);
  Throw(thread, kArrayIndexOutOfBoundsException);
  return 0;
}

int32_t PageSize(JavaThread& thread) { return GetStatic(thread, jdk::kUnsafeConstantsPageSize); }

bool IsUninitialized(JavaThread& thread, Handle self, Handle mirror) {
  return CheckNotNull(thread, mirror) && ShouldBeInitialized(thread, *self, *mirror);
}

void Initialize(JavaThread& thread, Handle self, Handle mirror) {
  if (CheckNotNull(thread, mirror)) EnsureInitialized(thread, self, mirror);
}

}  // namespace

#define GW_PLACE "Ljava/lang/Object;J"

NativeTable GuestUnsafeNatives() {
  using accessors::Fence;
  constexpr std::string_view kType = jdk::kSunUnsafe;
  static constexpr NativeEntry kEntries[] = {
      Native<FieldOffset<false>>(kType, "objectFieldOffset", "(Ljava/lang/reflect/Field;)J"),
      Native<FieldOffset<true>>(kType, "staticFieldOffset", "(Ljava/lang/reflect/Field;)J"),
      Native<StaticFieldBase>(kType, "staticFieldBase",
                              "(Ljava/lang/reflect/Field;)Ljava/lang/Object;"),
      Native<ArrayBaseOffset>(kType, "arrayBaseOffset", "(Ljava/lang/Class;)I"),
      Native<ArrayIndexScale>(kType, "arrayIndexScale", "(Ljava/lang/Class;)I"),
      Native<Fill>(kType, "setMemory", "(" GW_PLACE "JB)V"),
      Native<Copy>(kType, "copyMemory", "(" GW_PLACE GW_PLACE "J)V"),
      Native<AllocateGuestInstance>(kType, "allocateInstance",
                                    "(Ljava/lang/Class;)Ljava/lang/Object;"),
      Native<InvokeCleaner>(kType, "invokeCleaner", "(Ljava/nio/ByteBuffer;)V"),
      Native<ThrowException>(kType, "throwException", "(Ljava/lang/Throwable;)V"),
      Native<ParkUntil>(kType, "park", "(ZJ)V"),
      Native<UnparkIfThread>(kType, "unpark", "(Ljava/lang/Object;)V"),
      Native<LoadAverage>(kType, "getLoadAverage", "([DI)I"),
      Native<Always<int32_t{sizeof(void*)}>>(kType, "addressSize", "()I"),
      Native<PageSize>(kType, "pageSize", "()I"),
      Native<IsUninitialized>(kType, "shouldBeInitialized", "(Ljava/lang/Class;)Z", jdk::kOnlyIn17),
      Native<Initialize>(kType, "ensureClassInitialized", "(Ljava/lang/Class;)V", jdk::kOnlyIn17),
      // These never decline, so the natives that AdaptToTrust gives them are never called.
      Leaf<Fence<accessors::kAcquire>>(kType, "loadFence", "()V"),
      Leaf<Fence<accessors::kRelease>>(kType, "storeFence", "()V"),
      Leaf<Fence<accessors::kVolatile>>(kType, "fullFence", "()V"),
  };
  return kEntries;
}

}  // namespace gangway
