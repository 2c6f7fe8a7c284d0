#include "gc/core/heap/recorder.h"

#include "gc/core/heap/collected_heap.h"
#include "gc/recording.h"

namespace gangway::gc {
namespace {

RegionUse UseOf(RegionKind kind) {
  switch (kind) {
    case RegionKind::kFree:
      return RegionUse::kFree;
    case RegionKind::kEden:
      return RegionUse::kEden;
    case RegionKind::kSurvivor:
      return RegionUse::kSurvivor;
    case RegionKind::kClaimed:
    case RegionKind::kHumongousStart:
    case RegionKind::kHumongousTail:
      return RegionUse::kHumongous;
    case RegionKind::kBoot:
      return RegionUse::kImage;
    default:
      return RegionUse::kOld;
  }
}

}  // namespace

void RecordPhase(CollectedHeap& heap, const char* name, int64_t start, bool concurrent) {
  if (!heap.config().record_detail) return;
  const int64_t end = NowNanos();
  const auto send = [&](const char* part, int32_t worker, int64_t from, int64_t to) {
    heap.host().OnPhase({part, worker, concurrent, heap.log().UptimeAt(from), to - from});
  };
  send(name, PhaseTime::kCoordinator, start, end);
  for (const WorkSpan& span : (concurrent ? heap.concurrent_gang() : heap.gang()).TakeSpans()) {
    if (span.start < start) continue;
    send(span.name != nullptr ? span.name : name, static_cast<int32_t>(span.worker_id), span.start,
         span.end);
  }
}

void RecordRegions(CollectedHeap& heap, bool concurrent) {
  if (!heap.config().record_detail) return;
  RegionMap map{concurrent, heap.regions().region_bytes()};
  map.cells.reserve(heap.regions().limit());
  heap.regions().ForEachLocked([&](const Region& region) {
    const size_t used = region.has_objects() ? region.used() : 0;
    const size_t percent = (100 * used + map.region_bytes - 1) >> heap.regions().region_shift();
    map.cells.push_back({UseOf(region.kind), static_cast<uint8_t>(std::min<size_t>(percent, 100))});
  });
  heap.host().OnRegions(map);
}

ConcurrentPhase::ConcurrentPhase(CollectedHeap& heap, const char* name)
    : heap_(heap), name_(name), start_(NowNanos()) {
  RecordRegions(heap, true);
}

ConcurrentPhase::~ConcurrentPhase() {
  RecordPhase(heap_, name_, start_, true);
  RecordRegions(heap_, true);
}

}  // namespace gangway::gc
