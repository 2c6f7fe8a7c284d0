// The natives behind java.io.File. For a path that the guest has not been granted, a question such
// as exists() is answered with no, while listing or changing it throws SecurityException.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <climits>
#include <optional>
#include <vector>

#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/natives/io/descriptors.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/renamed.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/restricted_calls.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

std::string PathOf(JavaThread& thread, Handle file) {
  return file ? ToUtf8(thread, GetField(thread, *file, jdk::kFilePath)) : "";
}

// The file's status, or empty if it does not exist or is not granted.
std::optional<struct stat> Probe(JavaThread& thread, Handle file) {
  struct stat status;
  int64_t result =
      WithPath(thread, {.text = PathOf(thread, file), .probe = true}, [&](const HostPath& path) {
        return fstatat(path.folder, path.name, &status, path.at_flags());
      });
  if (result < 0) return std::nullopt;
  return status;
}

bool Change(JavaThread& thread, Handle file, absl::FunctionRef<int64_t(const HostPath&)> change) {
  return WithPath(thread, {PathOf(thread, file), FileAccess::kWrite}, change) >= 0;
}

Object* CanonicalPath(JavaThread& thread, Handle self, Handle path) {
  std::string canonical;
  if (OrIOException(thread, Canonicalize(thread, ToUtf8(thread, *path), canonical)) < 0) {
    return nullptr;
  }
  return NewString(thread, canonical);
}

int32_t BooleanAttributes(JavaThread& thread, Handle self, Handle file) {
  enum { kExists = 1, kRegular = 2, kDirectory = 4 };
  if (KeptJarFor(thread, PathOf(thread, file)) != nullptr) return kExists | kRegular;
  std::optional<struct stat> status = Probe(thread, file);
  if (!status) return 0;
  return kExists | (S_ISREG(status->st_mode) ? kRegular : 0) |
         (S_ISDIR(status->st_mode) ? kDirectory : 0);
}

// The library's bits for read, write and execute are those of access(2).
bool CheckAccess(JavaThread& thread, Handle self, Handle file, int32_t mode) {
  return ProbeAccess(thread, PathOf(thread, file), mode) == 0;
}

int64_t LastModified(JavaThread& thread, Handle self, Handle file) {
  std::optional<struct stat> status = Probe(thread, file);
  return status ? status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / 1'000'000 : 0;
}

int64_t FileLength(JavaThread& thread, Handle self, Handle file) {
  std::optional<struct stat> status = Probe(thread, file);
  return status ? status->st_size : 0;
}

bool SetPermission(JavaThread& thread, Handle self, Handle file, int32_t access, bool enable,
                   bool owner_only) {
  mode_t bits = access * (owner_only ? 0100 : 0111);
  return Change(thread, file, [&](const HostPath& path) {
    struct stat status;
    if (fstatat(path.folder, path.name, &status, path.at_flags()) != 0) return -1;
    mode_t mode = enable ? status.st_mode | bits : status.st_mode & ~bits;
    return fchmodat(path.folder, path.name, mode & ALLPERMS, path.at_flags());
  });
}

bool SetReadOnly(JavaThread& thread, Handle self, Handle file) {
  return SetPermission(thread, self, file, W_OK, false, false);
}

bool SetLastModified(JavaThread& thread, Handle self, Handle file, int64_t millis) {
  timespec times[] = {{0, UTIME_OMIT}, {millis / 1000, millis % 1000 * 1'000'000}};
  return Change(thread, file, [&](const HostPath& path) {
    return utimensat(path.folder, path.name, times, path.at_flags());
  });
}

bool CreateExclusively(JavaThread& thread, Handle self, Handle name) {
  int64_t number = OpenPath(thread, ToUtf8(thread, *name), O_RDWR | O_CREAT | O_EXCL);
  if (number == -EEXIST || OrIOException(thread, number) < 0) return false;
  FilesOf(thread).Close(number);
  return true;
}

bool CreateDirectory(JavaThread& thread, Handle self, Handle file) {
  return WithPath(thread, {PathOf(thread, file), FileAccess::kWrite, false},
                  [](const HostPath& path) { return mkdirat(path.folder, path.name, 0777); }) == 0;
}

bool Delete(JavaThread& thread, Handle self, Handle file) {
  return WithPath(thread, {PathOf(thread, file), FileAccess::kRemove, false},
                  [](const HostPath& path) {
                    int result = unlinkat(path.folder, path.name, 0);
                    if (result == 0 || errno != EISDIR) return result;
                    return unlinkat(path.folder, path.name, AT_REMOVEDIR);
                  }) == 0;
}

bool Rename(JavaThread& thread, Handle self, Handle from, Handle to) {
  return RenamePath(thread, {PathOf(thread, from)}, {PathOf(thread, to)}) == 0;
}

Object* List(JavaThread& thread, Handle self, Handle file) {
  std::vector<std::string> names;
  int64_t result = WithPath(thread, {PathOf(thread, file)}, [&](const HostPath& path) {
    OpenFile folder;
    folder.fd = openat(path.folder, path.name, O_DIRECTORY | path.open_flags());
    if (folder.fd < 0 || (folder.listing = fdopendir(folder.fd)) == nullptr) return -1;
    while (const dirent* entry = readdir(folder.listing)) {
      std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
    }
    return 0;
  });
  return result < 0 ? nullptr : NewStringArray(thread, names);
}

std::optional<struct statvfs> ProbeStore(JavaThread& thread, std::string_view path) {
  struct statvfs store;
  int64_t result = WithPinnedFile(thread, {.text = path, .probe = true},
                                  [&](int fd) { return fstatvfs(fd, &store); });
  if (result < 0) return std::nullopt;
  return store;
}

int64_t Space(JavaThread& thread, Handle self, Handle file, int32_t kind) {
  enum { kTotal, kFree };
  std::optional<struct statvfs> store = ProbeStore(thread, PathOf(thread, file));
  if (!store) return 0;
  return store->f_frsize * (kind == kTotal  ? store->f_blocks
                            : kind == kFree ? store->f_bfree
                                            : store->f_bavail);
}

int64_t MaxNameLength(JavaThread& thread, Handle self, Handle path) {
  std::optional<struct statvfs> store = ProbeStore(thread, ToUtf8(thread, *path));
  return store ? store->f_namemax : NAME_MAX;
}

}  // namespace

NativeTable FileSystemNatives() {
  constexpr std::string_view kType = "java/io/UnixFileSystem";
  static constexpr NativeEntry kEntries[] = {
      Native<CanonicalPath>(kType, "canonicalize0", "(Ljava/lang/String;)Ljava/lang/String;"),
      Native<BooleanAttributes>(kType, "getBooleanAttributes0", "(Ljava/io/File;)I"),
      GW_WRAPPED_IN_25(CheckAccess, kType, "checkAccess", "(Ljava/io/File;I)Z"),
      GW_WRAPPED_IN_25(LastModified, kType, "getLastModifiedTime", "(Ljava/io/File;)J"),
      GW_WRAPPED_IN_25(FileLength, kType, "getLength", "(Ljava/io/File;)J"),
      GW_WRAPPED_IN_25(SetPermission, kType, "setPermission", "(Ljava/io/File;IZZ)Z"),
      GW_WRAPPED_IN_25(SetReadOnly, kType, "setReadOnly", "(Ljava/io/File;)Z"),
      GW_WRAPPED_IN_25(SetLastModified, kType, "setLastModifiedTime", "(Ljava/io/File;J)Z"),
      GW_WRAPPED_IN_25(CreateExclusively, kType, "createFileExclusively", "(Ljava/lang/String;)Z"),
      GW_WRAPPED_IN_25(CreateDirectory, kType, "createDirectory", "(Ljava/io/File;)Z"),
      Native<Delete>(kType, "delete0", "(Ljava/io/File;)Z"),
      Native<Rename>(kType, "rename0", "(Ljava/io/File;Ljava/io/File;)Z"),
      GW_WRAPPED_IN_25(List, kType, "list", "(Ljava/io/File;)[Ljava/lang/String;"),
      GW_WRAPPED_IN_25(Space, kType, "getSpace", "(Ljava/io/File;I)J"),
      Native<MaxNameLength>(kType, "getNameMax0", "(Ljava/lang/String;)J"),
  };
  return kEntries;
}

}  // namespace gangway
