#include "gc/core/heap/gc_log.h"

#include <array>
#include <cstdarg>
#include <cstdio>

namespace gangway::gc {
namespace {

constexpr size_t kMaxText = 256;

}  // namespace

void GcLog::Info(const char* format, ...) const {
  if (level_ == LogLevel::kOff) return;
  std::array<char, kMaxText> text;
  va_list arguments;
  va_start(arguments, format);
  (void)std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  Write("gc", text.data());
}

void GcLog::Detail(const char* tags, const char* format, ...) const {
  if (!detailed()) return;
  std::array<char, kMaxText> text;
  va_list arguments;
  va_start(arguments, format);
  (void)std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  Write(tags, text.data());
}

void GcLog::Phase(const char* detail_tags, uint64_t id, const char* kind, const char* name,
                  int64_t nanos) const {
  if (detail_tags != nullptr) {
    Detail(detail_tags, "GC(%lu) %s %s %.3fms", id, kind, name, Millis(nanos));
  } else {
    Info("GC(%lu) %s %s %.3fms", id, kind, name, Millis(nanos));
  }
}

void GcLog::Write(const char* tags, const char* text) const {
  constexpr int kDetailTagsWidth = 12;
  const int64_t millis = Uptime() / kMillisecond;
  std::array<char, 2 * kMaxText> line;
  (void)std::snprintf(line.data(), line.size(), "[%ld.%03lds][info][%-*s] %s\n", millis / 1000,
                      millis % 1000, detailed() ? kDetailTagsWidth : 0, tags, text);
  host_.Log(line.data());
}

}  // namespace gangway::gc
