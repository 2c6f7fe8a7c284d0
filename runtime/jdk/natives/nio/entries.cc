// The natives of sun.nio.fs that open, make, list, copy and remove the entries of folders.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <vector>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/unix_errors.h"
#include "runtime/jdk/natives/renamed.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/sandbox/restricted_calls.h"

namespace gangway {
namespace {

GuestPath NewEntry(int64_t path) { return {FromAddress(path), FileAccess::kWrite, false}; }

Object* WorkingDirectory(JavaThread& thread) {
  return NewBytes(thread, FilesOf(thread).working_directory());
}

int32_t OpenAt(JavaThread& thread, int32_t base, int64_t path, int32_t flags, int32_t mode) {
  return OrUnixException(thread, OpenPath(thread, FromAddress(path), flags, mode, base));
}

int32_t OpenEntry(JavaThread& thread, int64_t path, int32_t flags, int32_t mode) {
  return OpenAt(thread, -1, path, flags, mode);
}

int32_t Duplicate(JavaThread& thread, int32_t number) {
  FileTable& files = FilesOf(thread);
  std::shared_ptr<OpenFile> file = files.Find(number);
  return OrUnixException(thread, WithDescriptor(thread, number, [&](int fd) {
                           int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
                           return copy < 0 ? -1 : files.Add(copy, file ? file->path : "");
                         }));
}

// A new hard link would allow writing to the file, so the existing path must allow that too.
void Link(JavaThread& thread, int64_t existing, int64_t path) {
  OrUnixException(thread, WithPaths(thread, NewEntry(existing), NewEntry(path),
                                    [](const HostPath& from, const HostPath& to) {
                                      return linkat(from.folder, from.name, to.folder, to.name, 0);
                                    }));
}

void SymbolicLink(JavaThread& thread, int64_t target, int64_t path) {
  CallWithPath(thread, NewEntry(path), [&](const HostPath& link) {
    return symlinkat(FromAddress(target), link.folder, link.name);
  });
}

void MakeNode(JavaThread& thread, int64_t path, int32_t mode, int64_t device) {
  OrUnixException(thread, MakeSpecialFile(thread, FromAddress(path), mode, device));
}

void MakeDirectory(JavaThread& thread, int64_t path, int32_t mode) {
  CallWithPath(thread, NewEntry(path),
               [&](const HostPath& entry) { return mkdirat(entry.folder, entry.name, mode); });
}

void UnlinkAt(JavaThread& thread, int32_t base, int64_t path, int32_t flags) {
  CallWithPath(thread, {FromAddress(path), FileAccess::kRemove, false, false, base},
               [&](const HostPath& entry) { return unlinkat(entry.folder, entry.name, flags); });
}

template <int Flags>
void Unlink(JavaThread& thread, int64_t path) {
  UnlinkAt(thread, -1, path, Flags);
}

void RenameAt(JavaThread& thread, int32_t from_base, int64_t from, int32_t to_base, int64_t to) {
  OrUnixException(thread, RenamePath(thread, {.text = FromAddress(from), .base = from_base},
                                     {.text = FromAddress(to), .base = to_base}));
}

void RenameEntry(JavaThread& thread, int64_t from, int64_t to) {
  RenameAt(thread, -1, from, -1, to);
}

Object* ReadLink(JavaThread& thread, int64_t path) {
  char target[PATH_MAX];
  int64_t size =
      CallWithPath(thread, {.text = FromAddress(path), .follow = false}, [&](const HostPath& link) {
        return readlinkat(link.folder, link.name, target, sizeof(target));
      });
  return size < 0 ? nullptr : NewBytes(thread, {target, static_cast<size_t>(size)});
}

Object* RealPath(JavaThread& thread, int64_t path) {
  std::string real;
  int64_t result = WithPinnedFile(thread, {FromAddress(path)}, [](int /*fd*/) { return 0; });
  if (result == 0) result = Canonicalize(thread, FromAddress(path), real);
  return OrUnixException(thread, result) < 0 ? nullptr : NewBytes(thread, real);
}

// The handle that the library gets for a listing is the number of the folder's descriptor.
int64_t StartListing(JavaThread& thread, int32_t number) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  if (file != nullptr) file->listing = fdopendir(file->fd);
  return OrUnixException(thread, file != nullptr && file->listing != nullptr ? number : -errno);
}

int64_t OpenListing(JavaThread& thread, int64_t path) {
  int32_t number = OpenEntry(thread, path, O_DIRECTORY, 0);
  return number < 0 ? 0 : StartListing(thread, number);
}

Object* NextEntry(JavaThread& thread, int64_t handle) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(handle);
  if (file == nullptr || file->listing == nullptr) return nullptr;
  const dirent* entry = nullptr;
  OrUnixException(thread, SystemCall(thread, [&] {
                    errno = 0;
                    entry = readdir(file->listing);
                    return entry == nullptr && errno != 0 ? -1 : 0;
                  }));
  return entry == nullptr ? nullptr : NewBytes(thread, entry->d_name);
}

void CloseHandle(JavaThread& thread, int64_t handle) { FilesOf(thread).Close(handle); }

template <auto Transfer>
int32_t TransferBytes(JavaThread& thread, int32_t number, int64_t address, int32_t length) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  std::span bytes(FromAddress(address), length);
  return OrUnixException(thread, file ? Transfer(thread, *file, bytes, kCurrentPosition) : -EBADF);
}

// Another thread cancels the copy by setting the int at `cancelled`.
void CopyContents(JavaThread& thread, int32_t to, int32_t from, int64_t cancelled) {
  std::shared_ptr<OpenFile> target = FilesOf(thread).Find(to);
  std::shared_ptr<OpenFile> source = FilesOf(thread).Find(from);
  std::vector<char> buffer(size_t{64} << 10);
  int64_t result = target && source ? 0 : -EBADF;
  while (result == 0 && (result = ReadFile(thread, *source, buffer)) > 0) {
    result = cancelled != 0 && std::atomic_ref(*FromAddress<int32_t>(cancelled)).load() != 0
                 ? -ECANCELED
                 : WriteFully(thread, *target, std::span(buffer).first(result));
  }
  OrUnixException(thread, result);
}

// The library offers a buffer for a file that claims to be empty, as those in /proc do.
void CopyIgnoringBuffer(JavaThread& thread, int32_t to, int32_t from, int64_t /*buffer*/,
                        int32_t /*size*/, int64_t cancelled) {
  CopyContents(thread, to, from, cancelled);
}

Object* ErrorText(JavaThread& thread, int32_t error) {
  return NewBytes(thread, DescribeError(-error));
}

// Tells the library that all the optional calls exist. In 17 the bits stand for openat, futimes,
// futimens, lutimes, extended attributes and the time of birth, and 25 asks about fewer.
int32_t Capabilities(JavaThread& thread) { return 0b111110 | 1 << 16; }

}  // namespace

NativeTable EntryNatives() {
  constexpr std::string_view kType = kUnixDispatcher;
  static constexpr NativeEntry kEntries[] = {
      Native<Capabilities>(kType, "init", "()I"),
      Native<WorkingDirectory>(kType, "getcwd", "()[B"),
      Native<OpenEntry>(kType, "open0", "(JII)I"),
      Native<OpenAt>(kType, "openat0", "(IJII)I"),
      Native<Duplicate>(kType, "dup", "(I)I"),
      Native<Link>(kType, "link0", "(JJ)V"),
      Native<SymbolicLink>(kType, "symlink0", "(JJ)V"),
      Native<MakeNode>(kType, "mknod0", "(JIJ)V"),
      Native<MakeDirectory>(kType, "mkdir0", "(JI)V"),
      Native<Unlink<0>>(kType, "unlink0", "(J)V"),
      Native<Unlink<AT_REMOVEDIR>>(kType, "rmdir0", "(J)V"),
      Native<UnlinkAt>(kType, "unlinkat0", "(IJI)V"),
      Native<RenameEntry>(kType, "rename0", "(JJ)V"),
      Native<RenameAt>(kType, "renameat0", "(IJIJ)V"),
      Native<ReadLink>(kType, "readlink0", "(J)[B"),
      Native<RealPath>(kType, "realpath0", "(J)[B"),
      Native<OpenListing>(kType, "opendir0", "(J)J"),
      Native<StartListing>(kType, "fdopendir", "(I)J"),
      GW_WRAPPED_IN_25(NextEntry, kType, "readdir", "(J)[B"),
      Native<CloseHandle>(kType, "closedir", "(J)V"),
      Native<CloseHandle>(kLinuxDispatcher, "endmntent", "(J)V"),
      GW_WRAPPED_IN_25(TransferBytes<ReadFile>, kType, "read", "(IJI)I"),
      GW_WRAPPED_IN_25(TransferBytes<WriteFile>, kType, "write", "(IJI)I"),
      Native<ErrorText>(kType, "strerror", "(I)[B"),
      Native<CopyContents>("sun/nio/fs/UnixCopyFile", "transfer", "(IIJ)V", jdk::kOnlyIn17),
      Native<CopyContents>(kLinuxDispatcher, "directCopy0", "(IIJ)I", jdk::kOnlyIn25),
      Native<CopyIgnoringBuffer>("sun/nio/fs/UnixFileSystem", "bufferedCopy0", "(IIJIJ)V",
                                 jdk::kOnlyIn25),
      NoOp(kLinuxDispatcher, "posix_fadvise", "(IJJI)I", jdk::kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
