// The project's locks. Two kinds of mistake with them are caught:
//
//   - Clang refuses to compile an access to a field marked ABSL_GUARDED_BY without its lock.
//   - A checked build aborts when locks are taken against base/lock_order.h.
//
// They wrap the standard library's, because ThreadSanitizer cannot see the locks of an Abseil that
// was built without it. In a release build the wrappers add neither a byte nor an instruction.
#ifndef GANGWAY_BASE_MUTEX_H_
#define GANGWAY_BASE_MUTEX_H_

#include <sched.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>

#include "absl/base/thread_annotations.h"
#include "base/check.h"
#include "base/lock_order.h"
#include "base/os/clock.h"

namespace gangway {

template <typename Raw>
class ABSL_LOCKABLE RankedLock {
 public:
  constexpr explicit RankedLock(LockRank rank) : rank_(rank) {}
  RankedLock(const RankedLock&) = delete;
  RankedLock& operator=(const RankedLock&) = delete;

  void Lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() ABSL_NO_THREAD_SAFETY_ANALYSIS {
    NoteWaitAndHold();
    raw_.lock();
  }
  void Unlock() ABSL_UNLOCK_FUNCTION() ABSL_NO_THREAD_SAFETY_ANALYSIS {
    NoteRelease();
    raw_.unlock();
  }
  [[nodiscard]] bool TryLock()
      ABSL_EXCLUSIVE_TRYLOCK_FUNCTION(true) ABSL_NO_THREAD_SAFETY_ANALYSIS {
    if (!raw_.try_lock()) return false;
    if constexpr (kCheckedBuild) held_locks::Add(this, rank_.get());
    return true;
  }
  // These two are for a SharedMutex.
  void LockShared() ABSL_SHARED_LOCK_FUNCTION() ABSL_NO_THREAD_SAFETY_ANALYSIS {
    NoteWaitAndHold();
    raw_.lock_shared();
  }
  void UnlockShared() ABSL_UNLOCK_FUNCTION() ABSL_NO_THREAD_SAFETY_ANALYSIS {
    NoteRelease();
    raw_.unlock_shared();
  }

  // For code that Clang cannot follow, such as a callback. A checked build tests the claim.
  void AssertHeld() const ABSL_ASSERT_EXCLUSIVE_LOCK() { GW_ASSERT(held_locks::Contains(this)); }

 private:
  friend class CondVar;

  void NoteWaitAndHold() {
    if constexpr (kCheckedBuild) {
      held_locks::CheckMayWaitFor(rank_.get());
      held_locks::Add(this, rank_.get());
    }
  }
  void NoteRelease() {
    if constexpr (kCheckedBuild) held_locks::Remove(this);
  }

  Raw raw_;
  [[no_unique_address]] CheckedOnly<LockRank> rank_;
};

class RawSpinLock {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the names of the standard library's locks.
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) sched_yield();
  }
  void unlock() { held_.store(false, std::memory_order_release); }
  // NOLINTEND(readability-identifier-naming)

 private:
  std::atomic<bool> held_{false};
};

using Mutex = RankedLock<std::mutex>;
using SharedMutex = RankedLock<std::shared_mutex>;
// For a few instructions' work, where the second atomic operation of a Mutex would show.
using SpinLock = RankedLock<RawSpinLock>;

// Holds any of the three until the end of its scope, unless it is told to let go earlier.
template <typename Lockable>
class ABSL_SCOPED_LOCKABLE ScopedLock {
 public:
  explicit ScopedLock(Lockable& lock) ABSL_EXCLUSIVE_LOCK_FUNCTION(lock) : lock_(lock) {
    lock_.Lock();
  }
  ScopedLock(const ScopedLock&) = delete;
  ScopedLock& operator=(const ScopedLock&) = delete;
  ~ScopedLock() ABSL_UNLOCK_FUNCTION() {
    if (is_held_) lock_.Unlock();
  }

  void Unlock() ABSL_UNLOCK_FUNCTION() {
    is_held_ = false;
    lock_.Unlock();
  }
  void Lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() {
    lock_.Lock();
    is_held_ = true;
  }

 private:
  Lockable& lock_;
  bool is_held_ = true;
};

class ABSL_SCOPED_LOCKABLE ScopedSharedLock {
 public:
  explicit ScopedSharedLock(SharedMutex& lock) ABSL_SHARED_LOCK_FUNCTION(lock) : lock_(lock) {
    lock_.LockShared();
  }
  ScopedSharedLock(const ScopedSharedLock&) = delete;
  ScopedSharedLock& operator=(const ScopedSharedLock&) = delete;
  ~ScopedSharedLock() ABSL_UNLOCK_FUNCTION() { lock_.UnlockShared(); }

 private:
  SharedMutex& lock_;
};

// A wait may end for no reason, so call it in a loop on the condition. Written that way, and not
// with a predicate, the condition's fields are seen by Clang to be read under the lock.
class CondVar {
 public:
  void Wait(Mutex& mutex) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { WaitUntil(mutex, kNoDeadline); }

  // False if the deadline has passed.
  bool WaitUntil(Mutex& mutex, Deadline deadline) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    // The mutex is taken anew as the wait ends, and that too must keep the order.
    mutex.NoteRelease();
    mutex.NoteWaitAndHold();
    std::unique_lock lock(mutex.raw_, std::adopt_lock);
    bool in_time = true;
    if (deadline == kNoDeadline) {
      raw_.wait(lock);
    } else {
      in_time = raw_.wait_until(lock, deadline) == std::cv_status::no_timeout;
    }
    lock.release();
    return in_time;
  }

  void NotifyOne() { raw_.notify_one(); }
  void NotifyAll() { raw_.notify_all(); }

 private:
  std::condition_variable raw_;
};

}  // namespace gangway

#endif  // GANGWAY_BASE_MUTEX_H_
