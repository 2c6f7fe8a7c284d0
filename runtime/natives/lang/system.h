#ifndef GANGWAY_RUNTIME_NATIVES_LANG_SYSTEM_H_
#define GANGWAY_RUNTIME_NATIVES_LANG_SYSTEM_H_

namespace gangway {

// The processors that this process may run on.
int AvailableProcessors();

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_NATIVES_LANG_SYSTEM_H_
