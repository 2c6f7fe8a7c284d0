// Writes a GcHistory in the Trace Event format. That groups tracks into processes, so pauses,
// cycles and stalls each pose as one. A process's first track holds the events with their phases
// beneath them, and each worker has a track of its own.
#include <algorithm>
#include <set>
#include <vector>

#include "base/text.h"
#include "runtime/diagnostics/reports/gc_history.h"
#include "runtime/diagnostics/reports/gc_report.h"
#include "runtime/diagnostics/reports/json_writer.h"

namespace gangway {
namespace {

constexpr std::string_view kProcessNames[GcHistory::kEventKinds] = {"Pauses", "Concurrent cycles",
                                                                    "Allocation stalls"};

double Micros(int64_t nanos) { return static_cast<double>(nanos) / 1e3; }

class Trace {
 public:
  explicit Trace(const GcHistory& history) {
    json_.Open('{').Field("displayTimeUnit", "ms").Key("otherData").Open('{');
    json_.Field("program", history.title).Field("collector", history.collector).Close('}');
    json_.Key("traceEvents").Open('[');
    for (const auto& series : history.records) {
      for (const GcHistory::Record& record : series.items()) Add(record);
    }
    for (const GcHistory::Sample& sample : history.live.items()) {
      Count("Live bytes", sample.nanos, sample.bytes);
    }
    for (const GcHistory::Sample& sample : history.low_memory.items()) {
      Begin("i", sample.text, {}, sample.nanos).Field("s", "g").Close('}');
    }
    json_.Close(']').Close('}');
  }

  const std::string& text() const { return json_.text(); }

 private:
  using Track = std::pair<gc::EventKind, int32_t>;

  JsonWriter& Begin(std::string_view type, std::string_view name, Track track, int64_t nanos) {
    const int process = 1 + static_cast<int>(track.first);
    json_.Open('{').Field("ph", type).Field("name", name).Field("ts", Micros(nanos));
    return json_.Field("pid", process).Field("tid", 1000 * process + track.second);
  }

  void Count(std::string_view name, int64_t nanos, size_t bytes) {
    Begin("C", name, {}, nanos).Key("args").Open('{').Field("bytes", bytes).Close('}').Close('}');
  }

  JsonWriter& BeginSlice(std::string_view name, Track track, int64_t start, int64_t duration) {
    const auto label = [&](std::string_view what, std::string_view text) {
      Begin("M", what, track, 0).Key("args").Open('{').Field("name", text).Close('}').Close('}');
    };
    if (named_.insert(track).second) {
      const std::string_view process = kProcessNames[static_cast<size_t>(track.first)];
      const bool worker = track.second > 0 && track.first != gc::EventKind::kAllocationStall;
      label("process_name", process);
      label("thread_name", worker ? Cat("Worker ", track.second - 1) : process);
    }
    return Begin("X", name, track, start).Field("dur", Micros(duration));
  }

  // Several threads can stall at once, but the slices of one track must not cross. So each stall
  // takes the first track that is free.
  int32_t LaneOfStall(const gc::Event& stall) {
    auto lane =
        std::ranges::find_if(lane_ends_, [&](int64_t end) { return end <= stall.start_nanos; });
    if (lane == lane_ends_.end()) lane = lane_ends_.emplace(lane);
    *lane = stall.start_nanos + stall.duration_nanos;
    return static_cast<int32_t>(lane - lane_ends_.begin());
  }

  void Add(const GcHistory::Record& record) {
    const gc::Event& event = record.event;
    const bool stall = event.kind == gc::EventKind::kAllocationStall;
    BeginSlice(event.action, {event.kind, stall ? LaneOfStall(event) : 0}, event.start_nanos,
               event.duration_nanos);
    json_.Field("cat", "event").Key("args").Open('{').Field("id", event.id);
    json_.Field("cause", event.cause).Field("used_before", event.before.used);
    json_.Field("used_after", event.after.used);
    json_.Field("time_to_safepoint_us", Micros(event.time_to_safepoint_nanos));
    json_.Close('}').Close('}');
    for (const gc::PhaseTime& phase : record.phases) {
      BeginSlice(phase.name, {event.kind, phase.worker + 1}, phase.start_nanos,
                 phase.duration_nanos);
      json_.Field("cat", "phase").Close('}');
    }
    if (stall) return;
    Count("Heap used", event.start_nanos, event.before.used);
    Count("Heap used", event.start_nanos + event.duration_nanos, event.after.used);
    Count("Heap committed", event.start_nanos + event.duration_nanos, event.after.committed);
  }

  JsonWriter json_;
  std::set<Track> named_;
  std::vector<int64_t> lane_ends_;
};

}  // namespace

std::string TraceEvents(const GcHistory& history) { return Trace(history).text(); }

}  // namespace gangway
