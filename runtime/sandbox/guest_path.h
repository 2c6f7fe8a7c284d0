// Checks a path that a guest names against its permissions, and makes a system call on it. Every
// such path passes through here.
//
// Unless all files are granted, the path is first resolved, one link at a time, and the result is
// checked. Its folder is then opened by a walk that follows no link, and the call is made relative
// to that folder and follows none either. So a guest that swaps a link in after the check gains
// nothing.
#ifndef GANGWAY_RUNTIME_SANDBOX_GUEST_PATH_H_
#define GANGWAY_RUNTIME_SANDBOX_GUEST_PATH_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// A path as the guest gave it, and what the guest wants to do there.
struct GuestPath {
  std::string_view text;
  FileAccess access = FileAccess::kRead;
  bool follow = true;  // Whether a link in the last place stands for its target.
  // It is a question such as File.exists, so a denial is a plain EACCES and throws nothing.
  bool probe = false;
  // The guest's descriptor of the folder where a relative path starts. Any negative number
  // stands for the working directory.
  int base = -1;
};

// A path that has passed the check, as the arguments for a call such as openat.
struct HostPath {
  int open_flags() const;
  int at_flags() const;

  int folder;
  const char* name;
  bool follow;
  const std::string& absolute;
};

// Each of these checks its paths and then runs `call` as SystemCall does, so it gives a result or a
// negated errno. A denial gives -EACCES, with a SecurityException pending unless it was a probe.
int64_t WithPath(JavaThread& thread, const GuestPath& path,
                 absl::FunctionRef<int64_t(const HostPath&)> call);
int64_t WithPaths(JavaThread& thread, const GuestPath& from, const GuestPath& to,
                  absl::FunctionRef<int64_t(const HostPath&, const HostPath&)> call);
// For calls that have no form relative to a folder: gives a descriptor opened with O_PATH.
int64_t WithPinnedFile(JavaThread& thread, const GuestPath& path,
                       absl::FunctionRef<int64_t(int fd)> call);
// Opens a file, and hands the host's descriptor over to `take`.
int64_t OpenWithPath(JavaThread& thread, const GuestPath& path, int flags, int mode,
                     absl::FunctionRef<int64_t(int fd, const HostPath&)> take);
// Gives the guest's new descriptor. The access and the following of links come from `flags`.
int64_t OpenPath(JavaThread& thread, std::string_view path, int flags, int mode = 0666,
                 int base = -1);
int64_t RenamePath(JavaThread& thread, GuestPath from, GuestPath to);

// The absolute path without links, "." or "..". It need not exist. Links that dangle, or lead
// outside what the guest may read, stay as they are.
int64_t Canonicalize(JavaThread& thread, std::string_view path, std::string& canonical);

// Drops set-user-ID and set-group-ID from a mode, unless all files are granted. A guest can ask for
// those bits by copying a file that has them, or through the attribute "unix:mode".
int GrantableMode(JavaThread& thread, int mode);

// Each throws, and gives -EACCES. The denial of a file is a SecurityException. That of a socket is
// a SocketException, as a firewall's would be, which libraries are written to cope with.
int64_t Deny(JavaThread& thread, std::string_view path, FileAccess access);
int64_t DenySocket(JavaThread& thread, bool is_for_listening, std::string_view place);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_GUEST_PATH_H_
