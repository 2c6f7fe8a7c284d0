// The record of a VM's collections, from which the GC report and the trace are made. Its memory is
// bounded: counts, sums and maxima cover every event, but a long run keeps the detail of only a
// sample. It is not thread-safe.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_GC_HISTORY_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_GC_HISTORY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "gc/events.h"
#include "gc/recording.h"
#include "runtime/diagnostics/reports/thinned_series.h"

namespace gangway {

// A histogram of durations, whose buckets widen as the values grow.
class Durations {
 public:
  void Add(int64_t nanos);
  // By the nearest-rank method. The result is less than 1% above the exact value.
  int64_t Percentile(double percent) const;

  uint64_t count() const { return count_; }
  int64_t total() const { return total_; }
  int64_t longest() const { return longest_; }

 private:
  uint64_t count_ = 0;
  int64_t total_ = 0;
  int64_t longest_ = 0;
  // The count of each bucket, by its upper end.
  std::map<int64_t, uint64_t> buckets_;
};

struct GcHistory {
  static constexpr size_t kEventKinds = 3;

  struct Record {
    int64_t weight() const { return event.duration_nanos; }
    // Roughly how many bytes it takes in the page.
    size_t cost() const;

    gc::Event event;
    std::vector<gc::PhaseTime> phases;
    // The first and the last region map of the event.
    std::vector<gc::RegionMap> maps;
  };
  // A number of live bytes, or a low-memory event, which also has a text.
  struct Sample {
    int64_t weight() const { return static_cast<int64_t>(bytes); }
    static size_t cost() { return 1; }

    int64_t nanos;
    size_t bytes;
    std::string text;
  };
  using Cause = std::tuple<gc::EventKind, std::string_view, std::string_view>;

  // The heap reports an event's phases and maps first, and the event itself when it has ended.
  void Add(const gc::PhaseTime& phase);
  void Add(gc::RegionMap map);
  void Add(const gc::Event& event);

  std::string title;
  std::string_view collector;
  size_t max_bytes = 0;
  int64_t end_nanos = 0;

  // These two are indexed by gc::EventKind.
  std::array<Durations, kEventKinds> durations;
  std::array<ThinnedSeries<Record>, kEventKinds> records{ThinnedSeries<Record>(2 << 20),
                                                         ThinnedSeries<Record>(1 << 20),
                                                         ThinnedSeries<Record>(1 << 18)};
  std::map<Cause, Durations> causes;
  ThinnedSeries<Sample> live{1000};
  ThinnedSeries<Sample> low_memory{200};
  // The phases and maps so far of the pause, and of the concurrent cycle, that is under way.
  std::array<Record, 2> unfinished;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_GC_HISTORY_H_
