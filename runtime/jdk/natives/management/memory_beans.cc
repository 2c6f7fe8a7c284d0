#include "runtime/jdk/natives/management/memory_beans.h"

#include <algorithm>
#include <atomic>

#include "base/mutex.h"
#include "gc/heap.h"
#include "runtime/jdk/by_name.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/calls.h"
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
  return Construct(thread, kMemoryUsage, "(JJJJ)V", int64_t{-1}, used, committed, limit);
}

std::string NameOfBean(JavaThread& thread, Handle bean) {
  return ToUtf8(thread, GetField<Object*>(thread, *bean, "name"));
}

Object* PoolBeans(JavaThread& thread) {
  return CallStatic(thread, kMemoryImpl, "getMemoryPools", kGivesPools).reference;
}

Object* CollectorBeans(JavaThread& thread) {
  return CallStatic(thread, kMemoryImpl, "getMemoryManagers", kGivesManagers).reference;
}

}  // namespace gangway
