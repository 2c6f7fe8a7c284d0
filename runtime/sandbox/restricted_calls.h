// The services of the system, other than opening a path, that a guest may use only with a
// permission. Each function makes the check and then the call, so the natives hold no policy of
// their own.
#ifndef GANGWAY_RUNTIME_SANDBOX_RESTRICTED_CALLS_H_
#define GANGWAY_RUNTIME_SANDBOX_RESTRICTED_CALLS_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/thread/java_thread.h"

namespace gangway {

// These three give a negated errno on failure, as SystemCall does.

// access(2). A path that is not granted for `mode` gives -EACCES, with nothing thrown.
int64_t ProbeAccess(JavaThread& thread, std::string_view path, int mode);
// mknod(2). Anything but a named pipe needs kAllFiles, since a device would reach beyond the folder
// that holds it. A denial throws SecurityException.
int64_t MakeSpecialFile(JavaThread& thread, std::string_view path, mode_t mode, dev_t device);
// mmap(2) of the guest's descriptor `number`. It gives the address of a mapping that the FileTable
// owns, or throws SecurityException without kMapFiles.
int64_t MapGuestFile(JavaThread& thread, int number, int protection, int flags, int64_t position,
                     int64_t length);

// A user or a group.
struct Principal {
  std::string name;
  uint32_t id;
};
// The system keeps these in files, so without kAllFiles none is found.
std::optional<Principal> FindUser(JavaThread& thread, uid_t id);
std::optional<Principal> FindUser(JavaThread& thread, const char* name);
std::optional<Principal> FindGroup(JavaThread& thread, gid_t id);
std::optional<Principal> FindGroup(JavaThread& thread, const char* name);

// The name of each variable of the environment, followed by its value. Empty without kEnvironment.
std::vector<std::string> VisibleEnvironment(JavaThread& thread);

// The processor time of the whole process. It would show a guest what its neighbours do, so it is
// empty without kTrusted.
std::optional<int64_t> VisibleProcessCpuNanos(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_RESTRICTED_CALLS_H_
