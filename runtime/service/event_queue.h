// A bounded queue that numbers the events of one source. When it is full the oldest event is
// dropped, never the newest, so a later event is always delivered and can tell how many were lost.
// The ServiceThread's mutex guards it.
#ifndef GANGWAY_RUNTIME_SERVICE_EVENT_QUEUE_H_
#define GANGWAY_RUNTIME_SERVICE_EVENT_QUEUE_H_

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <utility>

#include "runtime/service/notification.h"

namespace gangway {

class EventQueue {
 public:
  explicit EventQueue(size_t capacity) : capacity_(capacity) {}

  template <typename Event>
  void Push(Event event) {
    if (queue_.size() == capacity_) {
      queue_.pop_front();
      ++dropped_;
    }
    queue_.push_back({.sequence = ++last_sequence_, .event = std::move(event)});
  }

  std::optional<Notification> Pop() {
    if (queue_.empty()) return std::nullopt;
    Notification first = std::move(queue_.front());
    queue_.pop_front();
    first.dropped = dropped_;
    return first;
  }

  uint64_t last_sequence() const { return last_sequence_; }

 private:
  const size_t capacity_;
  std::list<Notification> queue_;
  uint64_t last_sequence_ = 0;
  uint64_t dropped_ = 0;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SERVICE_EVENT_QUEUE_H_
