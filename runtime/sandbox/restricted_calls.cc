#include "runtime/sandbox/restricted_calls.h"

#include <grp.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <ctime>

#include "base/text.h"
#include "runtime/object/exceptions.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/memory_limit.h"

namespace gangway {
namespace {

bool IsGranted(JavaThread& thread, Permission permission) {
  return thread.vm().Part<Permissions>().Has(permission);
}

Principal PrincipalOf(const passwd& user) { return {user.pw_name, user.pw_uid}; }
Principal PrincipalOf(const group& members) { return {members.gr_name, members.gr_gid}; }

// `find` is getpwuid_r or one of its like.
template <typename Key, typename Record>
std::optional<Principal> FindPrincipal(JavaThread& thread,
                                       int (*find)(Key, Record*, char*, size_t, Record**),
                                       Key key) {
  if (!IsGranted(thread, Permission::kAllFiles)) return std::nullopt;
  BlockingRegion region(thread);
  Record record{};
  Record* found = nullptr;
  std::vector<char> text;
  do {
    text.resize(2 * text.size() + 1024);
  } while (find(key, &record, text.data(), text.size(), &found) == ERANGE);
  return found != nullptr ? std::optional(PrincipalOf(record)) : std::nullopt;
}

}  // namespace

int64_t ProbeAccess(JavaThread& thread, std::string_view path, int mode) {
  const FileAccess access = (mode & W_OK) != 0 ? FileAccess::kWrite : FileAccess::kRead;
  return WithPath(thread, {.text = path, .access = access, .probe = true},
                  [&](const HostPath& file) {
                    return faccessat(file.folder, file.name, mode, file.at_flags());
                  });
}

int64_t MakeSpecialFile(JavaThread& thread, std::string_view path, mode_t mode, dev_t device) {
  if (!S_ISFIFO(mode) && !IsGranted(thread, Permission::kAllFiles))
    return Deny(thread, path, FileAccess::kWrite);
  return WithPath(
      thread, {.text = path, .access = FileAccess::kWrite, .follow = false},
      [&](const HostPath& node) { return mknodat(node.folder, node.name, mode, device); });
}

int64_t MapGuestFile(JavaThread& thread, int number, int protection, int flags, int64_t position,
                     int64_t length) {
  FileTable& files = FilesOf(thread);
  if (!IsGranted(thread, Permission::kMapFiles)) {
    std::shared_ptr<OpenFile> file = files.Find(number);
    Throw(thread, kSecurityException,
          Cat("The host has not granted mapping \"", file ? file->path : "", "\""));
    return -EACCES;
  }
  if (flags == MAP_PRIVATE && !EnsureMemory(thread, length)) return -ENOMEM;
  return WithDescriptor(thread, number, [&](int fd) -> int64_t {
    const std::shared_ptr<FileMapping> mapping =
        FileMapping::Map(thread.vm().memory(), fd, protection, flags, position, length);
    if (mapping == nullptr) return -1;
    files.AddMapping(mapping);
    return reinterpret_cast<int64_t>(mapping->start());
  });
}

std::optional<Principal> FindUser(JavaThread& thread, uid_t id) {
  return FindPrincipal(thread, getpwuid_r, id);
}
std::optional<Principal> FindUser(JavaThread& thread, const char* name) {
  return FindPrincipal(thread, getpwnam_r, name);
}
std::optional<Principal> FindGroup(JavaThread& thread, gid_t id) {
  return FindPrincipal(thread, getgrgid_r, id);
}
std::optional<Principal> FindGroup(JavaThread& thread, const char* name) {
  return FindPrincipal(thread, getgrnam_r, name);
}

std::vector<std::string> VisibleEnvironment(JavaThread& thread) {
  std::vector<std::string> parts;
  if (!IsGranted(thread, Permission::kEnvironment)) return parts;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const char* equals = std::strchr(*entry, '=');
    if (equals == nullptr) continue;
    parts.emplace_back(*entry, equals - *entry);
    parts.emplace_back(equals + 1);
  }
  return parts;
}

std::optional<int64_t> VisibleProcessCpuNanos(JavaThread& thread) {
  return IsGranted(thread, Permission::kTrusted) ? ReadClock(CLOCK_PROCESS_CPUTIME_ID)
                                                 : std::nullopt;
}

}  // namespace gangway
