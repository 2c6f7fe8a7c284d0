#include "runtime/diagnostics/reports/gc_history.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace gangway {
namespace {

constexpr int kSignificantBits = 8;
constexpr size_t kMaxPhases = 2048;
constexpr size_t kMaxCells = 1024;

// Joins each pair of neighbouring cells. The new cell shows the use of its fuller half.
void Halve(gc::RegionMap& map) {
  std::vector<gc::RegionMap::Cell>& cells = map.cells;
  cells.resize(cells.size() + cells.size() % 2);
  for (size_t i = 0; i < cells.size() / 2; ++i) {
    const auto [low, high] = std::pair(cells[2 * i], cells[2 * i + 1]);
    cells[i] = {high.used_percent > low.used_percent ? high.use : low.use,
                static_cast<uint8_t>((low.used_percent + high.used_percent + 1) / 2)};
  }
  cells.resize(cells.size() / 2);
  map.region_bytes *= 2;
}

}  // namespace

void Durations::Add(int64_t nanos) {
  ++count_;
  total_ += nanos;
  longest_ = std::max(longest_, nanos);
  const auto width = static_cast<int>(std::bit_width(static_cast<uint64_t>(nanos)));
  ++buckets_[nanos | ((int64_t{1} << std::max(0, width - kSignificantBits)) - 1)];
}

int64_t Durations::Percentile(double percent) const {
  const auto rank = static_cast<uint64_t>(std::ceil(static_cast<double>(count_) * percent / 100));
  uint64_t seen = 0;
  for (const auto& [upper_end, count] : buckets_) {
    seen += count;
    if (seen >= rank) return std::min(upper_end, longest_);
  }
  return 0;
}

size_t GcHistory::Record::cost() const {
  size_t bytes = sizeof(Record) + 48 * phases.size();
  for (const gc::RegionMap& map : maps) bytes += 2 * map.cells.size();
  return bytes;
}

void GcHistory::Add(const gc::PhaseTime& phase) {
  std::vector<gc::PhaseTime>& phases = unfinished[phase.concurrent ? 1 : 0].phases;
  if (phases.size() < kMaxPhases) phases.push_back(phase);
}

void GcHistory::Add(gc::RegionMap map) {
  while (!map.cells.empty() && map.cells.back().use == gc::RegionUse::kFree) map.cells.pop_back();
  while (map.cells.size() > kMaxCells) Halve(map);
  map.cells.shrink_to_fit();
  std::vector<gc::RegionMap>& maps = unfinished[map.concurrent ? 1 : 0].maps;
  if (maps.size() == 2) maps.pop_back();
  maps.push_back(std::move(map));
}

void GcHistory::Add(const gc::Event& event) {
  const auto kind = static_cast<size_t>(event.kind);
  Record record = kind < unfinished.size() ? std::exchange(unfinished[kind], {}) : Record{};
  // A cycle that was abandoned has no event of its own, so its phases and its first map are still
  // waiting here.
  const auto is_stale = [&](const gc::PhaseTime& phase) {
    return phase.start_nanos < event.start_nanos;
  };
  if (std::erase_if(record.phases, is_stale) != 0 && !record.maps.empty()) {
    record.maps.erase(record.maps.begin());
  }
  record.event = event;
  records[kind].Add(std::move(record));
  durations[kind].Add(event.duration_nanos);
  causes[{event.kind, event.action, event.cause}].Add(event.duration_nanos);
  if (event.live_bytes_known)
    live.Add({event.start_nanos + event.duration_nanos, event.live_bytes});
}

}  // namespace gangway
