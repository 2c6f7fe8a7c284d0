#include "runtime/jdk/threads/lock_counting.h"

#include <algorithm>
#include <string_view>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/threads/code_kinds.h"
#include "runtime/object/fields.h"
#include "runtime/thread/thread_object.h"

namespace gangway {
namespace {

// The bits of a StampedLock's stamp that are zero if it stands for no lock.
constexpr int64_t kStampModeBits = 0xff;

struct WatchedMethod {
  jdk::AnyMethodBinding method;
  HoldEffect effect;
};

// Each acquisition and each release passes through exactly one of these.
constexpr WatchedMethod kWatched[] = {
    {jdk::kReadWriteSyncAcquireShared, HoldEffect::kTakesLockIfNotNegative},
    {jdk::kReadWriteSyncTryReadLock, HoldEffect::kTakesLockIfTrue},
    {jdk::kReadWriteSyncReleaseShared, HoldEffect::kReleasesLock},
    {jdk::kStampedReadLock, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedReadLockInterruptibly, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedTryReadLock, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedTimedReadLock, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedWriteLock, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedWriteLockInterruptibly, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedTryWriteLock, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedTimedWriteLock, HoldEffect::kTakesLockIfStamped},
    {jdk::kStampedUnlockRead, HoldEffect::kReleasesLock},
    {jdk::kStampedUnlockWrite, HoldEffect::kReleasesLock},
    {jdk::kStampedUnstampedUnlockRead, HoldEffect::kReleasesLock},
    {jdk::kStampedUnstampedUnlockWrite, HoldEffect::kReleasesLock},
    {jdk::kStampedTryUnlockRead, HoldEffect::kReleasesLockIfTrue},
    {jdk::kStampedTryUnlockWrite, HoldEffect::kReleasesLockIfTrue},
    {jdk::kStampedConvertToRead, HoldEffect::kConvertsStamp},
    {jdk::kStampedConvertToWrite, HoldEffect::kConvertsStamp},
    {jdk::kStampedConvertToOptimistic, HoldEffect::kConvertsStamp},
    {jdk::kSemaphoreSyncAcquire, HoldEffect::kTakesPermitsIfNotNegative},
    {jdk::kFairSemaphoreSyncAcquire, HoldEffect::kTakesPermitsIfNotNegative},
    {jdk::kSemaphoreSyncRelease, HoldEffect::kReleasesPermits},
};

// A thread may release what another has taken, so a count never goes below zero.
void Adjust(int32_t& count, int64_t change) {
  constexpr int64_t kMost = INT32_MAX / 2;
  count = static_cast<int32_t>(std::clamp<int64_t>(count + change, 0, kMost));
}

int IsLockStamp(Slot stamp) { return (stamp.As<int64_t>() & kStampModeBits) != 0 ? 1 : 0; }

// Exclusive locks note their owner through this one method.
void SetOwner(JavaThread& thread, Object* lock, Object* owner) {
  uint32_t field = OffsetOf(thread, jdk::kOwnableOwner);
  Object* self = CurrentThreadObject(thread);
  thread.holds.owned_locks +=
      int{owner == self} - int{GetField<Object*>(thread, lock, field) == self};
  SetField<Object*>(thread, lock, field, owner);
}

}  // namespace

HoldEffect HoldEffectOf(const Method& method) {
  if (!IsInConcurrencyPackage(*method.holder)) return HoldEffect::kNone;
  for (const WatchedMethod& watched : kWatched) {
    if (Is(method, watched.method)) return watched.effect;
  }
  return HoldEffect::kNone;
}

void ApplyHoldEffect(JavaThread& thread, HoldEffect effect, Slot argument, Slot result) {
  int32_t& locks = thread.holds.ownerless_locks;
  const auto answer = result.As<int32_t>();
  switch (effect) {
    case HoldEffect::kNone:
      return;
    case HoldEffect::kTakesLockIfNotNegative:
      return Adjust(locks, answer >= 0 ? 1 : 0);
    case HoldEffect::kTakesLockIfTrue:
      return Adjust(locks, answer);
    case HoldEffect::kTakesLockIfStamped:
      return Adjust(locks, IsLockStamp(result));
    case HoldEffect::kReleasesLock:
      return Adjust(locks, -1);
    case HoldEffect::kReleasesLockIfTrue:
      return Adjust(locks, -answer);
    case HoldEffect::kConvertsStamp:
      return Adjust(locks, result.bits == 0 ? 0 : IsLockStamp(result) - IsLockStamp(argument));
    case HoldEffect::kTakesPermitsIfNotNegative:
      return Adjust(thread.holds.permits, answer >= 0 ? argument.As<int32_t>() : 0);
    case HoldEffect::kReleasesPermits:
      thread.holds.gives_permits_back = thread.holds.gives_permits_back || thread.holds.permits > 0;
      return Adjust(thread.holds.permits, -int64_t{argument.As<int32_t>()});
  }
}

NativeTable LockOwnerNatives() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<SetOwner>(jdk::kOwnable, "setExclusiveOwnerThread", "(Ljava/lang/Thread;)V"),
  };
  return kEntries;
}

}  // namespace gangway
