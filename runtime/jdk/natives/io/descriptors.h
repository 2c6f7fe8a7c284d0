#ifndef GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_

#include "runtime/jdk/bindings/access.h"

namespace gangway {

// The number in a FileDescriptor, and in the `fd` of a stream or channel; -1 once closed.
inline int NumberOf(JavaThread& thread, Object* descriptor) {
  return descriptor == nullptr ? -1 : GetField(thread, descriptor, jdk::kFileDescriptorNumber);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_IO_DESCRIPTORS_H_
