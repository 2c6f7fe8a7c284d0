// A "poll" is a place where a thread looks whether others want something of it.
#ifndef GANGWAY_RUNTIME_THREAD_POLL_SITE_H_
#define GANGWAY_RUNTIME_THREAD_POLL_SITE_H_

#include <cstdint>

namespace gangway {

class Handle;
struct Method;

// What a thread is doing as it polls. With its frames, this decides whether a time limit or the
// end of a slice may take effect there.
struct PollSite {
  enum Kind : uint8_t {
    kWork,        // A step of long work in C++.
    kBackEdge,    // A jump backwards. An error thrown here meets none of its own frame's handlers.
    kCall,        // A method is about to begin.
    kAllocation,  // The heap asks whether to give an allocation up.
    kWait,
    kPark,  // A wait in Unsafe.park, for which the library may have put the thread in a queue.
  };

  bool is_wait() const { return kind == kWait || kind == kPark; }

  Kind kind = kWork;
  const Method* callee = nullptr;
  // In Object.wait, the monitor that the thread has entered but does not hold.
  const Handle* released = nullptr;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_POLL_SITE_H_
