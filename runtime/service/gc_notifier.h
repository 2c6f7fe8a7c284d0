// Sums up the heap's events for the statistics, and queues them if anybody listens. The
// ServiceThread's mutex guards it.
#ifndef GANGWAY_RUNTIME_SERVICE_GC_NOTIFIER_H_
#define GANGWAY_RUNTIME_SERVICE_GC_NOTIFIER_H_

#include <cstdint>
#include <vector>

#include "gc/events.h"
#include "runtime/service/event_queue.h"

namespace gangway {

// All the events of one kind from one of the heap's collectors.
struct CollectorTotals {
  uint64_t count = 0;
  int64_t total_nanos = 0;
  int64_t longest_nanos = 0;
  gc::Event last;
};

class GCNotifier {
 public:
  void Record(const gc::Event& event, bool wanted);

  EventQueue& queue() { return queue_; }
  const std::vector<CollectorTotals>& totals() const { return totals_; }

 private:
  EventQueue queue_{1024};
  std::vector<CollectorTotals> totals_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SERVICE_GC_NOTIFIER_H_
