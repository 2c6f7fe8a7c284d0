#include "runtime/sandbox/system_calls.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

#include "base/os/write_signals.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/shared_file.h"

namespace gangway {
namespace {

// Bounds the time between two chances to stop a thread.
constexpr size_t kMaxTransfer = size_t{16} << 20;

size_t TotalSize(std::span<const iovec> buffers) {
  size_t total = 0;
  for (const iovec& buffer : buffers) total += buffer.iov_len;
  return total;
}

// The most that one system call may write, of `wanted` bytes.
size_t WriteLimit(const OpenFile& file, size_t wanted) {
  // A pipe that polls as writable takes this much without blocking.
  if (file.may_block && file.borrowed) return PIPE_BUF;
  return wanted > kMaxTransfer && IsAppending(file) ? wanted : kMaxTransfer;
}

// Unlike a write, this needs no guard against SIGPIPE.
int64_t SendOnce(int fd, std::span<const iovec> buffers) {
  const msghdr message{.msg_iov = const_cast<iovec*>(buffers.data()), .msg_iovlen = buffers.size()};
  return sendmsg(fd, &message, MSG_NOSIGNAL);
}

}  // namespace

int64_t SystemCall(JavaThread& thread, absl::FunctionRef<int64_t()> call) {
  BlockingRegion region(thread);
  while (true) {
    int64_t result = call();
    if (result >= 0) return result;
    if (errno != EINTR) return -errno;
  }
}

// It polls before the transfer if that might otherwise go wrong: the process's own streams cannot
// be made non-blocking, and a FIFO that has had no writer yet would read as ended.
int64_t TransferWhenReady(JavaThread& thread, OpenFile& file, int16_t event,
                          absl::FunctionRef<int64_t()> transfer) {
  while (true) {
    pollfd wanted{.fd = file.fd, .events = event};
    int64_t result = SystemCall(thread, [&]() -> int64_t {
      if (file.has_been_ready) return transfer();
      int ready = poll(&wanted, 1, 0);
      if (ready > 0 && !file.borrowed) file.has_been_ready = true;
      if (ready == 0) errno = EAGAIN;
      return ready > 0 ? transfer() : -1;
    });
    if (result != -EAGAIN || file.nonblocking) return result;
    if (int failure = FilesOf(thread).Await(thread, file, {&wanted, 1})) return failure;
  }
}

int64_t AwaitEvents(JavaThread& thread, OpenFile& file, int16_t events, Deadline deadline) {
  pollfd wanted{.fd = file.fd, .events = events};
  const int64_t failure = deadline <= std::chrono::steady_clock::now()
                              ? SystemCall(thread, [&] { return poll(&wanted, 1, 0); })
                              : FilesOf(thread).Await(thread, file, {&wanted, 1}, deadline);
  return failure < 0 ? failure : wanted.revents;
}

int64_t WithDescriptor(JavaThread& thread, int number, absl::FunctionRef<int64_t(int fd)> call) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  if (file == nullptr) return -EBADF;
  return SystemCall(thread, [&] { return call(file->fd); });
}

int64_t ChangeMetadata(JavaThread& thread, int number, absl::FunctionRef<int64_t(int fd)> call) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  if (file == nullptr) return -EBADF;
  if (!thread.vm().Part<Permissions>().Allows(file->path, FileAccess::kWrite)) {
    return Deny(thread, file->path, FileAccess::kWrite);
  }
  return SystemCall(thread, [&] { return call(file->fd); });
}

int64_t ReadFile(JavaThread& thread, OpenFile& file, std::span<char> buffer, int64_t position) {
  if (file.closed || !thread.Poll()) return -EINTR;
  if (file.fd < 0) return file.sink ? -EBADF : 0;
  size_t size = std::min(buffer.size(), kMaxTransfer);
  if (file.jar != nullptr) {
    const int64_t count =
        SystemCall(thread, [&] { return file.jar->Read(buffer.first(size), file.jar_position); });
    if (count > 0) file.jar_position += count;
    return count;
  }
  auto transfer = [&] {
    return position == kCurrentPosition ? read(file.fd, buffer.data(), size)
                                        : pread(file.fd, buffer.data(), size, position);
  };
  return file.may_block ? TransferWhenReady(thread, file, POLLIN, transfer)
                        : SystemCall(thread, transfer);
}

bool IsAppending(const OpenFile& file) {
  const int flags = file.may_block ? -1 : fcntl(file.fd, F_GETFL);
  return flags >= 0 && (flags & O_APPEND) != 0;
}

int64_t WriteOnce(int fd, std::span<const iovec> buffers, int64_t position) {
  const auto count = static_cast<int>(buffers.size());
  WriteSignalGuard guard;
  ssize_t written;
  if (position != kCurrentPosition) {
    written = pwritev(fd, buffers.data(), count, position);
  } else if (count == 1) {
    written = write(fd, buffers.front().iov_base, buffers.front().iov_len);  // The quicker call.
  } else {
    written = writev(fd, buffers.data(), count);
  }
  if (std::cmp_equal(written, TotalSize(buffers))) guard.NoteSuccess();
  return written;
}

int64_t WriteBuffers(JavaThread& thread, OpenFile& file, std::span<const iovec> buffers,
                     int64_t position) {
  if (file.closed || !thread.Poll()) return -EINTR;
  // As many whole buffers as the limit allows, or else a part of the first.
  size_t size = TotalSize(buffers);
  const size_t limit = WriteLimit(file, size);
  for (; size > limit && buffers.size() > 1; buffers = buffers.first(buffers.size() - 1))
    size -= buffers.back().iov_len;
  const iovec part = {buffers.front().iov_base, std::min(buffers.front().iov_len, limit)};
  if (size > limit) buffers = {&part, 1};

  if (file.sink && position == kCurrentPosition) {
    BlockingRegion region(thread);
    file.sink({static_cast<const char*>(part.iov_base), part.iov_len});
    return static_cast<int64_t>(part.iov_len);
  }
  auto transfer = [&] {
    return file.is_socket ? SendOnce(file.fd, buffers) : WriteOnce(file.fd, buffers, position);
  };
  return file.may_block && position == kCurrentPosition
             ? TransferWhenReady(thread, file, POLLOUT, transfer)
             : SystemCall(thread, transfer);
}

int64_t WriteFile(JavaThread& thread, OpenFile& file, std::span<const char> bytes,
                  int64_t position) {
  const iovec buffer = {const_cast<char*>(bytes.data()), bytes.size()};
  return WriteBuffers(thread, file, {&buffer, 1}, position);
}

int64_t WriteFully(JavaThread& thread, OpenFile& file, std::span<const char> bytes) {
  while (!bytes.empty()) {
    int64_t written = WriteFile(thread, file, bytes);
    if (written < 0) return written;
    bytes = bytes.subspan(written);
  }
  return 0;
}

int64_t TruncateFile(JavaThread& thread, int number, int64_t size) {
  const bool is_trusted = thread.vm().Part<Permissions>().Has(Permission::kTrusted);
  return WithDescriptor(thread, number, [&](int fd) {
    const WriteSignalGuard guard;
    return is_trusted ? ftruncate(fd, size) : TruncateUnlessMapped(fd, size);
  });
}

int64_t SeekFile(JavaThread& thread, int number, int64_t offset, int whence) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  if (file == nullptr) return -EBADF;
  if (file->jar != nullptr)
    return file->jar_position = offset + (whence == SEEK_CUR ? file->jar_position.load() : 0);
  if (file->fd < 0) return -ESPIPE;
  return SystemCall(thread, [&] { return lseek(file->fd, offset, whence); });
}

int64_t SizeOfFile(JavaThread& thread, int number) {
  return WithDescriptor(thread, number, [](int fd) -> int64_t {
    struct stat status{};
    return fd < 0 || fstat(fd, &status) == 0 ? status.st_size : -1;
  });
}

int64_t AddPipe(JavaThread& thread, std::span<int, 2> numbers) {
  const NoSafepointScope no_safepoint(thread);
  int fds[2];
  if (pipe2(fds, O_NONBLOCK | O_CLOEXEC) != 0) return -errno;
  FileTable& files = FilesOf(thread);
  for (int end : {0, 1}) numbers[end] = files.Add(fds[end], "");
  if (numbers[0] >= 0 && numbers[1] >= 0) return 0;
  for (int number : numbers) files.Close(number);
  return -EMFILE;
}

std::string_view DescribeError(int64_t negated_errno) {
  const char* text = strerrordesc_np(static_cast<int>(-negated_errno));
  return text == nullptr ? "Unknown error" : text;
}

}  // namespace gangway
