// The choices that are made when a heap is created. docs/collectors.md describes the options behind
// them.
#ifndef GANGWAY_GC_HEAP_CONFIG_H_
#define GANGWAY_GC_HEAP_CONFIG_H_

#include <cstddef>
#include <cstdint>

namespace gangway::gc {

enum class Collector : uint8_t { kG1, kShenandoah, kZ };

constexpr const char* NameOf(Collector collector) {
  if (collector == Collector::kG1) return "G1";
  return collector == Collector::kZ ? "ZGC" : "Shenandoah";
}

// Bytes in a reference field.
constexpr uint32_t ReferenceSize(Collector collector) { return collector == Collector::kZ ? 8 : 4; }

enum class LogLevel : uint8_t { kOff, kPauses, kDetail };

// Where a file holds the bytes that Heap::SaveImage returned. The offset is a
// multiple of the page size, and the descriptor may be closed after CreateHeap.
struct ImageLocation {
  int descriptor = -1;
  size_t offset = 0;
  size_t size = 0;
};

// Zero leaves a size or a count to the collector.
struct HeapConfig {
  Collector collector = Collector::kG1;
  size_t initial_bytes = 0;
  size_t max_bytes = size_t{1} << 30;
  size_t young_bytes = 0;
  uint32_t parallel_threads = 0;
  uint32_t concurrent_threads = 0;
  uint32_t max_pause_millis = 10;
  uint32_t max_tenuring_threshold = 15;
  bool verify_before = false;
  bool verify_after = false;
  bool zap_unused = false;
  // Collect every so many allocations.
  uint32_t stress_interval = 0;
  // Fail every so many copies of an object.
  uint32_t stress_copy_failure_interval = 0;
  // Caps each worker's mark stack, in entries.
  uint32_t mark_stack_limit = 0;
  LogLevel log_level = LogLevel::kOff;
  // Call Host::OnPhase and Host::OnRegions.
  bool record_detail = false;
  // Shape ids count from here. The first kFirstHostShapeId bytes are writable.
  char* shape_base = nullptr;
  ImageLocation image;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_HEAP_CONFIG_H_
