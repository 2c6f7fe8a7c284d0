#include "runtime/options/completion.h"

#include <unistd.h>

#include <algorithm>

#include "base/os/cores.h"
#include "base/sizes.h"
#include "base/status.h"
#include "base/text.h"
#include "gc/worker_count.h"
#include "runtime/options/log_syntax.h"
#include "runtime/options/numbers.h"

namespace gangway {
namespace {

constexpr size_t kUsualHeapBytes = gc::HeapConfig().max_bytes;
constexpr size_t kMostNarrowHeapBytes = size_t{32} << 30;

bool HasNarrowReferences(const gc::HeapConfig& heap) {
  return gc::ReferenceSize(heap.collector) == 4;
}

size_t ShareOf(size_t bytes, double percentage) {
  return static_cast<size_t>(static_cast<double>(bytes) * percentage / 100) / kMiB * kMiB;
}

// A host may have thousands of VMs, so the heaps of those never grow with a container's limit.
size_t DefaultHeapBytes(size_t memory, bool grows) {
  const size_t usual = std::min(kUsualHeapBytes, ShareOf(memory, 50));
  return grows ? std::max(usual, ShareOf(memory, 25)) : usual;
}

// A size that the user gave in bytes is kept, even if it is in error. The others yield to it.
void SizeHeap(const HeapSizing& sizing, size_t machine_bytes, size_t container_bytes,
              gc::HeapConfig& heap) {
  const size_t memory = sizing.memory_bytes.value_or(std::min(machine_bytes, container_bytes));
  const bool is_limited = sizing.memory_bytes || container_bytes < machine_bytes;
  const size_t initial_share = ShareOf(memory, sizing.initial_percentage.value_or(0));
  size_t bytes = sizing.max_percentage
                     ? ShareOf(memory, *sizing.max_percentage)
                     : DefaultHeapBytes(memory, sizing.owns_process && is_limited);
  bytes = std::max({bytes, initial_share, 2 * heap.young_bytes, kLeastHeapBytes});
  if (HasNarrowReferences(heap)) bytes = std::min(bytes, kMostNarrowHeapBytes);
  heap.max_bytes = sizing.max_bytes.value_or(std::max(bytes, heap.initial_bytes));
  if (heap.initial_bytes == 0) heap.initial_bytes = std::min(initial_share, heap.max_bytes);
}

absl::Status CheckHeap(const gc::HeapConfig& heap) {
  const std::string limit = "-Xmx" + FormatSize(heap.max_bytes);
  if (heap.max_bytes > kMostNarrowHeapBytes && HasNarrowReferences(heap)) {
    return InvalidArgumentError(
        Cat("A heap of ", FormatSize(heap.max_bytes), " is more than the ",
            FormatSize(kMostNarrowHeapBytes),
            " that 32-bit references reach: lower it, or choose ZGC with -XX:+UseZGC"));
  }
  if (heap.initial_bytes > heap.max_bytes) {
    return InvalidArgumentError(Cat("The initial heap, -Xms", FormatSize(heap.initial_bytes),
                                    ", is larger than the greatest, ", limit,
                                    ": lower -Xms or raise -Xmx"));
  }
  if (heap.young_bytes >= heap.max_bytes) {
    return InvalidArgumentError(Cat("The young generation, -Xmn", FormatSize(heap.young_bytes),
                                    ", leaves no room in the heap, ", limit,
                                    ": lower -Xmn or raise -Xmx"));
  }
  return absl::OkStatus();
}

}  // namespace

Machine Machine::OfThisProcess() {
  static const int64_t kPages = sysconf(_SC_PHYS_PAGES);
  return {.memory_bytes = kPages > 0 ? static_cast<size_t>(kPages) * getpagesize() : SIZE_MAX,
          .cores = ProcessorCount(),
          .container = LimitsOfProcess()};
}

absl::Status CompleteOptions(Options& options, const Machine& machine) {
  if (!options.unrecognized.empty() && !options.ignores_unrecognized)
    return InvalidArgumentError(options.unrecognized);
  options.heap.log_level = CompleteLogs(options.diagnostics);

  const ControlGroupLimits container =
      options.follows_container ? machine.container : ControlGroupLimits();
  if (options.active_processors == 0 && container.processors < machine.cores)
    options.active_processors = container.processors;
  if (options.active_processors != 0 && options.heap.parallel_threads == 0)
    options.heap.parallel_threads = gc::DefaultParallelWorkers(options.active_processors);

  SizeHeap(options.heap_sizing, machine.memory_bytes, container.memory_bytes, options.heap);
  return CheckHeap(options.heap);
}

}  // namespace gangway
