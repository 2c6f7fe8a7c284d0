// FileChannel.map and MappedByteBuffer.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "runtime/jdk/natives/io/descriptors.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/object/exceptions.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

int64_t Map(JavaThread& thread, Handle self, int32_t mode, int64_t position, int64_t length) {
  enum { kReadOnly, kReadWrite, kPrivate };
  FileTable& files = FilesOf(thread);
  int number = NumberHeldBy(thread, self);
  if (!thread.vm().Part<Permissions>().Has(Permission::kMapFiles)) {
    std::shared_ptr<OpenFile> file = files.Find(number);
    Throw(thread, kSecurityException,
          Cat("The host has not granted mapping \"", file ? file->path : "", "\""));
    return 0;
  }
  files_are_mapped = true;
  int64_t address = WithDescriptor(thread, number, [&](int fd) {
    return reinterpret_cast<int64_t>(
        mmap(nullptr, length, PROT_READ | (mode == kReadOnly ? 0 : PROT_WRITE),
             mode == kPrivate ? MAP_PRIVATE : MAP_SHARED, fd, position));
  });
  // The library then collects unused mappings, and tries again.
  if (address == -ENOMEM) ThrowOutOfMemory(thread, "Map failed");
  if (OrIOException(thread, address) >= 0) files.AddMapping(FromAddress(address), length);
  return address;
}

int32_t Unmap(JavaThread& thread, int64_t address) {
  return FilesOf(thread).Unmap(FromAddress(address)) ? 0 : -1;
}

bool IsResident(JavaThread& thread, int64_t address, int64_t length, int64_t pages) {
  std::vector<unsigned char> states(pages + 1, 1);
  OrIOException(thread, SystemCall(thread, [&] {
                  return mincore(FromAddress(address), length, states.data());
                }));
  return std::ranges::all_of(states, [](unsigned char state) { return (state & 1) != 0; });
}

template <int Advice>
void Advise(JavaThread& thread, int64_t address, int64_t length) {
  OrIOException(thread,
                SystemCall(thread, [&] { return madvise(FromAddress(address), length, Advice); }));
}

void WriteBack(JavaThread& thread, Handle descriptor, int64_t address, int64_t length) {
  OrIOException(thread,
                SystemCall(thread, [&] { return msync(FromAddress(address), length, MS_SYNC); }));
}

}  // namespace

NativeTable MappedFileNatives() {
  constexpr std::string_view kChannel = "sun/nio/ch/FileChannelImpl";
  constexpr std::string_view kMemory = "java/nio/MappedMemoryUtils";
  static constexpr NativeEntry kEntries[] = {
      Native<Map>(kChannel, "map0", "(IJJZ)J"),
      Native<Unmap>(kChannel, "unmap0", "(JJ)I"),
      Native<IsResident>(kMemory, "isLoaded0", "(JJJ)Z"),
      Native<Advise<MADV_WILLNEED>>(kMemory, "load0", "(JJ)V"),
      Native<Advise<MADV_DONTNEED>>(kMemory, "unload0", "(JJ)V"),
      Native<WriteBack>(kMemory, "force0", "(Ljava/io/FileDescriptor;JJ)V"),
  };
  return kEntries;
}

}  // namespace gangway
