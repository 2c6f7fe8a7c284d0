// Carries the memory outside the heap over to tenants: that of direct buffers, arenas and zlib's
// streams. Each tenant gets its own copy of every block, at another address.
//
// The library keeps such addresses in fields of type long, in a few of its packages. So every field
// there that points into one of the VM's blocks is taken for an address, and is moved with the
// block. An untrusted guest can know an address, but not use it. A trusted one can, so it is an
// obstacle if one of its own fields holds one.
#ifndef GANGWAY_RUNTIME_JDK_TEMPLATES_NATIVE_MEMORY_H_
#define GANGWAY_RUNTIME_JDK_TEMPLATES_NATIVE_MEMORY_H_

#include "gc/image.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/capture.h"

namespace gangway {

// With the world stopped.
void AddNativeMemoryTo(Capture& capture, JavaThread& thread, const gc::Image& image);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_TEMPLATES_NATIVE_MEMORY_H_
