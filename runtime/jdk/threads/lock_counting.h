// The locks and semaphores of java.util.concurrent are plain Java objects, so the VM can only know
// what a thread holds of them by watching the library's methods take and release them. This keeps
// the thread's HoldCounts, on which runtime/thread/stop/holdings.h relies.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_LOCK_COUNTING_H_
#define GANGWAY_RUNTIME_JDK_THREADS_LOCK_COUNTING_H_

#include <cstdint>

#include "runtime/thread/java_thread.h"

namespace gangway {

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

#endif  // GANGWAY_RUNTIME_JDK_THREADS_LOCK_COUNTING_H_
