#include "runtime/sandbox/guest_path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <utility>

#include "base/text.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/sandbox/path_resolution.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

constexpr std::chrono::milliseconds kOpenRetry{10};

int MakeAbsolute(std::string_view text, std::string_view base, std::string& absolute) {
  if (text.empty() || text.find('\0') != std::string_view::npos) return -ENOENT;
  if (text.size() >= PATH_MAX) return -ENAMETOOLONG;
  absolute = text[0] == '/' ? std::string(text) : Cat(base, "/", text);
  return 0;
}

// The library's own list of trusted certificates is as old as the build. So where the system keeps
// one up to date for Java, this changes the path of the former to that of the latter.
bool UseSystemCertificates(JavaThread& thread, std::string& path) {
  constexpr std::string_view kInLibrary = "/lib/security/cacerts";
  if (!path.ends_with(kInLibrary) || path != Cat(thread.vm().options().java_home, kInLibrary))
    return false;
  for (const char* kept : {"/etc/ssl/certs/java/cacerts", "/etc/pki/java/cacerts"}) {
    if (SystemCall(thread, [&] { return access(kept, R_OK); }) != 0) continue;
    path = kept;
    return true;
  }
  return false;
}

// A guest's path on its way to a system call.
class CheckedPath {
 public:
  CheckedPath(JavaThread& thread, const GuestPath& path) : path_(path) {
    FileTable& files = FilesOf(thread);
    if (path.base >= 0 && (base_ = files.Find(path.base)) == nullptr) {
      failure_ = -EBADF;
      return;
    }
    failure_ = MakeAbsolute(path.text, base_ ? base_->path : files.working_directory(), absolute_);
    if (path.access == FileAccess::kRead && base_ == nullptr &&
        UseSystemCertificates(thread, absolute_))
      return;
    Permissions& permissions = thread.vm().Part<Permissions>();
    if (failure_ != 0 || permissions.AllowsAnyPath(path.access)) return;
    {
      BlockingRegion region(thread);
      failure_ = ResolvePath(absolute_, path.follow ? Links::kAll : Links::kButLast);
      if (permissions.Allows(absolute_, path.access)) {
        if (failure_ == 0) failure_ = OpenFolder();
        return;
      }
    }
    failure_ = path.probe ? -EACCES : Deny(thread, path.text, path.access);
  }
  CheckedPath(const CheckedPath&) = delete;
  CheckedPath& operator=(const CheckedPath&) = delete;
  ~CheckedPath() {
    if (folder_ >= 0) close(folder_);
  }

  int64_t failure() const { return failure_; }

  HostPath host() const {
    const char* whole = absolute_.c_str();
    if (folder_ >= 0) {
      return {folder_, absolute_ == "/" ? "." : whole + absolute_.rfind('/') + 1, false, absolute_};
    }
    if (base_ == nullptr) return {AT_FDCWD, whole, path_.follow, absolute_};
    return {base_->fd, whole + absolute_.size() - path_.text.size(), path_.follow, absolute_};
  }

 private:
  // Walks from the root to the folder that holds the last name, and fails at any link.
  int OpenFolder() {
    constexpr int kFlags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    folder_ = open("/", kFlags);
    if (folder_ < 0) return -errno;
    std::string_view rest = std::string_view(absolute_).substr(1);
    for (std::string_view name = TakeUntil(rest, '/'); !rest.empty(); name = TakeUntil(rest, '/')) {
      int next = openat(folder_, std::string(name).c_str(), kFlags);
      if (next < 0) return -errno;
      close(std::exchange(folder_, next));
    }
    return 0;
  }

  const GuestPath& path_;
  std::shared_ptr<OpenFile> base_;
  std::string absolute_;
  int folder_ = -1;
  int64_t failure_ = 0;
};

bool IsFifo(const HostPath& path) {
  struct stat status;
  return fstatat(path.folder, path.name, &status, path.at_flags()) == 0 && S_ISFIFO(status.st_mode);
}

}  // namespace

int HostPath::open_flags() const { return O_CLOEXEC | (follow ? 0 : O_NOFOLLOW); }
int HostPath::at_flags() const { return follow ? 0 : AT_SYMLINK_NOFOLLOW; }

int64_t WithPath(JavaThread& thread, const GuestPath& path,
                 absl::FunctionRef<int64_t(const HostPath&)> call) {
  CheckedPath checked(thread, path);
  if (checked.failure() != 0) return checked.failure();
  return SystemCall(thread, [&] { return call(checked.host()); });
}

int64_t WithPaths(JavaThread& thread, const GuestPath& from, const GuestPath& to,
                  absl::FunctionRef<int64_t(const HostPath&, const HostPath&)> call) {
  CheckedPath first(thread, from);
  if (first.failure() != 0) return first.failure();
  return WithPath(thread, to, [&](const HostPath& second) { return call(first.host(), second); });
}

int64_t WithPinnedFile(JavaThread& thread, const GuestPath& path,
                       absl::FunctionRef<int64_t(int fd)> call) {
  OpenFile pinned;
  return WithPath(thread, path, [&](const HostPath& host) {
    if (pinned.fd < 0) pinned.fd = openat(host.folder, host.name, O_PATH | host.open_flags());
    return pinned.fd < 0 ? -1 : call(pinned.fd);
  });
}

int64_t OpenWithPath(JavaThread& thread, const GuestPath& path, int flags, int mode,
                     absl::FunctionRef<int64_t(int fd, const HostPath&)> take) {
  while (true) {
    bool must_wait = false;
    int64_t result = WithPath(thread, path, [&](const HostPath& host) -> int64_t {
      // The kernel would otherwise wait, beyond the reach of a deadline, for a FIFO's other end or
      // for another process to give up its lease on the file. Trying tells that process to do so.
      int fd =
          openat(host.folder, host.name, flags | host.open_flags() | O_NONBLOCK | O_NOCTTY, mode);
      if (fd >= 0) return take(fd, host);
      must_wait = errno == EWOULDBLOCK || (errno == ENXIO && IsFifo(host));
      return -1;
    });
    if (!must_wait) return result;
    if (!thread.Block(DeadlineAfter(kOpenRetry))) return -EINTR;
  }
}

int64_t OpenPath(JavaThread& thread, std::string_view path, int flags, int mode, int base) {
  GuestPath guest{
      .text = path,
      .access = (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) ? FileAccess::kWrite : FileAccess::kRead,
      .follow = (flags & (O_NOFOLLOW | O_EXCL)) == 0,
      .base = base};
  FileTable& files = FilesOf(thread);
  // The file may be mapped, and which file it is can be told only once it is open.
  const int deferred =
      thread.vm().Part<Permissions>().Has(Permission::kTrusted) ? 0 : flags & O_TRUNC;
  auto add = [&](int fd, const HostPath& host) {
    // O_TRUNC ignores what is not a regular file, where truncating gives EINVAL.
    if (deferred == 0 || TruncateUnlessMapped(fd, 0) == 0 || errno == EINVAL)
      return files.Add(fd, host.absolute);
    const int failure = errno;
    close(fd);
    errno = failure;
    return -1;
  };
  return OpenWithPath(thread, guest, flags & ~deferred, GrantableMode(thread, mode), add);
}

int64_t RenamePath(JavaThread& thread, GuestPath from, GuestPath to) {
  from.access = to.access = FileAccess::kRemove;
  from.follow = to.follow = false;
  return WithPaths(thread, from, to, [](const HostPath& source, const HostPath& target) {
    return renameat(source.folder, source.name, target.folder, target.name);
  });
}

int64_t Canonicalize(JavaThread& thread, std::string_view path, std::string& canonical) {
  std::string absolute;
  if (int failure = MakeAbsolute(path, FilesOf(thread).working_directory(), absolute)) {
    return failure;
  }
  Permissions& permissions = thread.vm().Part<Permissions>();
  BlockingRegion region(thread);
  auto may_read = [&](std::string_view place) {
    return permissions.Allows(place, FileAccess::kRead);
  };
  canonical = absolute;
  const int failure = ResolveExistingPart(canonical, may_read);
  if (may_read(canonical)) return failure;
  canonical = absolute;
  return ResolvePath(canonical, Links::kNone);
}

int GrantableMode(JavaThread& thread, int mode) {
  return thread.vm().Part<Permissions>().Has(Permission::kAllFiles) ? mode
                                                                    : mode & ~(S_ISUID | S_ISGID);
}

int64_t DenySocket(JavaThread& thread, bool is_for_listening, std::string_view place) {
  Throw(thread, "java/net/SocketException",
        Cat("The host has not granted ", is_for_listening ? "listening on " : "connecting to ",
            place));
  return -EACCES;
}

int64_t Deny(JavaThread& thread, std::string_view path, FileAccess access) {
  if (access == FileAccess::kConnect || access == FileAccess::kListen)
    return DenySocket(thread, access == FileAccess::kListen, Cat('"', path, '"'));
  Throw(thread, kSecurityException,
        Cat("The host has not granted ", access == FileAccess::kRead ? "reading" : "writing", " \"",
            path, "\""));
  return -EACCES;
}

}  // namespace gangway
