// How each release's HotSpot words its names and messages.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_WORDING_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_WORDING_H_

#include "runtime/link/wording.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

const Wording& WordingOf(const JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_WORDING_H_
