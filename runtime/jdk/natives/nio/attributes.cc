// sun.nio.fs: a file's status, owner, mode, times and extended attributes.
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <vector>

#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/unix_errors.h"

namespace gangway {
namespace {

constexpr unsigned kWantedStatus = STATX_BASIC_STATS | STATX_BTIME;

void StoreStatus(JavaThread& thread, Object* attributes, const struct statx& status) {
  const Class& type = thread.ClassOf(attributes);
  // Early updates of the library lack some of the fields.
  auto set = [&](std::string_view name, int64_t value) {
    if (const Field* field = type.FindField(name)) {
      SetValue(thread, attributes, field->offset, field->type, Slot::Of(value));
    }
  };
  set("st_mode", status.stx_mode);
  set("st_ino", status.stx_ino);
  set("st_dev", makedev(status.stx_dev_major, status.stx_dev_minor));
  set("st_rdev", makedev(status.stx_rdev_major, status.stx_rdev_minor));
  set("st_nlink", status.stx_nlink);
  set("st_uid", status.stx_uid);
  set("st_gid", status.stx_gid);
  set("st_size", status.stx_size);
  set("st_atime_sec", status.stx_atime.tv_sec);
  set("st_atime_nsec", status.stx_atime.tv_nsec);
  set("st_mtime_sec", status.stx_mtime.tv_sec);
  set("st_mtime_nsec", status.stx_mtime.tv_nsec);
  set("st_ctime_sec", status.stx_ctime.tv_sec);
  set("st_ctime_nsec", status.stx_ctime.tv_nsec);
  const statx_timestamp& birth =
      status.stx_mask & STATX_BTIME ? status.stx_btime : status.stx_mtime;
  set("st_birthtime_sec", birth.tv_sec);
  set("st_birthtime_nsec", birth.tv_nsec);
}

int64_t ReadStatus(JavaThread& thread, const GuestPath& path, struct statx& status) {
  if (const std::shared_ptr<SharedJar> jar = KeptJarFor(thread, path.text)) {
    return SystemCall(thread,
                      [&] { return statx(jar->fd(), "", AT_EMPTY_PATH, kWantedStatus, &status); });
  }
  return WithPath(thread, path, [&](const HostPath& file) {
    return statx(file.folder, file.name, file.at_flags(), kWantedStatus, &status);
  });
}

void StatusAt(JavaThread& thread, int32_t base, int64_t path, int32_t flags, Handle attributes) {
  struct statx status;
  GuestPath file{.text = FromAddress(path), .follow = flags == 0, .base = base};
  if (OrUnixException(thread, ReadStatus(thread, file, status)) == 0) {
    StoreStatus(thread, *attributes, status);
  }
}

template <int Flags>
void StatusOfPath(JavaThread& thread, int64_t path, Handle attributes) {
  StatusAt(thread, -1, path, Flags, attributes);
}

void StatusOfDescriptor(JavaThread& thread, int32_t number, Handle attributes) {
  struct statx status;
  int64_t result = WithDescriptor(
      thread, number, [&](int fd) { return statx(fd, "", AT_EMPTY_PATH, kWantedStatus, &status); });
  if (OrUnixException(thread, result) == 0) StoreStatus(thread, *attributes, status);
}

int32_t ModeOrZero(JavaThread& thread, int64_t path) {
  struct statx status;
  return ReadStatus(thread, {.text = FromAddress(path), .probe = true}, status) == 0
             ? status.stx_mode
             : 0;
}

bool Exists(JavaThread& thread, int64_t path) { return ModeOrZero(thread, path) != 0; }

void Access(JavaThread& thread, int64_t path, int32_t mode) {
  FileAccess access = mode & W_OK ? FileAccess::kWrite : FileAccess::kRead;
  CallWithPath(thread, {.text = FromAddress(path), .access = access, .probe = true},
               [&](const HostPath& file) {
                 return faccessat(file.folder, file.name, mode, file.at_flags());
               });
}

void Change(JavaThread& thread, int32_t number, absl::FunctionRef<int64_t(int fd)> change) {
  OrUnixException(thread, ChangeMetadata(thread, number, change));
}

template <bool Follow>
void SetOwner(JavaThread& thread, int64_t path, int32_t user, int32_t group) {
  CallWithPath(thread, {FromAddress(path), FileAccess::kWrite, Follow}, [&](const HostPath& file) {
    return fchownat(file.folder, file.name, user, group, file.at_flags());
  });
}

void SetOwnerOfDescriptor(JavaThread& thread, int32_t number, int32_t user, int32_t group) {
  Change(thread, number, [&](int fd) { return fchown(fd, user, group); });
}

void SetMode(JavaThread& thread, int64_t path, int32_t mode) {
  CallWithPath(thread, {FromAddress(path), FileAccess::kWrite}, [&](const HostPath& file) {
    return fchmodat(file.folder, file.name, GrantableMode(thread, mode), file.at_flags());
  });
}

void SetModeOfDescriptor(JavaThread& thread, int32_t number, int32_t mode) {
  Change(thread, number, [&](int fd) { return fchmod(fd, GrantableMode(thread, mode)); });
}

constexpr int64_t kNanos = 1'000'000'000;
constexpr int64_t kMicros = 1'000'000;

std::array<timespec, 2> Times(int64_t accessed, int64_t modified, int64_t per_second) {
  auto convert = [&](int64_t time) {
    return timespec{time / per_second, time % per_second * (kNanos / per_second)};
  };
  return {convert(accessed), convert(modified)};
}

template <bool Follow>
void SetTimes(JavaThread& thread, int64_t path, int64_t accessed, int64_t modified) {
  CallWithPath(thread, {FromAddress(path), FileAccess::kWrite, Follow}, [&](const HostPath& file) {
    return utimensat(file.folder, file.name, Times(accessed, modified, kMicros).data(),
                     file.at_flags());
  });
}

template <int64_t PerSecond>
void SetTimesOfDescriptor(JavaThread& thread, int32_t number, int64_t accessed, int64_t modified) {
  Change(thread, number,
         [&](int fd) { return futimens(fd, Times(accessed, modified, PerSecond).data()); });
}

int32_t GetExtended(JavaThread& thread, int32_t number, int64_t name, int64_t value, int32_t size) {
  return OrUnixException(thread, WithDescriptor(thread, number, [&](int fd) {
                           return fgetxattr(fd, FromAddress(name), FromAddress(value), size);
                         }));
}

int32_t ListExtended(JavaThread& thread, int32_t number, int64_t names, int32_t size) {
  return OrUnixException(thread, WithDescriptor(thread, number, [&](int fd) {
                           return flistxattr(fd, FromAddress(names), size);
                         }));
}

void SetExtended(JavaThread& thread, int32_t number, int64_t name, int64_t value, int32_t size) {
  Change(thread, number,
         [&](int fd) { return fsetxattr(fd, FromAddress(name), FromAddress(value), size, 0); });
}

void RemoveExtended(JavaThread& thread, int32_t number, int64_t name) {
  Change(thread, number, [&](int fd) { return fremovexattr(fd, FromAddress(name)); });
}

// A user or a group. Their names are the contents of files, so they take that permission;
// without it the library shows numbers.
template <typename Record>
struct Principal {
  template <typename Key>
  Principal(JavaThread& thread, int (*find)(Key, Record*, char*, size_t, Record**),
            std::type_identity_t<Key> key) {
    if (!thread.vm().Part<Permissions>().Has(Permission::kAllFiles)) return;
    BlockingRegion region(thread);
    do {
      text.resize(2 * text.size() + 1024);
    } while (find(key, &record, text.data(), text.size(), &found) == ERANGE);
  }

  Record record{};
  Record* found = nullptr;
  std::vector<char> text;
};

Object* NameOrThrow(JavaThread& thread, const char* name) {
  return OrUnixException(thread, name == nullptr ? -ENOENT : 0) < 0 ? nullptr
                                                                    : NewBytes(thread, name);
}

Object* UserName(JavaThread& thread, int32_t id) {
  Principal<passwd> user(thread, getpwuid_r, id);
  return NameOrThrow(thread, user.found ? user.record.pw_name : nullptr);
}

Object* GroupName(JavaThread& thread, int32_t id) {
  Principal<group> members(thread, getgrgid_r, id);
  return NameOrThrow(thread, members.found ? members.record.gr_name : nullptr);
}

int32_t UserId(JavaThread& thread, int64_t name) {
  Principal<passwd> user(thread, getpwnam_r, FromAddress(name));
  return user.found ? static_cast<int32_t>(user.record.pw_uid) : -1;
}

int32_t GroupId(JavaThread& thread, int64_t name) {
  Principal<group> members(thread, getgrnam_r, FromAddress(name));
  return members.found ? static_cast<int32_t>(members.record.gr_gid) : -1;
}

}  // namespace

NativeTable AttributeNatives() {
  constexpr std::string_view kType = kUnixDispatcher;
  static constexpr NativeEntry kEntries[] = {
      Native<StatusOfPath<0>>(kType, "stat0", "(JLsun/nio/fs/UnixFileAttributes;)V"),
      Native<StatusOfPath<AT_SYMLINK_NOFOLLOW>>(kType, "lstat0",
                                                "(JLsun/nio/fs/UnixFileAttributes;)V"),
      Native<StatusAt>(kType, "fstatat0", "(IJILsun/nio/fs/UnixFileAttributes;)V"),
      Native<StatusOfDescriptor>(kType, "fstat", "(ILsun/nio/fs/UnixFileAttributes;)V"),
      Native<ModeOrZero>(kType, "stat1", "(J)I"),
      Native<Exists>(kType, "exists0", "(J)Z"),
      Native<Access>(kType, "access0", "(JI)V"),
      Native<SetOwner<true>>(kType, "chown0", "(JII)V"),
      Native<SetOwner<false>>(kType, "lchown0", "(JII)V"),
      Native<SetOwnerOfDescriptor>(kType, "fchown", "(III)V"),
      Native<SetMode>(kType, "chmod0", "(JI)V"),
      Native<SetModeOfDescriptor>(kType, "fchmod", "(II)V"),
      Native<SetTimes<true>>(kType, "utimes0", "(JJJ)V"),
      Native<SetTimes<false>>(kType, "lutimes0", "(JJJ)V"),
      Native<SetTimesOfDescriptor<kMicros>>(kType, "futimes", "(IJJ)V"),
      Native<SetTimesOfDescriptor<kNanos>>(kType, "futimens", "(IJJ)V"),
      Native<GetExtended>(kType, "fgetxattr0", "(IJJI)I"),
      Native<ListExtended>(kType, "flistxattr", "(IJI)I"),
      Native<SetExtended>(kType, "fsetxattr0", "(IJJI)V"),
      Native<RemoveExtended>(kType, "fremovexattr0", "(IJ)V"),
      Native<UserName>(kType, "getpwuid", "(I)[B"),
      Native<GroupName>(kType, "getgrgid", "(I)[B"),
      Native<UserId>(kType, "getpwnam0", "(J)I"),
      Native<GroupId>(kType, "getgrnam0", "(J)I"),
  };
  return kEntries;
}

}  // namespace gangway
