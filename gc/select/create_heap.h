// Checks a HeapConfig, and makes a heap with the collector that it names.
#ifndef GANGWAY_GC_SELECT_CREATE_HEAP_H_
#define GANGWAY_GC_SELECT_CREATE_HEAP_H_

#include <memory>

#include "absl/status/statusor.h"
#include "base/memory/memory_account.h"
#include "gc/heap.h"
#include "gc/heap_config.h"
#include "gc/host.h"

namespace gangway::gc {

// Starts no thread. The host and the account must outlive the heap.
absl::StatusOr<std::unique_ptr<Heap>> CreateHeap(const HeapConfig& config, Host& host,
                                                 MemoryAccount& account);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_SELECT_CREATE_HEAP_H_
