// The natives of sun.nio.ch for the channels of files and pipes, and the transfers of stream
// sockets. The library hands over only memory outside the heap, so the system calls use its buffers
// as they are.
#include "runtime/jdk/natives/nio/channels.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/dispatchers.h"
#include "runtime/jdk/natives/renamed.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

int64_t CallOnChannel(JavaThread& thread, Handle descriptor, absl::FunctionRef<int64_t(int)> call) {
  return OrIOException(thread, WithDescriptor(thread, NumberOf(thread, *descriptor), call));
}

std::shared_ptr<OpenFile> FileOfChannel(JavaThread& thread, Handle descriptor) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(NumberOf(thread, *descriptor));
  if (file == nullptr) OrIOException(thread, -EBADF);
  return file;
}

enum class Direction : bool { kRead, kWrite };

// What is left of the buffers once `count` bytes are done. The result does not begin with an empty
// buffer.
std::span<iovec> Advance(std::span<iovec> buffers, size_t count) {
  for (; !buffers.empty() && count >= buffers.front().iov_len; buffers = buffers.subspan(1))
    count -= buffers.front().iov_len;
  if (!buffers.empty()) {
    buffers.front().iov_base = static_cast<char*>(buffers.front().iov_base) + count;
    buffers.front().iov_len -= count;
  }
  return buffers;
}

int64_t Transfer(JavaThread& thread, Direction direction, Handle descriptor,
                 std::span<const iovec> buffers, int64_t position) {
  std::shared_ptr<OpenFile> file = FileOfChannel(thread, descriptor);
  if (file == nullptr) return 0;
  absl::InlinedVector<iovec, 4> copy(buffers.begin(), buffers.end());
  std::span<iovec> rest = Advance(copy, 0);
  int64_t total = 0;
  while (!rest.empty()) {
    // Having read something, do not wait for more.
    pollfd readable{file->fd, POLLIN};
    if (total > 0 && direction == Direction::kRead && file->may_block &&
        poll(&readable, 1, 0) <= 0) {
      return total;
    }
    const int64_t at = position == kCurrentPosition ? position : position + total;
    const std::span first(static_cast<char*>(rest.front().iov_base), rest.front().iov_len);
    const int64_t count = direction == Direction::kRead ? ReadFile(thread, *file, first, at)
                                                        : WriteBuffers(thread, *file, rest, at);
    if (count <= 0 && total > 0) return total;
    if (count == -ECONNRESET && direction == Direction::kRead)
      Throw(thread, jdk::kConnectionResetException, "Connection reset");
    if (count <= 0) return count == 0 ? int64_t{kEndOfFile} : ToStatus(thread, count);
    total += count;
    // That was all that a pipe or a socket had.
    if (direction == Direction::kRead && file->may_block && std::cmp_less(count, first.size()))
      break;
    rest = Advance(rest, count);
  }
  return total;
}

template <Direction D>
int32_t TransferAt(JavaThread& thread, Handle descriptor, int64_t address, int32_t length,
                   int64_t position) {
  iovec buffer{FromAddress(address), static_cast<size_t>(length)};
  return Transfer(thread, D, descriptor, {&buffer, 1}, position);
}

template <Direction D>
int32_t TransferNext(JavaThread& thread, Handle descriptor, int64_t address, int32_t length) {
  return TransferAt<D>(thread, descriptor, address, length, kCurrentPosition);
}

template <Direction D>
int64_t TransferVector(JavaThread& thread, Handle descriptor, int64_t vector, int32_t count) {
  return Transfer(thread, D, descriptor, std::span(FromAddress<iovec>(vector), count),
                  kCurrentPosition);
}

int64_t TransferTo(JavaThread& thread, Handle from, int64_t position, int64_t count, Handle to) {
  std::shared_ptr<OpenFile> source = FileOfChannel(thread, from);
  std::shared_ptr<OpenFile> target = source ? FileOfChannel(thread, to) : nullptr;
  if (target == nullptr) return 0;
  std::vector<char> buffer(std::min<int64_t>(count, 64 << 10));
  int64_t total = 0;
  while (total < count) {
    auto part = std::span(buffer).first(std::min<size_t>(buffer.size(), count - total));
    int64_t moved = ReadFile(thread, *source, part, position + total);
    if (moved > 0) moved = WriteFile(thread, *target, part.first(moved));
    if (moved <= 0) return total > 0 ? total : ToStatus(thread, moved);
    total += moved;
  }
  return total;
}

int64_t TransferToAsMethod(JavaThread& thread, Handle self, Handle from, int64_t position,
                           int64_t count, Handle to) {
  return TransferTo(thread, from, position, count, to);
}

// Replaces the library's transfer between two files with its general one. The former maps the
// source, which takes a permission that copying should not need.
int64_t TransferFromFile(JavaThread& thread, Handle self, Handle from, int64_t position,
                         int64_t count) {
  return Call(thread, jdk::kFileChannelImplCopyFrom, self, from, position, count).As<int64_t>();
}

int32_t Force(JavaThread& thread, Handle descriptor, bool metadata) {
  return CallOnChannel(thread, descriptor,
                       [&](int fd) { return metadata ? fsync(fd) : fdatasync(fd); });
}

// A negative offset asks for the position.
int64_t SeekChannel(JavaThread& thread, Handle descriptor, int64_t offset) {
  return OrIOException(thread,
                       SeekFile(thread, NumberOf(thread, *descriptor), std::max<int64_t>(offset, 0),
                                offset < 0 ? SEEK_CUR : SEEK_SET));
}

int32_t Truncate(JavaThread& thread, Handle descriptor, int64_t size) {
  return OrIOException(thread, TruncateFile(thread, NumberOf(thread, *descriptor), size));
}

int64_t Size(JavaThread& thread, Handle descriptor) {
  return OrIOException(thread, SizeOfFile(thread, NumberOf(thread, *descriptor)));
}

// The lock belongs to the open file and not the process, so that it also keeps out other VMs.
int SetLock(int fd, int16_t type, int64_t position, int64_t size) {
  struct flock range{};
  range.l_type = type;
  range.l_start = position;
  range.l_len = size == INT64_MAX ? 0 : size;
  return fcntl(fd, F_OFD_SETLK, &range);
}

int32_t Lock(JavaThread& thread, Handle descriptor, bool blocking, int64_t position, int64_t size,
             bool shared) {
  enum { kNoLock = -1, kLocked = 0, kLockInterrupted = 2 };
  // Only a signal could end a wait for the lock in the kernel, so a blocking request is retried
  // instead.
  constexpr std::chrono::milliseconds kRetry{10};
  std::shared_ptr<OpenFile> file = FileOfChannel(thread, descriptor);
  while (file != nullptr) {
    int64_t result = SystemCall(
        thread, [&] { return SetLock(file->fd, shared ? F_RDLCK : F_WRLCK, position, size); });
    if (result != -EAGAIN && result != -EACCES)
      return OrIOException(thread, result) == 0 ? kLocked : kNoLock;
    if (!blocking) break;
    if (FilesOf(thread).Await(thread, *file, {}, DeadlineAfter(kRetry)) < 0)
      return kLockInterrupted;
  }
  return kNoLock;
}

void Unlock(JavaThread& thread, Handle descriptor, int64_t position, int64_t size) {
  CallOnChannel(thread, descriptor, [&](int fd) { return SetLock(fd, F_UNLCK, position, size); });
}

// Turns on O_DIRECT, and gives the size of a block, to which transfers must then be aligned.
int32_t SetDirect(JavaThread& thread, Handle descriptor) {
  return CallOnChannel(thread, descriptor, [](int fd) -> int64_t {
    struct statvfs store;
    bool done = fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_DIRECT) == 0 && fstatvfs(fd, &store) == 0;
    return done ? static_cast<int64_t>(store.f_frsize) : -1;
  });
}

void ShutChannel(JavaThread& thread, Handle descriptor) {
  FilesOf(thread).Shut(NumberOf(thread, *descriptor));
}

void CloseChannel(JavaThread& thread, Handle descriptor) {
  FilesOf(thread).Close(NumberOf(thread, *descriptor));
}

void InitializeKey(JavaThread& thread, Handle self, Handle descriptor) {
  struct stat status;
  if (CallOnChannel(thread, descriptor, [&](int fd) { return fstat(fd, &status); }) < 0) return;
  SetField(thread, *self, jdk::kFileKeyDevice, static_cast<int64_t>(status.st_dev));
  SetField(thread, *self, jdk::kFileKeyInode, static_cast<int64_t>(status.st_ino));
}

void ReadKey(JavaThread& thread, Handle descriptor, Handle key) {
  struct stat status;
  if (CallOnChannel(thread, descriptor, [&](int fd) { return fstat(fd, &status); }) < 0) return;
  key->elements<uint64_t>()[0] = status.st_dev;
  key->elements<uint64_t>()[1] = status.st_ino;
}

// Gives the number of the end to read in the upper half, and of the end to write in the lower.
int64_t MakePipe(JavaThread& thread, bool blocking) {
  int numbers[2];
  if (OrIOException(thread, AddPipe(thread, numbers)) < 0) return 0;
  for (int number : numbers) FilesOf(thread).Find(number)->nonblocking = !blocking;
  return int64_t{numbers[0]} << 32 | numbers[1];
}

void ConfigureBlocking(JavaThread& thread, Handle descriptor, bool blocking) {
  if (std::shared_ptr<OpenFile> file = FileOfChannel(thread, descriptor))
    file->nonblocking = !blocking;
}

int32_t GetNumber(JavaThread& thread, Handle descriptor) { return NumberOf(thread, *descriptor); }

void SetNumber(JavaThread& thread, Handle descriptor, int32_t number) {
  SetField(thread, *descriptor, jdk::kFileDescriptorNumber, number);
}

int32_t MaxOpen(JavaThread& thread) {
  return std::min<size_t>(FilesOf(thread).max_open(), INT32_MAX);
}

int64_t PageSize(JavaThread& thread) { return getpagesize(); }

// The library remembers which thread is blocked on a channel, in order to interrupt it. It takes 0
// and -1 for no thread, hence the offset.
int64_t CurrentThread(JavaThread& thread) { return int64_t{thread.id()} + 1; }
void InterruptThread(JavaThread& thread, int64_t id) { FilesOf(thread).Interrupt(id - 1); }

}  // namespace

NativeTable ChannelNatives() {
  using enum Direction;
  using jdk::kOnlyIn17;
  using jdk::kOnlyIn25;
  constexpr std::string_view kDispatcher = "sun/nio/ch/UnixDispatcher";
  constexpr std::string_view kSocket = "sun/nio/ch/SocketDispatcher";
  constexpr std::string_view kUtility = "sun/nio/ch/IOUtil";
  constexpr std::string_view kThread = "sun/nio/ch/NativeThread";
  constexpr std::string_view kOfBuffer = "(Ljava/io/FileDescriptor;JI)I";
  constexpr std::string_view kOfBuffers = "(Ljava/io/FileDescriptor;JI)J";
  static constexpr NativeEntry kEntries[] = {
      GW_FILE_DISPATCHER(TransferNext<kRead>, "read0", kOfBuffer),
      GW_FILE_DISPATCHER(TransferAt<kRead>, "pread0", "(Ljava/io/FileDescriptor;JIJ)I"),
      GW_FILE_DISPATCHER(TransferVector<kRead>, "readv0", kOfBuffers),
      GW_FILE_DISPATCHER(TransferNext<kWrite>, "write0", kOfBuffer),
      GW_FILE_DISPATCHER(TransferAt<kWrite>, "pwrite0", "(Ljava/io/FileDescriptor;JIJ)I"),
      GW_FILE_DISPATCHER(TransferVector<kWrite>, "writev0", kOfBuffers),
      GW_FILE_DISPATCHER(Force, "force0", "(Ljava/io/FileDescriptor;Z)I"),
      GW_FILE_DISPATCHER(SeekChannel, "seek0", "(Ljava/io/FileDescriptor;J)J"),
      GW_FILE_DISPATCHER(Truncate, "truncate0", "(Ljava/io/FileDescriptor;J)I"),
      GW_FILE_DISPATCHER(Size, "size0", "(Ljava/io/FileDescriptor;)J"),
      GW_FILE_DISPATCHER(Lock, "lock0", "(Ljava/io/FileDescriptor;ZJJZ)I"),
      GW_FILE_DISPATCHER(Unlock, "release0", "(Ljava/io/FileDescriptor;JJ)V"),
      GW_FILE_DISPATCHER(SetDirect, "setDirect0", "(Ljava/io/FileDescriptor;)I"),
      GW_MOVED_IN_25(CloseChannel, kFileDispatcher, kDispatcher, "close0",
                     "(Ljava/io/FileDescriptor;)V"),
      GW_MOVED_IN_25(ShutChannel, kFileDispatcher, kDispatcher, "preClose0",
                     "(Ljava/io/FileDescriptor;)V"),
      Native<TransferFromFile>(jdk::kFileChannelImpl, "transferFromFileChannel",
                               "(Lsun/nio/ch/FileChannelImpl;JJ)J"),

      NoOp(kFileDispatcher, "init", "()V", kOnlyIn17),
      Native<Always<true>>(kFileDispatcher, "canTransferToFromOverlappedMap0", "()Z", kOnlyIn17),
      Native<PageSize>(jdk::kFileChannelImpl, "initIDs", "()J", kOnlyIn17),
      Native<Always<INT32_MAX>>(jdk::kFileChannelImpl, "maxDirectTransferSize0", "()I", kOnlyIn17),
      Native<TransferToAsMethod>(jdk::kFileChannelImpl, "transferTo0",
                                 "(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J",
                                 kOnlyIn17),
      Native<InitializeKey>(jdk::kFileKey, "init", "(Ljava/io/FileDescriptor;)V", kOnlyIn17),

      NoOp(kFileDispatcher, "init0", "()V", kOnlyIn25),
      NoOp(kDispatcher, "init", "()V", kOnlyIn25),
      Native<PageSize>(kUnixFileDispatcher, "allocationGranularity0", "()J", kOnlyIn25),
      Native<TransferTo>(kFileDispatcher, "transferTo0",
                         "(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J", kOnlyIn25),
      Native<Always<int64_t{kUseAnotherWay}>>(
          kFileDispatcher, "transferFrom0",
          "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J", kOnlyIn25),
      // The library would map the file in order to send it down a pipe.
      Native<Always<int64_t{kUseAnotherWay}>>(jdk::kFileChannelImpl, "transferToTrustedChannel",
                                              "(JJLjava/nio/channels/WritableByteChannel;)J",
                                              kOnlyIn25),
      Native<ReadKey>(jdk::kFileKey, "init", "(Ljava/io/FileDescriptor;[J)V", kOnlyIn25),
      Native<TransferNext<kWrite>>(kSocket, "write0", kOfBuffer, kOnlyIn25),
      Native<TransferVector<kWrite>>(kSocket, "writev0", kOfBuffers, kOnlyIn25),

      Native<TransferNext<kRead>>(kSocket, "read0", kOfBuffer),
      Native<TransferVector<kRead>>(kSocket, "readv0", kOfBuffers),
      Native<MakePipe>(kUtility, "makePipe", "(Z)J"),
      Native<ConfigureBlocking>(kUtility, "configureBlocking", "(Ljava/io/FileDescriptor;Z)V"),
      Native<GetNumber>(kUtility, "fdVal", "(Ljava/io/FileDescriptor;)I"),
      Native<SetNumber>(kUtility, "setfdVal", "(Ljava/io/FileDescriptor;I)V"),
      Native<MaxOpen>(kUtility, "fdLimit", "()I"),
      Native<Always<IOV_MAX>>(kUtility, "iovMax", "()I"),
      Native<Always<int64_t{INT32_MAX}>>(kUtility, "writevMax", "()J",
                                         jdk::kIn25AndSomeUpdatesOf17),
      NoOp(kThread, "init", "()V"),
      NoOp(kThread, "supportPendingSignals0", "()Z", jdk::kIn25AndSomeUpdatesOf17),
      GW_WRAPPED_IN_25(CurrentThread, kThread, "current", "()J"),
      GW_WRAPPED_IN_25(InterruptThread, kThread, "signal", "(J)V"),
  };
  return kEntries;
}

}  // namespace gangway
