// Counts what a thread holds that others may need. Monitors are on its lock stack. The locks and
// semaphores of java.util.concurrent are Java objects, so the VM watches the library take them.
#ifndef GANGWAY_RUNTIME_THREAD_HOLDINGS_H_
#define GANGWAY_RUNTIME_THREAD_HOLDINGS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/thread/java_thread.h"

namespace gangway {

// Permits are apart, since many are signals and not holds. See JavaThread::permits.
struct Holdings {
  explicit Holdings(const JavaThread& thread)
      : monitors(thread.locks.size()),
        locks(thread.owned_locks + thread.ownerless_locks),
        linking(thread.linking_depth) {}

  int64_t count() const { return static_cast<int64_t>(monitors) + locks + linking; }

  size_t monitors;
  int32_t locks;
  uint32_t linking;
};

// What a library method does to the counts when it returns.
enum class HoldEffect : uint8_t {
  kNone,
  kTakesLockIfNotNegative,
  kTakesLockIfTrue,
  kTakesLockIfStamped,
  kReleasesLock,
  kReleasesLockIfTrue,
  kConvertsStamp,
  kTakesPermitsIfNotNegative,
  kReleasesPermits,
};

// For a method that has an effect, the engine calls ApplyHoldEffect at each normal return, with
// the first argument after the receiver and the result. Either is zero where there is none.
HoldEffect HoldEffectOf(const Method& method);
void ApplyHoldEffect(JavaThread& thread, HoldEffect effect, Slot argument, Slot result);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_HOLDINGS_H_
