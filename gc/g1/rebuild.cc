#include "gc/g1/rebuild.h"

#include <algorithm>

#include "gc/core/space/boot_space.h"
#include "gc/g1/g1_collected_heap.h"
#include "gc/workgang/sub_tasks.h"

namespace gangway::gc {

void RebuildAndScrub::Plan(bool has_candidates) {
  has_candidates_ = has_candidates;
  heap_.regions().ForEachWalkable([&](const Region& region, char* end) {
    if (region.is_young() || (region.kind != RegionKind::kBoot && IsAllGarbage(region))) return;
    if (region.is_humongous()) {
      Object* object = ObjectAt(region.bottom);
      if (!has_candidates || heap_.model().ShapeOf(object).kind == ShapeKind::kPrimitiveArray)
        return;
      end = region.bottom + heap_.model().SizeOf(object);
    } else if (!has_candidates && region.kind == RegionKind::kOld) {
      end = region.tams;
      if (region.bottom + region.marked_bytes == end) return;
    }
    ranges_.push_back({&region, region.bottom, end});
  });
}

bool RebuildAndScrub::Run(StopCondition stop) {
  SequentialSubTasksDone claims(ranges_.size());
  heap_.concurrent_gang().Run(heap_.concurrent_gang().total_workers(), [&](uint32_t) {
    FromCardCache cache;
    while (const auto index = claims.TryClaim()) {
      for (Range& range = ranges_[ranges_.size() - 1 - *index]; range.cursor < range.end;) {
        Advance(range, cache);
        if (stop()) return;
      }
    }
  });
  while (!ranges_.empty() && ranges_.back().cursor >= ranges_.back().end) ranges_.pop_back();
  return ranges_.empty();
}

[[gnu::flatten]] void RebuildAndScrub::Advance(Range& range, FromCardCache& cache) {
  constexpr size_t kStepBytes = 8 * kKiB;
  const Region& region = *range.region;
  char* const step_end = std::min(range.cursor + kStepBytes, range.end);
  if (region.is_humongous()) {
    Record(ObjectAt(region.bottom), range.cursor, step_end, cache);
    range.cursor = step_end;
    return;
  }
  const MarkBitmap& marks = heap_.marks();
  const ObjectModel model = heap_.model();
  char* cursor = range.cursor;
  while (cursor < step_end) {
    Object* object = ObjectAt(cursor);
    if (marks.IsLive(object)) {
      char* end = cursor + model.SizeOf(object);
      if (has_candidates_) Record(object, cursor, end, cache);
      cursor = end;
    } else if (region.kind == RegionKind::kBoot) {
      G1Fields fields = heap_.fields();
      ScrubBootObject(heap_.regions(), fields, object, model.ShapeOf(object));
      cursor += model.SizeOf(object);
    } else {
      char* next_live = marks.NextMarked(cursor, region.tams);
      heap_.cards().offsets().Fill(cursor, next_live);
      cursor = next_live;
    }
  }
  range.cursor = cursor;
}

void RebuildAndScrub::Record(Object* object, char* low, char* high, FromCardCache& cache) {
  using Field = NarrowReference::Field;
  const RegionTable& regions = heap_.regions();
  const uint8_t* states = regions.states();
  const int shift = regions.region_shift() - NarrowReference::kShift;
  const size_t source = regions.IndexOf(object);
  ObjectModel::ForEachFieldIn<Field>(
      object, heap_.model().ShapeOf(object), low, high, [&](const Field* field) {
        const size_t target = LoadAcquire(field) >> shift;
        if (LoadRelaxed(states + target) != kTrackedBit || target == source) return;
        cache.Add(heap_.remembered_sets(), target, heap_.cards().IndexOf(field));
      });
}

}  // namespace gangway::gc
