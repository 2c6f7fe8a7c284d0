#ifndef GANGWAY_RUNTIME_API_CALLS_PENDING_H_
#define GANGWAY_RUNTIME_API_CALLS_PENDING_H_

#include <atomic>
#include <memory>
#include <string>

#include "base/mutex.h"
#include "runtime/api/error.h"
#include "runtime/thread/java_thread.h"

// The answer that a suspended host function owes. The waiting thread and the host
// each let go of it once, and the second frees it; so it may outlive the VM.
struct gw_pending {
  struct Leave {
    void operator()(gw_pending* pending) const;
  };
  // The waiting thread's share.
  using Waiter = std::unique_ptr<gw_pending, Leave>;

  gangway::JavaThread* thread;  // Null once it has left.
  gangway::Mutex mutex{gangway::LockRank::kPendingCall};
  std::atomic<bool> answered{false};
  gw_value value;
  std::string bytes;  // What a GW_TEXT or GW_BYTES value points to.
  gangway::OwnedError error;
};

#endif  // GANGWAY_RUNTIME_API_CALLS_PENDING_H_
