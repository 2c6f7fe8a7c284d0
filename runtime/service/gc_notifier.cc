#include "runtime/service/gc_notifier.h"

#include <algorithm>
#include <string_view>

namespace gangway {

void GCNotifier::Record(const gc::Event& event, bool wanted) {
  auto found = std::ranges::find_if(totals_, [&](const CollectorTotals& totals) {
    return totals.last.kind == event.kind &&
           std::string_view(totals.last.collector) == event.collector;
  });
  CollectorTotals& totals = found == totals_.end() ? totals_.emplace_back() : *found;
  ++totals.count;
  totals.total_nanos += event.duration_nanos;
  totals.longest_nanos = std::max(totals.longest_nanos, event.duration_nanos);
  totals.last = event;
  if (wanted) queue_.Push(event);
}

}  // namespace gangway
