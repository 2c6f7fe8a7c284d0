// A java.io.FileDescriptor holds a number in the VM's FileTable (runtime/sandbox/file_table.h), and
// never one of the host's descriptors.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_

#include "runtime/jdk/bindings/access.h"

namespace gangway {

// -1 for null, and once the descriptor is closed.
inline int NumberOf(JavaThread& thread, Object* descriptor) {
  return descriptor == nullptr ? -1 : GetField(thread, descriptor, jdk::kFileDescriptorNumber);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_
