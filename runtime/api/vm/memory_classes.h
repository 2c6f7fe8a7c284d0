// Defines the class files that a host has given to gw_config_add_class.
#ifndef GANGWAY_RUNTIME_API_VM_MEMORY_CLASSES_H_
#define GANGWAY_RUNTIME_API_VM_MEMORY_CLASSES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/include/gangway.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Defines them in the application's loader, each after its supertypes. A class file that is not
// valid leaves an exception pending, and gives no error.
gw_error* DefineMemoryClasses(JavaThread& thread, std::span<const std::vector<uint8_t>> files);

// By this a tenant knows the classes that its template has already.
size_t HashOfMemoryClass(std::span<const uint8_t> bytes);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_MEMORY_CLASSES_H_
