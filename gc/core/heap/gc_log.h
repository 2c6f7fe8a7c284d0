// Writes the lines of -Xlog:gc and -Xlog:gc*. They have the form of HotSpot's unified logging, so
// that existing viewers can read them.
#ifndef GANGWAY_GC_CORE_HEAP_GC_LOG_H_
#define GANGWAY_GC_CORE_HEAP_GC_LOG_H_

#include <cstdint>

#include "base/os/clock.h"
#include "gc/events.h"
#include "gc/heap_config.h"
#include "gc/host.h"

namespace gangway::gc {

inline double Millis(int64_t nanos) { return static_cast<double>(nanos) / kMillisecond; }

class GcLog {
 public:
  GcLog(Host& host, LogLevel level) : host_(host), level_(level) {}

  // Nanoseconds since the heap was created.
  int64_t Uptime() const { return UptimeAt(NowNanos()); }
  int64_t UptimeAt(int64_t now_nanos) const { return now_nanos - start_; }
  bool detailed() const { return level_ == LogLevel::kDetail; }

  // For -Xlog:gc.
  [[gnu::format(printf, 2, 3)]] void Info(const char* format, ...) const;
  // For -Xlog:gc*, under tags such as "gc,phases".
  [[gnu::format(printf, 3, 4)]] void Detail(const char* tags, const char* format, ...) const;
  // Writes "GC(id) KIND NAME 1.234ms": as a detail under these tags, or for -Xlog:gc if they are
  // null.
  void Phase(const char* detail_tags, uint64_t id, const char* kind, const char* name,
             int64_t nanos) const;

 private:
  void Write(const char* tags, const char* text) const;

  Host& host_;
  const LogLevel level_;
  const int64_t start_ = NowNanos();
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_GC_LOG_H_
