#include "gc/select/create_heap.h"

#include <string>

#include "base/status.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/g1/g1_collected_heap.h"
#include "gc/shenandoah/shenandoah_heap.h"
#include "gc/z/z_collected_heap.h"

namespace gangway::gc {
namespace {

constexpr size_t kMinHeapBytes = 1 * kMiB;
constexpr uint32_t kMaxWorkers = 256;

absl::Status Validate(const HeapConfig& config) {
  if (config.max_bytes < kMinHeapBytes) {
    return InvalidArgumentError("the maximum heap size is too small; give at least -Xmx1m");
  }
  if (config.initial_bytes > config.max_bytes) {
    return InvalidArgumentError(
        "the initial heap size is larger than the maximum; lower -Xms or raise -Xmx");
  }
  if (ReferenceSize(config.collector) == sizeof(NarrowReference::Field) &&
      config.max_bytes > NarrowReference::kReach) {
    return InvalidArgumentError(
        "this collector's 32-bit references reach 32 GiB; lower -Xmx or use -XX:+UseZGC");
  }
  if (config.max_bytes > ZCollectedHeap::kMaxBytes) {
    return InvalidArgumentError("a heap can hold at most 16 TiB; lower -Xmx");
  }
  if (config.parallel_threads > kMaxWorkers || config.concurrent_threads > kMaxWorkers) {
    return InvalidArgumentError("a collector can use at most " + std::to_string(kMaxWorkers) +
                                " threads of each kind");
  }
  return absl::OkStatus();
}

std::unique_ptr<CollectedHeap> NewHeap(const HeapConfig& config, Host& host,
                                       MemoryAccount& account) {
  if (config.collector == Collector::kG1)
    return std::make_unique<G1CollectedHeap>(config, host, account);
  if (config.collector == Collector::kZ)
    return std::make_unique<ZCollectedHeap>(config, host, account);
  return std::make_unique<ShenandoahHeap>(config, host, account);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Heap>> CreateHeap(const HeapConfig& config, Host& host,
                                                 MemoryAccount& account) {
  if (absl::Status status = Validate(config); !status.ok()) return status;
  std::unique_ptr<CollectedHeap> heap = NewHeap(config, host, account);
  switch (heap->Initialize()) {
    case SetupError::kNone:
      break;
    case SetupError::kNoPages:
      return ResourceExhaustedError(std::string("cannot map the heap: ") + TakePageRefusal());
    case SetupError::kBadImage:
      return DataLossError("the boot image's heap is damaged, or made for another collector");
    case SetupError::kOverLimit:
      return ResourceExhaustedError("the memory limit is too low to create a heap");
  }
  return std::unique_ptr<Heap>(std::move(heap));
}

}  // namespace gangway::gc
