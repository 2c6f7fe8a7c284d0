// Gives each tenant a future of its own: every generator of random numbers that the library has
// seeded gets new state from the system. A Random that a guest has made is the guest's data, and
// stays as it is. A SecureRandom never does.
#ifndef GANGWAY_RUNTIME_JDK_TEMPLATES_GENERATORS_H_
#define GANGWAY_RUNTIME_JDK_TEMPLATES_GENERATORS_H_

#include "gc/image.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/capture.h"

namespace gangway {

// With the world stopped.
void AddGeneratorsTo(Capture& capture, JavaThread& thread, const gc::Image& image);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_TEMPLATES_GENERATORS_H_
