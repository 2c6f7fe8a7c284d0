// The natives behind FileChannel.map and MappedByteBuffer, and mapped segments. The VM's FileTable
// owns the mappings, so those that the guest never unmaps go with the VM.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/os/pages.h"
#include "base/sizes.h"
#include "runtime/jdk/natives/foreign/segments.h"
#include "runtime/jdk/natives/io/descriptors.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/object/exceptions.h"
#include "runtime/sandbox/restricted_calls.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

constexpr int64_t kStepBytes = 4 * kMiB;

int64_t Map(JavaThread& thread, Handle descriptor, int32_t mode, int64_t position, int64_t length) {
  enum { kReadOnly, kReadWrite, kPrivate };
  const int64_t address = MapGuestFile(
      thread, NumberOf(thread, *descriptor), PROT_READ | (mode == kReadOnly ? 0 : PROT_WRITE),
      mode == kPrivate ? MAP_PRIVATE : MAP_SHARED, position, length);
  if (address >= 0) files_are_mapped = true;
  // On an OutOfMemoryError the library has the collector free unused mappings, and tries again.
  if (address == -ENOMEM) ThrowOutOfMemory(thread, "Map failed");
  return OrIOException(thread, address);
}

int64_t MapChannel(JavaThread& thread, Handle channel, int32_t mode, int64_t position,
                   int64_t length) {
  const Local descriptor(thread, GetField(thread, *channel, jdk::kFileChannelImplDescriptor));
  return Map(thread, descriptor, mode, position, length);
}

int32_t Unmap(JavaThread& thread, int64_t address) {
  FileTable& files = FilesOf(thread);
  const BlockingRegion blocking(thread);
  return files.Unmap(FromAddress(address)) ? 0 : -1;
}

// Makes a system call on successive parts of a range, with a poll before each.
void InSteps(JavaThread& thread, int64_t address, int64_t length,
             absl::FunctionRef<int64_t(char* start, size_t bytes)> call) {
  for (int64_t done = 0; done < length && !thread.has_exception() && thread.Poll();
       done += kStepBytes) {
    OrIOException(thread, SystemCall(thread, [&] {
                    return call(FromAddress(address + done), std::min(kStepBytes, length - done));
                  }));
  }
}

bool IsResident(JavaThread& thread, int64_t address, int64_t length) {
  bool all = true;
  InSteps(thread, address, length, [&](char* start, size_t bytes) {
    if (!all) return 0;
    std::array<unsigned char, kStepBytes / kPageBytes> states{};
    const int result = mincore(start, bytes, states.data());
    all = result != 0 || std::all_of(states.begin(), states.begin() + DivideUp(bytes, kPageBytes),
                                     [](unsigned char state) { return (state & 1) != 0; });
    return result;
  });
  return all;
}

template <int kAdvice>
void Advise(JavaThread& thread, int64_t address, int64_t length) {
  InSteps(thread, address, length,
          [](char* start, size_t bytes) { return madvise(start, bytes, kAdvice); });
}

void WriteBack(JavaThread& thread, Handle descriptor, int64_t address, int64_t length) {
  OrIOException(thread,
                SystemCall(thread, [&] { return msync(FromAddress(address), length, MS_SYNC); }));
}

// The library does these operations in scoped methods. They wait for the disk, and so would whoever
// closes any arena or revokes a loan meanwhile. Here they keep the mapping alive instead, and it is
// unmapped after them if its arena has been closed.
template <typename Method, typename... Args>
Slot CallWhileMapped(JavaThread& thread, Handle session, int64_t address, Method method,
                     const Args&... args) {
  if (!CheckSession(thread, session)) return {};
  std::shared_ptr<FileMapping> mapping = FilesOf(thread).FindMapping(FromAddress(address));
  const Slot result = Call(thread, method, args...);
  const BlockingRegion blocking(thread);
  mapping.reset();
  return result;
}

template <const auto& kMethod>
Slot OnWholeRange(JavaThread& thread, Handle /*self*/, Handle session, Handle /*utilities*/,
                  int64_t address, bool is_sync, int64_t length) {
  return CallWhileMapped(thread, session, address, kMethod, address, is_sync, length);
}

void Force(JavaThread& thread, Handle /*self*/, Handle session, Handle /*utilities*/,
           Handle descriptor, int64_t address, bool is_sync, int64_t index, int64_t length) {
  CallWhileMapped(thread, session, address, jdk::kMappedMemoryUtilsForce, descriptor, address,
                  is_sync, index, length);
}

}  // namespace

#define GW_MAPPED "(" GW_SESSION "Ljdk/internal/access/foreign/MappedMemoryUtilsProxy;"

NativeTable MappedFileNatives() {
  using jdk::kOnlyIn25;
  constexpr std::string_view kMemory = jdk::kMappedMemoryUtils;
  constexpr std::string_view kDispatcher = "sun/nio/ch/UnixFileDispatcherImpl";
  static constexpr NativeEntry kEntries[] = {
      Native<MapChannel>(jdk::kFileChannelImpl, "map0", "(IJJZ)J", jdk::kOnlyIn17),
      Native<Unmap>(jdk::kFileChannelImpl, "unmap0", "(JJ)I", jdk::kOnlyIn17),
      Native<Map>(kDispatcher, "map0", "(Ljava/io/FileDescriptor;IJJZ)J", kOnlyIn25),
      Native<Unmap>(kDispatcher, "unmap0", "(JJ)I", kOnlyIn25),
      Native<IsResident>(kMemory, "isLoaded0", "(JJJ)Z"),
      Native<Advise<MADV_WILLNEED>>(kMemory, "load0", "(JJ)V"),
      Native<Advise<MADV_DONTNEED>>(kMemory, "unload0", "(JJ)V"),
      Native<WriteBack>(kMemory, "force0", "(Ljava/io/FileDescriptor;JJ)V"),
      Native<OnWholeRange<jdk::kMappedMemoryUtilsIsLoaded>>(kScopedMemoryAccess, "isLoaded",
                                                            GW_MAPPED "JZJ)Z", kOnlyIn25),
      Native<OnWholeRange<jdk::kMappedMemoryUtilsLoad>>(kScopedMemoryAccess, "load",
                                                        GW_MAPPED "JZJ)V", kOnlyIn25),
      Native<OnWholeRange<jdk::kMappedMemoryUtilsUnload>>(kScopedMemoryAccess, "unload",
                                                          GW_MAPPED "JZJ)V", kOnlyIn25),
      Native<Force>(kScopedMemoryAccess, "force", GW_MAPPED "Ljava/io/FileDescriptor;JZJJ)V",
                    kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
