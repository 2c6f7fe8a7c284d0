#include "runtime/thread/holdings.h"

#include <algorithm>
#include <string_view>

#include "runtime/natives/native.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/newest_frames.h"

namespace gangway {
namespace {

// The bits of a StampedLock's stamp that are zero if it stands for no lock.
constexpr int64_t kStampModeBits = 0xff;

struct WatchedMethod {
  std::string_view type;  // Within java.util.concurrent.
  std::string_view name;
  HoldEffect effect;
};

// Each acquisition and each release passes through exactly one of these.
constexpr std::string_view kReadWrite = "locks/ReentrantReadWriteLock$Sync";
constexpr std::string_view kStamped = "locks/StampedLock";
constexpr WatchedMethod kWatched[] = {
    {kReadWrite, "tryAcquireShared", HoldEffect::kTakesLockIfNotNegative},
    {kReadWrite, "tryReadLock", HoldEffect::kTakesLockIfTrue},
    {kReadWrite, "tryReleaseShared", HoldEffect::kReleasesLock},
    {kStamped, "readLock", HoldEffect::kTakesLockIfStamped},
    {kStamped, "readLockInterruptibly", HoldEffect::kTakesLockIfStamped},
    {kStamped, "tryReadLock", HoldEffect::kTakesLockIfStamped},
    {kStamped, "writeLock", HoldEffect::kTakesLockIfStamped},
    {kStamped, "writeLockInterruptibly", HoldEffect::kTakesLockIfStamped},
    {kStamped, "tryWriteLock", HoldEffect::kTakesLockIfStamped},
    {kStamped, "unlockRead", HoldEffect::kReleasesLock},
    {kStamped, "unlockWrite", HoldEffect::kReleasesLock},
    {kStamped, "unstampedUnlockRead", HoldEffect::kReleasesLock},
    {kStamped, "unstampedUnlockWrite", HoldEffect::kReleasesLock},
    {kStamped, "tryUnlockRead", HoldEffect::kReleasesLockIfTrue},
    {kStamped, "tryUnlockWrite", HoldEffect::kReleasesLockIfTrue},
    {kStamped, "tryConvertToReadLock", HoldEffect::kConvertsStamp},
    {kStamped, "tryConvertToWriteLock", HoldEffect::kConvertsStamp},
    {kStamped, "tryConvertToOptimisticRead", HoldEffect::kConvertsStamp},
    {"Semaphore$Sync", "nonfairTryAcquireShared", HoldEffect::kTakesPermitsIfNotNegative},
    {"Semaphore$FairSync", "tryAcquireShared", HoldEffect::kTakesPermitsIfNotNegative},
    {"Semaphore$Sync", "tryReleaseShared", HoldEffect::kReleasesPermits},
};

// A thread may release what another has taken, so a count never goes below zero.
void Adjust(int32_t& count, int64_t change) {
  constexpr int64_t kMost = INT32_MAX / 2;
  count = static_cast<int32_t>(std::clamp<int64_t>(count + change, 0, kMost));
}

int IsLockStamp(Slot stamp) { return (stamp.As<int64_t>() & kStampModeBits) != 0 ? 1 : 0; }

// Exclusive locks note their owner through this one method.
void SetOwner(JavaThread& thread, Object* lock, Object* owner) {
  uint32_t field = thread.fields().lock_owner;
  Object* self = ThreadObject(thread);
  thread.owned_locks += int{owner == self} - int{GetField<Object*>(thread, lock, field) == self};
  SetField<Object*>(thread, lock, field, owner);
}

}  // namespace

HoldEffect HoldEffectOf(const Method& method) {
  if (!IsConcurrencyCode(method)) return HoldEffect::kNone;
  const std::string_view type = method.holder->name().substr(kConcurrencyPackage.size());
  for (const WatchedMethod& watched : kWatched) {
    if (watched.type == type && watched.name == method.name()) return watched.effect;
  }
  return HoldEffect::kNone;
}

void ApplyHoldEffect(JavaThread& thread, HoldEffect effect, Slot argument, Slot result) {
  int32_t& locks = thread.ownerless_locks;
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
      return Adjust(thread.permits, answer >= 0 ? argument.As<int32_t>() : 0);
    case HoldEffect::kReleasesPermits:
      thread.gives_permits_back = thread.gives_permits_back || thread.permits > 0;
      return Adjust(thread.permits, -int64_t{argument.As<int32_t>()});
  }
}

NativeTable LockOwnerNatives() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<SetOwner>("java/util/concurrent/locks/AbstractOwnableSynchronizer",
                     "setExclusiveOwnerThread", "(Ljava/lang/Thread;)V"),
  };
  return kEntries;
}

}  // namespace gangway
