// What the GC report and the trace show, in bounded memory. Counts, sums and
// maxima cover every event; the detail of long runs is thinned.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_GC_HISTORY_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_GC_HISTORY_H_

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
#include "runtime/diagnostics/thinned_series.h"

namespace gangway {

class Durations {
 public:
  void Add(int64_t nanos);
  // By nearest rank, and less than 1% above the exact value.
  int64_t Percentile(double percent) const;

  uint64_t count() const { return count_; }
  int64_t total() const { return total_; }
  int64_t longest() const { return longest_; }

 private:
  uint64_t count_ = 0;
  int64_t total_ = 0;
  int64_t longest_ = 0;
  std::map<int64_t, uint64_t> buckets_;  // By their upper ends.
};

struct GcHistory {
  static constexpr size_t kEventKinds = 3;

  struct Record {
    int64_t weight() const { return event.duration_nanos; }
    // About its bytes in the page.
    size_t cost() const;

    gc::Event event;
    std::vector<gc::PhaseTime> phases;
    std::vector<gc::RegionMap> maps;  // The first and the last.
  };
  // Live bytes, or with a text a low-memory event.
  struct Sample {
    int64_t weight() const { return static_cast<int64_t>(bytes); }
    static size_t cost() { return 1; }

    int64_t nanos;
    size_t bytes;
    std::string text;
  };
  using Cause = std::tuple<gc::EventKind, std::string_view, std::string_view>;

  void Add(const gc::PhaseTime& phase);
  void Add(gc::RegionMap map);
  void Add(const gc::Event& event);

  std::string title;
  std::string_view collector;
  size_t max_bytes = 0;
  int64_t end_nanos = 0;

  // These two are by gc::EventKind.
  std::array<Durations, kEventKinds> durations;
  std::array<ThinnedSeries<Record>, kEventKinds> records{ThinnedSeries<Record>(2 << 20),
                                                         ThinnedSeries<Record>(1 << 20),
                                                         ThinnedSeries<Record>(1 << 18)};
  std::map<Cause, Durations> causes;
  ThinnedSeries<Sample> live{1000};
  ThinnedSeries<Sample> low_memory{200};
  // The detail that waits for the next pause, and for the next cycle.
  std::array<Record, 2> unfinished;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_GC_HISTORY_H_
