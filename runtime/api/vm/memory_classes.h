#ifndef GANGWAY_RUNTIME_API_VM_MEMORY_CLASSES_H_
#define GANGWAY_RUNTIME_API_VM_MEMORY_CLASSES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/include/gangway.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Defines class files in the application's loader, supertypes first. It may throw.
gw_error* DefineMemoryClasses(JavaThread& thread, std::span<const std::vector<uint8_t>> files);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_MEMORY_CLASSES_H_
