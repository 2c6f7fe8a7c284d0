// Every path that a guest names passes through here.
//
// Unless all files are granted, the path is first resolved, one link at a time, and checked.
// Its folder is then opened by a walk that follows no link, and the call is made relative to
// that folder and follows none either. So swapping a link in after the check gains nothing.
#ifndef GANGWAY_RUNTIME_SANDBOX_GUEST_PATH_H_
#define GANGWAY_RUNTIME_SANDBOX_GUEST_PATH_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

struct GuestPath {
  std::string_view text;
  FileAccess access = FileAccess::kRead;
  bool follow = true;  // Whether a link in the last place stands for its target.
  bool probe = false;  // A denial is then a plain EACCES, and no SecurityException.
  int base = -1;       // The guest's descriptor of a folder, instead of the working directory.
};

// The arguments for a call such as openat.
struct HostPath {
  int open_flags() const;
  int at_flags() const;

  int folder;
  const char* name;
  bool follow;
  const std::string& absolute;
};

// These report as SystemCall does; a denial is -EACCES.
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

// A mode without set-user-ID and set-group-ID, unless all files are granted. Copying a file
// passes its mode on, as does the attribute "unix:mode".
int GrantableMode(JavaThread& thread, int mode);

// Throws the SecurityException, and gives -EACCES.
int64_t Deny(JavaThread& thread, std::string_view path, FileAccess access);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_GUEST_PATH_H_
