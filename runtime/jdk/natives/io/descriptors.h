// A java.io.FileDescriptor holds a number in the VM's FileTable (runtime/sandbox/file_table.h), and
// never one of the host's descriptors.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_

#include "runtime/jdk/bindings/access.h"
#include "runtime/object/exceptions.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {

// -1 for null, and once the descriptor is closed.
inline int NumberOf(JavaThread& thread, Object* descriptor) {
  return descriptor == nullptr ? -1 : GetField(thread, descriptor, jdk::kFileDescriptorNumber);
}

// Passes on the result of a system call. A failure also throws IOException, unless an exception is
// pending already.
inline int64_t OrIOException(JavaThread& thread, int64_t result) {
  if (result < 0 && !thread.has_exception())
    Throw(thread, jdk::kIOException, DescribeError(result));
  return result;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_
