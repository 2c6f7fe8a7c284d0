// The natives of sun.nio.fs that read the table of mounts, and the space on each file system.
#include <fcntl.h>
#include <mntent.h>
#include <sys/statvfs.h>

#include <cstdio>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/unix_errors.h"
#include "runtime/jdk/natives/results.h"

namespace gangway {
namespace {

void StoreStatus(JavaThread& thread, int64_t path, Handle attributes) {
  struct statvfs store;
  int64_t result =
      WithPinnedFile(thread, {FromAddress(path)}, [&](int fd) { return fstatvfs(fd, &store); });
  if (OrUnixException(thread, result) < 0) return;
  SetField(thread, *attributes, jdk::kUnixFileStoreAttributesBlockSize,
           static_cast<int64_t>(store.f_frsize));
  SetField(thread, *attributes, jdk::kUnixFileStoreAttributesBlocks,
           static_cast<int64_t>(store.f_blocks));
  SetField(thread, *attributes, jdk::kUnixFileStoreAttributesFreeBlocks,
           static_cast<int64_t>(store.f_bfree));
  SetField(thread, *attributes, jdk::kUnixFileStoreAttributesAvailableBlocks,
           static_cast<int64_t>(store.f_bavail));
}

// The handle that the library gets is the number of the table's descriptor. Only the Java method
// that opened the table uses it, so it needs no lock and stays valid.
int64_t OpenMounts(JavaThread& thread, int64_t path) {
  int64_t number = OrUnixException(thread, OpenPath(thread, FromAddress(path), O_RDONLY));
  if (number < 0) return 0;
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  file->mounts = fdopen(file->fd, "r");
  return OrUnixException(thread, file->mounts == nullptr ? -errno : number);
}

FILE* MountsOf(JavaThread& thread, int64_t handle) { return FilesOf(thread).Find(handle)->mounts; }

int32_t NextLineLength(JavaThread& thread, int64_t handle) {
  FILE* mounts = MountsOf(thread, handle);
  int32_t length = 0;
  for (int c = 0; c != '\n' && (c = getc(mounts)) != EOF;) ++length;
  return length == 0 ? -1 : length;
}

void Rewind(JavaThread& thread, int64_t handle) { rewind(MountsOf(thread, handle)); }

int32_t NextMount(JavaThread& thread, int64_t handle, Handle entry, int64_t buffer, int32_t size) {
  mntent mount;
  if (getmntent_r(MountsOf(thread, handle), &mount, FromAddress(buffer), size) == nullptr)
    return -1;
  const std::pair<jdk::FieldBinding<Object*>, const char*> fields[] = {
      {jdk::kUnixMountEntryName, mount.mnt_fsname},
      {jdk::kUnixMountEntryFolder, mount.mnt_dir},
      {jdk::kUnixMountEntryType, mount.mnt_type},
      {jdk::kUnixMountEntryOptions, mount.mnt_opts}};
  for (auto [field, text] : fields) {
    if (!FillField(thread, entry, field, NewBytes(thread, text))) return -1;
  }
  return 0;
}

}  // namespace

NativeTable FileStoreNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<StoreStatus>(kUnixDispatcher, "statvfs0", "(JLsun/nio/fs/UnixFileStoreAttributes;)V"),
      Native<NextLineLength>(kUnixDispatcher, "getlinelen", "(J)I"),
      Native<Rewind>(kUnixDispatcher, "rewind", "(J)V"),
      NoOp(kLinuxDispatcher, "init", "()V"),
      Native<OpenMounts>(kLinuxDispatcher, "setmntent0", "(JJ)J"),
      Native<NextMount>(kLinuxDispatcher, "getmntent0", "(JLsun/nio/fs/UnixMountEntry;JI)I"),
  };
  return kEntries;
}

}  // namespace gangway
