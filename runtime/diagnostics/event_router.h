// Passes what a VM reports to those who listen: its ServiceThread, which tells the host and the
// management beans, and its Diagnostics, which write reports and dumps.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_EVENT_ROUTER_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_EVENT_ROUTER_H_

#include "runtime/vm/observer.h"

namespace gangway {

const VmObserver& EventRouter();

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_EVENT_ROUTER_H_
