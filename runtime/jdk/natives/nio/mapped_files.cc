// The natives behind FileChannel.map and MappedByteBuffer. The VM's FileTable owns the mappings, so
// those that the guest never unmaps go with the VM.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "runtime/jdk/natives/io/descriptors.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/object/exceptions.h"
#include "runtime/sandbox/restricted_calls.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

int64_t Map(JavaThread& thread, Handle self, int32_t mode, int64_t position, int64_t length) {
  enum { kReadOnly, kReadWrite, kPrivate };
  const int number = NumberOf(thread, GetField(thread, *self, jdk::kFileChannelImplDescriptor));
  const int64_t address =
      MapGuestFile(thread, number, PROT_READ | (mode == kReadOnly ? 0 : PROT_WRITE),
                   mode == kPrivate ? MAP_PRIVATE : MAP_SHARED, position, length);
  if (address >= 0) files_are_mapped = true;
  // On an OutOfMemoryError the library has the collector free unused mappings, and tries again.
  if (address == -ENOMEM) ThrowOutOfMemory(thread, "Map failed");
  return OrIOException(thread, address);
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
  constexpr std::string_view kMemory = "java/nio/MappedMemoryUtils";
  static constexpr NativeEntry kEntries[] = {
      Native<Map>(jdk::kFileChannelImpl, "map0", "(IJJZ)J", jdk::kOnlyIn17),
      Native<Unmap>(jdk::kFileChannelImpl, "unmap0", "(JJ)I", jdk::kOnlyIn17),
      Native<IsResident>(kMemory, "isLoaded0", "(JJJ)Z"),
      Native<Advise<MADV_WILLNEED>>(kMemory, "load0", "(JJ)V"),
      Native<Advise<MADV_DONTNEED>>(kMemory, "unload0", "(JJ)V"),
      Native<WriteBack>(kMemory, "force0", "(Ljava/io/FileDescriptor;JJ)V"),
  };
  return kEntries;
}

}  // namespace gangway
