#include "runtime/diagnostics/reports/gc_report.h"

#include "base/text.h"
#include "runtime/diagnostics/page_parts.h"
#include "runtime/diagnostics/reports/gc_history.h"
#include "runtime/diagnostics/reports/json_writer.h"

namespace gangway {
namespace {

constexpr std::string_view kKinds[GcHistory::kEventKinds] = {"pause", "cycle", "stall"};
constexpr std::string_view kDataStart = R"(<script type="application/json" class="run">)";

double Millis(int64_t nanos) { return static_cast<double>(nanos) / 1e6; }

void WriteDurations(JsonWriter& json, const Durations& durations) {
  json.Field("count", durations.count()).Field("total", Millis(durations.total()));
  for (const int percent : {50, 90, 99}) {
    json.Field(Cat('p', percent), Millis(durations.Percentile(percent)));
  }
  json.Field("max", Millis(durations.longest()));
}

// Two characters a cell: a digit for its use, and a letter for how full it is in twentieths.
void WriteMap(JsonWriter& json, const gc::RegionMap& map) {
  std::string cells;
  for (const gc::RegionMap::Cell cell : map.cells) {
    cells += static_cast<char>('0' + static_cast<int>(cell.use));
    cells += static_cast<char>('a' + (cell.used_percent + 4) / 5);
  }
  json.Open('{').Field("cellBytes", map.region_bytes).Field("cells", cells).Close('}');
}

void WriteRecord(JsonWriter& json, const GcHistory::Record& record) {
  const gc::Event& event = record.event;
  json.Open('{').Field("kind", kKinds[static_cast<size_t>(event.kind)]).Field("id", event.id);
  json.Field("action", event.action).Field("cause", event.cause);
  json.Field("start", Millis(event.start_nanos)).Field("duration", Millis(event.duration_nanos));
  json.Field("safepoint", Millis(event.time_to_safepoint_nanos));
  json.Field("before", event.before.used).Field("after", event.after.used);
  json.Field("committed", event.after.committed).Key("phases").Open('[');
  for (const gc::PhaseTime& phase : record.phases) {
    json.Open('[').Value(phase.name).Value(phase.worker);
    json.Value(Millis(phase.start_nanos - event.start_nanos));
    json.Value(Millis(phase.duration_nanos)).Close(']');
  }
  json.Close(']').Key("maps").Open('[');
  for (const gc::RegionMap& map : record.maps) WriteMap(json, map);
  json.Close(']').Close('}');
}

void WriteSamples(JsonWriter& json, const ThinnedSeries<GcHistory::Sample>& samples) {
  json.Open('[');
  for (const GcHistory::Sample& sample : samples.items()) {
    json.Open('{').Field("at", Millis(sample.nanos)).Field("bytes", sample.bytes);
    if (!sample.text.empty()) json.Field("text", sample.text);
    json.Close('}');
  }
  json.Close(']');
}

}  // namespace

std::string ReportData(const GcHistory& history) {
  JsonWriter json;
  json.Open('{').Field("title", history.title).Field("collector", history.collector);
  json.Field("maxBytes", history.max_bytes).Field("end", Millis(history.end_nanos));
  for (size_t kind = 0; kind < GcHistory::kEventKinds; ++kind) {
    WriteDurations(json.Key(kKinds[kind]).Open('{'), history.durations[kind]);
    json.Field("stride", history.records[kind].stride()).Close('}');
  }
  json.Key("causes").Open('[');
  for (const auto& [key, durations] : history.causes) {
    const auto& [kind, action, cause] = key;
    json.Open('{').Field("kind", kKinds[static_cast<size_t>(kind)]);
    WriteDurations(json.Field("action", action).Field("cause", cause), durations);
    json.Close('}');
  }
  json.Close(']').Key("events").Open('[');
  for (const auto& series : history.records) {
    for (const GcHistory::Record& record : series.items()) WriteRecord(json, record);
  }
  WriteSamples(json.Close(']').Key("live"), history.live);
  WriteSamples(json.Key("lowMemory"), history.low_memory);
  return json.Close('}').text();
}

std::string ReportPage(std::span<const std::string> runs) {
  std::string page = Cat(kPageHead, "<style>\n", kPageStyle, "</style>\n<body>\n");
  for (const std::string& run : runs) page += Cat(kDataStart, run, "</script>\n");
  return Cat(page, "<script>\n", kPageScript, "</script>\n");
}

std::string_view DataOfReportPage(std::string_view page) {
  const size_t start = page.find(kDataStart);
  if (start == std::string_view::npos) return {};
  page.remove_prefix(start + kDataStart.size());
  const size_t end = page.find('<');
  return end == std::string_view::npos ? std::string_view() : page.substr(0, end);
}

}  // namespace gangway
