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

// Compares the heap with each listener's threshold. A sensor counts what it
// still has to report instead of queueing it, so it is bounded and drops nothing.
class LowMemoryDetector {
 public:
  void Set(ListenerId listener, const Threshold& threshold);
  void Remove(ListenerId listener) { sensors_.erase(listener); }

  void OnUsage(const gc::HeapUsage& usage);
  void OnEvent(const gc::Event& event);

  bool HasPending() const;
  std::optional<std::pair<ListenerId, Notification>> Pop();

  // For Heap::SetLiveBytesLevel: the lowest level at which a sensor would change.
  size_t LiveBytesLevel() const;

 private:
  struct Sensor {
    size_t UsedIn(const gc::HeapUsage& usage) const;
    void Observe(size_t bytes, const gc::HeapUsage& usage);
    bool HasPending() const { return pending_alarms > 0 || raised != reported_raised; }

    Threshold threshold;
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
