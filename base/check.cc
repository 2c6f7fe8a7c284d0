#include "base/check.h"

#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "base/lock_order.h"

namespace gangway {
namespace {

std::atomic<void (*)(const char*)> crash_reporter;

}  // namespace

void SetCrashReporter(void (*report)(const char* headline)) { crash_reporter = report; }

void Crash(const char* format, ...) {
  std::array<char, 512> headline{};
  va_list arguments;
  va_start(arguments, format);
  (void)std::vsnprintf(headline.data(), headline.size(), format, arguments);
  va_end(arguments);
  held_locks::ForgetAll();  // The report takes locks of its own.
  if (auto* report = crash_reporter.load()) report(headline.data());
  (void)std::fprintf(stderr, "gangway: %s\n", headline.data());
  std::abort();
}

void CheckFailed(const char* condition, const char* file, int line) {
  Crash("internal check failed at %s:%d: %s", file, line, condition);
}

}  // namespace gangway
