// The state behind gw_suspend, gw_complete and gw_fail: the answer that the host owes to a guest
// which is waiting in a host function.
#ifndef GANGWAY_RUNTIME_API_CALLS_PENDING_H_
#define GANGWAY_RUNTIME_API_CALLS_PENDING_H_

#include <atomic>
#include <memory>
#include <string>

#include "base/mutex.h"
#include "runtime/api/error.h"
#include "runtime/thread/java_thread.h"

// It has two owners, the waiting thread and the host. The thread lets go by leaving, and the host
// by answering, and whichever is second frees it. So it may outlive the VM.
struct gw_pending {
  struct Leave {
    void operator()(gw_pending* pending) const;
  };
  // The waiting thread's share.
  using Waiter = std::unique_ptr<gw_pending, Leave>;

  gangway::JavaThread* thread ABSL_GUARDED_BY(mutex);  // Null once it has left.
  gangway::Mutex mutex{gangway::LockRank::kPendingCall};
  std::atomic<bool> answered{false};
  // The host writes these three before it sets `answered`, and the thread reads them afterwards.
  gw_value value;
  std::string bytes;  // What a GW_TEXT or GW_BYTES value points to.
  gangway::OwnedError error;
};

#endif  // GANGWAY_RUNTIME_API_CALLS_PENDING_H_
