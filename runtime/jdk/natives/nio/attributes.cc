// The natives of sun.nio.fs that read and change a file's status: its owner, mode, times and
// extended attributes.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <string>

#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/unix_errors.h"
#include "runtime/jdk/natives/renamed.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/sandbox/restricted_calls.h"

namespace gangway {
namespace {

constexpr unsigned kWantedStatus = STATX_BASIC_STATS | STATX_BTIME;

void StoreStatus(JavaThread& thread, Object* attributes, const struct statx& status) {
  const NoSafepointScope no_safepoint(thread);
  // Early updates of 17 lack the last two fields.
  auto set = [&]<typename T>(jdk::FieldBinding<T> field, auto value) {
    if (HasField(thread, field)) SetField(thread, attributes, field, static_cast<T>(value));
  };
  set(jdk::kUnixFileAttributesMode, status.stx_mode);
  set(jdk::kUnixFileAttributesInode, status.stx_ino);
  set(jdk::kUnixFileAttributesDevice, makedev(status.stx_dev_major, status.stx_dev_minor));
  set(jdk::kUnixFileAttributesSpecialDevice, makedev(status.stx_rdev_major, status.stx_rdev_minor));
  set(jdk::kUnixFileAttributesLinks, status.stx_nlink);
  set(jdk::kUnixFileAttributesUser, status.stx_uid);
  set(jdk::kUnixFileAttributesGroup, status.stx_gid);
  set(jdk::kUnixFileAttributesSize, status.stx_size);
  set(jdk::kUnixFileAttributesAccessSeconds, status.stx_atime.tv_sec);
  set(jdk::kUnixFileAttributesAccessNanos, status.stx_atime.tv_nsec);
  set(jdk::kUnixFileAttributesModifySeconds, status.stx_mtime.tv_sec);
  set(jdk::kUnixFileAttributesModifyNanos, status.stx_mtime.tv_nsec);
  set(jdk::kUnixFileAttributesChangeSeconds, status.stx_ctime.tv_sec);
  set(jdk::kUnixFileAttributesChangeNanos, status.stx_ctime.tv_nsec);
  const statx_timestamp& birth =
      status.stx_mask & STATX_BTIME ? status.stx_btime : status.stx_mtime;
  set(jdk::kUnixFileAttributesBirthSeconds, birth.tv_sec);
  set(jdk::kUnixFileAttributesBirthNanos, birth.tv_nsec);
  set(jdk::kUnixFileAttributesHasBirth, true);
}

// A jar of the class path answers from the descriptor that the VM has kept, even if the file has
// since been replaced.
int64_t ReadStatus(JavaThread& thread, const GuestPath& path, struct statx& status) {
  if (const std::shared_ptr<SharedFile> jar = KeptJarFor(thread, path.text)) {
    return SystemCall(thread,
                      [&] { return statx(jar->fd(), "", AT_EMPTY_PATH, kWantedStatus, &status); });
  }
  return WithPath(thread, path, [&](const HostPath& file) {
    return statx(file.folder, file.name, file.at_flags(), kWantedStatus, &status);
  });
}

// Gives 0 or the errno.
int32_t TryStatus(JavaThread& thread, const GuestPath& path, Handle attributes) {
  struct statx status;
  const int64_t result = ReadStatus(thread, path, status);
  if (result == 0) StoreStatus(thread, *attributes, status);
  return static_cast<int32_t>(-result);
}

int32_t StatusOrErrno(JavaThread& thread, int64_t path, Handle attributes) {
  return TryStatus(thread, {FromAddress(path)}, attributes);
}

// Serves questions such as Files.isDirectory, which must answer no for a path that is not granted.
// The library's own method would share the native of Files.readAttributes, which must throw.
int32_t ProbeStatus(JavaThread& thread, Handle path, Handle attributes) {
  Object* bytes = Call(thread, jdk::kUnixPathForSystemCalls, path).reference;
  if (bytes == nullptr) return 0;
  const std::string text(bytes->elements<char>(), bytes->length());
  return TryStatus(thread, {.text = text, .probe = true}, attributes);
}

void StatusAt(JavaThread& thread, int32_t base, int64_t path, int32_t flags, Handle attributes) {
  const GuestPath file{.text = FromAddress(path), .follow = flags == 0, .base = base};
  OrUnixException(thread, -TryStatus(thread, file, attributes));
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

// 0 if the file does not exist or is not granted.
int32_t ModeOrZero(JavaThread& thread, int64_t path) {
  struct statx status;
  return ReadStatus(thread, {.text = FromAddress(path), .probe = true}, status) == 0
             ? status.stx_mode
             : 0;
}

bool Exists(JavaThread& thread, int64_t path) { return ModeOrZero(thread, path) != 0; }

int32_t AccessOrErrno(JavaThread& thread, int64_t path, int32_t mode) {
  return static_cast<int32_t>(-ProbeAccess(thread, FromAddress(path), mode));
}

void Access(JavaThread& thread, int64_t path, int32_t mode) {
  OrUnixException(thread, -AccessOrErrno(thread, path, mode));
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

// In the functions that end in At, `flags` is 0 or AT_SYMLINK_NOFOLLOW.
void SetModeAt(JavaThread& thread, int32_t base, int64_t path, int32_t mode, int32_t flags) {
  CallWithPath(thread, {FromAddress(path), FileAccess::kWrite, flags == 0, false, base},
               [&](const HostPath& file) {
                 return fchmodat(file.folder, file.name, GrantableMode(thread, mode),
                                 file.at_flags());
               });
}

void SetMode(JavaThread& thread, int64_t path, int32_t mode) {
  SetModeAt(thread, -1, path, mode, 0);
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

template <int64_t PerSecond>
void SetTimesAt(JavaThread& thread, int32_t base, int64_t path, int64_t accessed, int64_t modified,
                int32_t flags) {
  CallWithPath(thread, {FromAddress(path), FileAccess::kWrite, flags == 0, false, base},
               [&](const HostPath& file) {
                 return utimensat(file.folder, file.name,
                                  Times(accessed, modified, PerSecond).data(), file.at_flags());
               });
}

template <int Flags>
void SetTimes(JavaThread& thread, int64_t path, int64_t accessed, int64_t modified) {
  SetTimesAt<kMicros>(thread, -1, path, accessed, modified, Flags);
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

// The library shows the number of a user or group whose name is not found.
Object* NameOrThrow(JavaThread& thread, const std::optional<Principal>& principal) {
  if (principal) return NewBytes(thread, principal->name);
  OrUnixException(thread, -ENOENT);
  return nullptr;
}

int32_t IdOrMinusOne(const std::optional<Principal>& principal) {
  return principal ? static_cast<int32_t>(principal->id) : -1;
}

Object* UserName(JavaThread& thread, int32_t id) {
  return NameOrThrow(thread, FindUser(thread, id));
}

Object* GroupName(JavaThread& thread, int32_t id) {
  return NameOrThrow(thread, FindGroup(thread, id));
}

int32_t UserId(JavaThread& thread, int64_t name) {
  return IdOrMinusOne(FindUser(thread, FromAddress(name)));
}

int32_t GroupId(JavaThread& thread, int64_t name) {
  return IdOrMinusOne(FindGroup(thread, FromAddress(name)));
}

}  // namespace

NativeTable AttributeNatives() {
  constexpr std::string_view kType = kUnixDispatcher;
  static constexpr NativeEntry kEntries[] = {
      Native<StatusOfPath<0>>(kType, "stat0", "(JLsun/nio/fs/UnixFileAttributes;)V",
                              jdk::kOnlyIn17),
      Native<StatusOfPath<AT_SYMLINK_NOFOLLOW>>(kType, "lstat0",
                                                "(JLsun/nio/fs/UnixFileAttributes;)V"),
      Native<StatusAt>(kType, "fstatat0", "(IJILsun/nio/fs/UnixFileAttributes;)V"),
      GW_WRAPPED_IN_25(StatusOfDescriptor, kType, "fstat", "(ILsun/nio/fs/UnixFileAttributes;)V"),
      Native<ModeOrZero>(kType, "stat1", "(J)I", jdk::kOnlyIn17),
      Native<Exists>(kType, "exists0", "(J)Z", jdk::kOnlyIn17),
      Native<Access>(kType, "access0", "(JI)V", jdk::kOnlyIn17),
      Native<StatusOrErrno>(kType, "stat0", "(JLsun/nio/fs/UnixFileAttributes;)I", jdk::kOnlyIn25),
      Native<ProbeStatus>(kType, "stat2", "(Lsun/nio/fs/UnixPath;Lsun/nio/fs/UnixFileAttributes;)I",
                          jdk::kOnlyIn25),
      Native<AccessOrErrno>(kType, "access0", "(JI)I", jdk::kOnlyIn25),
      Native<SetOwner<true>>(kType, "chown0", "(JII)V"),
      Native<SetOwner<false>>(kType, "lchown0", "(JII)V"),
      GW_WRAPPED_IN_25(SetOwnerOfDescriptor, kType, "fchown", "(III)V"),
      Native<SetMode>(kType, "chmod0", "(JI)V"),
      GW_WRAPPED_IN_25(SetModeOfDescriptor, kType, "fchmod", "(II)V"),
      Native<SetModeAt>(kType, "fchmodat0", "(IJII)V", jdk::kOnlyIn25),
      NoOp(kType, "fchmodatNoFollowSupported0", "()Z", jdk::kOnlyIn25),
      Native<SetTimesAt<kNanos>>(kType, "utimensat0", "(IJJJI)V", jdk::kOnlyIn25),
      Native<SetTimes<0>>(kType, "utimes0", "(JJJ)V", jdk::kOnlyIn17),
      Native<SetTimes<AT_SYMLINK_NOFOLLOW>>(kType, "lutimes0", "(JJJ)V", jdk::kOnlyIn17),
      Native<SetTimesOfDescriptor<kMicros>>(kType, "futimes", "(IJJ)V", jdk::kOnlyIn17),
      GW_WRAPPED_IN_25(SetTimesOfDescriptor<kNanos>, kType, "futimens", "(IJJ)V"),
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
