#include "runtime/service/low_memory_detector.h"

#include <algorithm>

namespace gangway {

using Kind = Threshold::Kind;

size_t LowMemoryDetector::Sensor::UsedIn(const gc::HeapUsage& usage) const {
  return threshold.pool == Threshold::kWholeHeap ? usage.used : usage.pools[threshold.pool].used;
}

void LowMemoryDetector::Sensor::Observe(size_t bytes, const gc::HeapUsage& usage) {
  if (threshold.high == 0) return;
  if (bytes >= threshold.high && (!raised || threshold.kind == Kind::kAfterCollection)) {
    raised = true;
    ++pending_alarms;
    alarm = {true, bytes, usage};
  } else if (raised && bytes < threshold.low) {
    raised = false;
    all_clear = {false, bytes, usage};
  }
}

void LowMemoryDetector::Set(ListenerId listener, const Threshold& threshold) {
  sensors_[listener].threshold = threshold;
}

void LowMemoryDetector::OnUsage(const gc::HeapUsage& usage) {
  for (auto& [listener, sensor] : sensors_) {
    if (sensor.threshold.kind == Kind::kUsage) sensor.Observe(sensor.UsedIn(usage), usage);
  }
}

void LowMemoryDetector::OnEvent(const gc::Event& event) {
  if (event.kind == gc::EventKind::kAllocationStall) return;
  const gc::HeapUsage& after = event.after;
  OnUsage(after);
  for (auto& [listener, sensor] : sensors_) {
    const Threshold& threshold = sensor.threshold;
    if (threshold.kind == Kind::kAfterCollection) {
      uint32_t pools = threshold.pool == Threshold::kWholeHeap ? (1U << after.pool_count) - 1
                                                               : 1U << threshold.pool;
      if ((event.covered_pools & pools) == pools) sensor.Observe(sensor.UsedIn(after), after);
    } else if (threshold.kind == Kind::kLiveBytes) {
      // What is not even in use cannot be alive, so an all-clear may need no marking.
      if (event.live_bytes_known) {
        sensor.Observe(event.live_bytes, after);
      } else if (after.used < threshold.low) {
        sensor.Observe(after.used, after);
      }
    }
  }
}

bool LowMemoryDetector::HasPending() const {
  return std::ranges::any_of(sensors_, [](const auto& entry) { return entry.second.HasPending(); });
}

std::optional<std::pair<ListenerId, Notification>> LowMemoryDetector::Pop() {
  for (auto& [listener, sensor] : sensors_) {
    if (!sensor.HasPending()) continue;
    bool may_repeat = sensor.threshold.kind == Kind::kAfterCollection;
    sensor.reported_raised = sensor.pending_alarms > 0 && (may_repeat || !sensor.reported_raised);
    if (sensor.reported_raised) --sensor.pending_alarms;
    const MemoryEvent& event = sensor.reported_raised ? sensor.alarm : sensor.all_clear;
    return {{listener, {.sequence = ++sensor.last_sequence, .event = event}}};
  }
  return std::nullopt;
}

size_t LowMemoryDetector::LiveBytesLevel() const {
  size_t lowest = 0;
  for (const auto& [listener, sensor] : sensors_) {
    if (sensor.threshold.kind != Kind::kLiveBytes) continue;
    size_t level = sensor.raised ? sensor.threshold.low : sensor.threshold.high;
    if (level != 0 && (lowest == 0 || level < lowest)) lowest = level;
  }
  return lowest;
}

}  // namespace gangway
