#include "runtime/diagnostics/crash/crash_report.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "runtime/diagnostics/crash/mixed_trace.h"

namespace gangway {
namespace {

// A collector's thread that fails knows no Vm, so the events are kept for the whole process. `busy`
// guards the rest, but nobody waits for it: an event that finds it set is left out, and a crash
// report reads regardless.
struct RecentEvents {
  struct Entry {
    const Vm* vm;
    uint64_t id;
    const char* action;
    const char* cause;
    int64_t start_nanos;
    int64_t duration_nanos;
    size_t before;
    size_t after;
  };

  std::atomic_flag busy;
  size_t count = 0;
  std::array<Entry, 16> entries{};
};
RecentEvents recent;

std::atomic<std::thread::id> reporter;
// If a second thread fails, it waits this long before it aborts, so that the first can finish its
// report.
constexpr std::chrono::seconds kPatience{10};

void PrintRecentEvents() {
  recent.busy.test_and_set();
  std::fputs(recent.count == 0 ? "\nNo GC event yet.\n" : "\nLast GC events:\n", stderr);
  const size_t kept = recent.entries.size();
  for (size_t i = recent.count < kept ? 0 : recent.count - kept; i < recent.count; ++i) {
    const RecentEvents::Entry& entry = recent.entries[i % kept];
    std::fprintf(stderr, "  VM %p [%.3fs] GC(%" PRIu64 ") %s (%s) %zuK->%zuK %.3fms\n",
                 static_cast<const void*>(entry.vm), static_cast<double>(entry.start_nanos) / 1e9,
                 entry.id, entry.action, entry.cause, entry.before >> 10, entry.after >> 10,
                 static_cast<double>(entry.duration_nanos) / 1e6);
  }
}

}  // namespace

void RememberForCrashReport(const Vm& vm, const gc::Event& event) {
  if (recent.busy.test_and_set(std::memory_order_acquire)) return;
  recent.entries[recent.count++ % recent.entries.size()] = {&vm,
                                                            event.id,
                                                            event.action,
                                                            event.cause,
                                                            event.start_nanos,
                                                            event.duration_nanos,
                                                            event.before.used,
                                                            event.after.used};
  recent.busy.clear(std::memory_order_release);
}

void ReportCrash(std::string_view headline) {
  std::fprintf(stderr, "gangway: %.*s\n", static_cast<int>(headline.size()), headline.data());
  std::thread::id first;
  if (reporter.compare_exchange_strong(first, std::this_thread::get_id())) {
    // The events come first, since walking a broken stack may fail in turn.
    PrintRecentEvents();
    std::fputs("\nFrames (j is interpreted Java, J is compiled Java, C is native):\n", stderr);
    WalkMixedTrace([](const std::string& line) { std::fputs(line.c_str(), stderr); });
  } else if (first != std::this_thread::get_id()) {
    std::this_thread::sleep_for(kPatience);
  }
  std::abort();
}

}  // namespace gangway
