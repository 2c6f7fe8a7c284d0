// Sends the host the detail of gc/recording.h, if HeapConfig::record_detail asks
// for it. A Pause does so by itself; concurrent work needs a ConcurrentPhase.
#ifndef GANGWAY_GC_CORE_HEAP_RECORDER_H_
#define GANGWAY_GC_CORE_HEAP_RECORDER_H_

#include <cstdint>

namespace gangway::gc {

class CollectedHeap;

// Records a phase that began at `start`, by NowNanos, and ends now. It also records the spans of
// the workers in that time, from the concurrent gang or from that of the pauses.
void RecordPhase(CollectedHeap& heap, const char* name, int64_t start, bool concurrent);
void RecordRegions(CollectedHeap& heap, bool concurrent);

// Spans one stretch of a concurrent cycle's work, and ends before the cycle's event.
class ConcurrentPhase {
 public:
  // `name` is a literal.
  ConcurrentPhase(CollectedHeap& heap, const char* name);
  ConcurrentPhase(const ConcurrentPhase&) = delete;
  ConcurrentPhase& operator=(const ConcurrentPhase&) = delete;
  ~ConcurrentPhase();

 private:
  CollectedHeap& heap_;
  const char* const name_;
  const int64_t start_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_RECORDER_H_
