// Holds a Java monitor for the length of a C++ scope.
#ifndef GANGWAY_RUNTIME_THREAD_SYNC_MONITOR_SCOPE_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_MONITOR_SCOPE_H_

#include <cstddef>

#include "runtime/object/handle.h"
#include "runtime/thread/sync/monitors.h"

namespace gangway {

// A synchronized block. It is false if the object is null, or if entering threw.
class MonitorScope {
 public:
  MonitorScope(JavaThread& thread, Handle object)
      : thread_(thread),
        held_before_(thread.locks.size()),
        entered_(object && EnterMonitor(thread, object)) {}
  MonitorScope(const MonitorScope&) = delete;
  MonitorScope& operator=(const MonitorScope&) = delete;
  ~MonitorScope() { ReleaseMonitors(thread_, held_before_); }
  explicit operator bool() const { return entered_; }

 private:
  JavaThread& thread_;
  size_t held_before_;
  bool entered_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_MONITOR_SCOPE_H_
