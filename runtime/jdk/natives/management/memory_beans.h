// What the beans of memory pools and of collectors share. The library keeps the beans, in the order
// in which the natives first gave them. Notifications come through the ServiceThread, as they do
// for the host.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_MANAGEMENT_MEMORY_BEANS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_MANAGEMENT_MEMORY_BEANS_H_

#include <string_view>
#include <vector>

#include "gc/events.h"
#include "runtime/object/handle.h"

namespace gangway {

inline constexpr std::string_view kGivesPools = "()[Ljava/lang/management/MemoryPoolMXBean;";
inline constexpr std::string_view kGivesManagers = "()[Ljava/lang/management/MemoryManagerMXBean;";

// The present usage of each of the heap's pools, and last of the metaspace.
std::vector<gc::PoolUsage> PoolsNow(JavaThread& thread);
// Makes a MemoryUsage. A `usage.max` of zero stands for no limit.
Object* NewUsage(JavaThread& thread, const gc::PoolUsage& usage);

// The library's arrays of beans. Null after an exception.
Object* PoolBeans(JavaThread& thread);
Object* CollectorBeans(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_MANAGEMENT_MEMORY_BEANS_H_
