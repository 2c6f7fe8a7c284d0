// Compares the heap's usage with each listener's threshold, and says which alarms and all-clears
// are due. The ServiceThread's mutex guards it.
//
// Each threshold has a sensor, which counts what it still has to report and keeps no queue. So its
// memory is bounded however slow the listener is, and yet no alarm is lost.
#ifndef GANGWAY_RUNTIME_SERVICE_LOW_MEMORY_DETECTOR_H_
#define GANGWAY_RUNTIME_SERVICE_LOW_MEMORY_DETECTOR_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "gc/events.h"
#include "runtime/service/notification.h"

namespace gangway {

class LowMemoryDetector {
 public:
  void Set(ListenerId listener, const Threshold& threshold);
  void Remove(ListenerId listener) { sensors_.erase(listener); }

  void OnUsage(const gc::HeapUsage& usage);
  void OnEvent(const gc::Event& event);

  bool HasPending() const;
  // Takes the next notification that is due, with the listener that it is for.
  std::optional<std::pair<ListenerId, Notification>> Pop();

  // The lowest number of live bytes at which a sensor would change, or 0 if none watches those. It
  // is for Heap::SetLiveBytesLevel.
  size_t LiveBytesLevel() const;

 private:
  struct Sensor {
    size_t UsedIn(const gc::HeapUsage& usage) const;
    void Observe(size_t bytes, const gc::HeapUsage& usage);
    bool HasPending() const { return pending_alarms > 0 || raised != reported_raised; }

    Threshold threshold;
    // Whether the heap is above the threshold now, and whether the listener was last told so.
    bool raised = false;
    bool reported_raised = false;
    uint64_t pending_alarms = 0;
    uint64_t last_sequence = 0;
    MemoryEvent alarm;
    MemoryEvent all_clear;
  };

  std::map<ListenerId, Sensor> sensors_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SERVICE_LOW_MEMORY_DETECTOR_H_
