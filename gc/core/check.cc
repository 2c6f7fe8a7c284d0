#include "gc/core/check.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace gangway::gc {
namespace {

std::atomic<void (*)(const char*)> crash_reporter;

}  // namespace

void SetCrashReporter(void (*report)(const char* headline)) { crash_reporter = report; }

void FailCheck(const char* what, const void* where) {
  std::array<char, 256> headline{};
  (void)std::snprintf(headline.data(), headline.size(), "heap check failed: %s (at %p)", what,
                      where);
  if (auto* report = crash_reporter.load()) report(headline.data());
  (void)std::fprintf(stderr, "gangway: %s\n", headline.data());
  std::abort();
}

}  // namespace gangway::gc
