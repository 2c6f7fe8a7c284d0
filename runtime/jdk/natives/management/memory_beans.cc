#include "runtime/jdk/natives/management/memory_beans.h"

#include <algorithm>
#include <atomic>

#include "base/mutex.h"
#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/vm/vm.h"

namespace gangway {

std::vector<gc::PoolUsage> PoolsNow(JavaThread& thread) {
  gc::HeapUsage heap = thread.vm().heap().Usage();
  std::vector<gc::PoolUsage> pools(heap.pools.begin(), heap.pools.begin() + heap.pool_count);
  size_t bytes = 0;
  ScopedLock lock(thread.vm().metadata_mutex());
  for (LoaderData* loader = thread.universe().loaders; loader != nullptr; loader = loader->next) {
    for (Arena* arena : {&loader->arena, &loader->code_arena})
      bytes += std::atomic_ref(arena->total_bytes);
  }
  pools.push_back({"Metaspace", bytes, bytes, 0});
  return pools;
}

Object* NewUsage(JavaThread& thread, const gc::PoolUsage& usage) {
  auto used = static_cast<int64_t>(usage.used);
  int64_t committed = std::max(used, static_cast<int64_t>(usage.committed));
  int64_t limit = usage.max == 0 ? -1 : std::max(committed, static_cast<int64_t>(usage.max));
  return Construct(thread, jdk::kNewMemoryUsageOf, int64_t{-1}, used, committed, limit);
}

Object* PoolBeans(JavaThread& thread) { return Call(thread, jdk::kMemoryImplPools).reference; }

Object* CollectorBeans(JavaThread& thread) {
  return Call(thread, jdk::kMemoryImplManagers).reference;
}

}  // namespace gangway
