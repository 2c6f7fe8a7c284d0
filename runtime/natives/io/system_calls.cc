#include "runtime/natives/io/system_calls.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "runtime/natives/io/guest_path.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

// Bounds the time between two chances to stop a thread.
constexpr size_t kMaxTransfer = size_t{16} << 20;

// A write to a closed pipe raises SIGPIPE on this thread: hold it back, and then discard it.
ssize_t WriteWithoutSignal(int fd, std::span<const char> bytes) {
  sigset_t broken_pipe;
  sigset_t before;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
  ssize_t written = write(fd, bytes.data(), bytes.size());
  int error = errno;
  if (written != static_cast<ssize_t>(bytes.size())) {
    timespec no_wait{};
    sigtimedwait(&broken_pipe, nullptr, &no_wait);
  }
  if (sigismember(&before, SIGPIPE) == 0) pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  return written;
}

// The process's own streams cannot be made non-blocking, and a FIFO with no writer yet would
// read as ended, so for those readiness is asked for first.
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

}  // namespace

int64_t SystemCall(JavaThread& thread, absl::FunctionRef<int64_t()> call) {
  BlockingRegion region(thread);
  while (true) {
    int64_t result = call();
    if (result >= 0) return result;
    if (errno != EINTR) return -errno;
  }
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
  auto transfer = [&] {
    return position == kCurrentPosition ? read(file.fd, buffer.data(), size)
                                        : pread(file.fd, buffer.data(), size, position);
  };
  return file.may_block ? TransferWhenReady(thread, file, POLLIN, transfer)
                        : SystemCall(thread, transfer);
}

int64_t WriteFile(JavaThread& thread, OpenFile& file, std::span<const char> bytes,
                  int64_t position) {
  if (file.closed || !thread.Poll()) return -EINTR;
  bytes = bytes.first(std::min(bytes.size(), kMaxTransfer));
  if (position != kCurrentPosition) {
    return SystemCall(thread,
                      [&] { return pwrite(file.fd, bytes.data(), bytes.size(), position); });
  }
  if (file.sink) {
    BlockingRegion region(thread);
    file.sink({bytes.data(), bytes.size()});
    return static_cast<int64_t>(bytes.size());
  }
  if (!file.may_block) {
    return SystemCall(thread, [&] { return write(file.fd, bytes.data(), bytes.size()); });
  }
  // A pipe that polls as writable takes this much without blocking.
  if (file.borrowed) bytes = bytes.first(std::min<size_t>(bytes.size(), PIPE_BUF));
  return TransferWhenReady(thread, file, POLLOUT,
                           [&] { return WriteWithoutSignal(file.fd, bytes); });
}

int64_t WriteFully(JavaThread& thread, OpenFile& file, std::span<const char> bytes) {
  while (!bytes.empty()) {
    int64_t written = WriteFile(thread, file, bytes);
    if (written < 0) return written;
    bytes = bytes.subspan(written);
  }
  return 0;
}

int64_t SeekFile(JavaThread& thread, int number, int64_t offset, int whence) {
  return WithDescriptor(thread, number, [&](int fd) {
    if (fd >= 0) return lseek(fd, offset, whence);
    errno = ESPIPE;
    return off_t{-1};
  });
}

int64_t SizeOfFile(JavaThread& thread, int number) {
  return WithDescriptor(thread, number, [](int fd) -> int64_t {
    struct stat status{};
    return fd < 0 || fstat(fd, &status) == 0 ? status.st_size : -1;
  });
}

int64_t AddPipe(JavaThread& thread, std::span<int, 2> numbers) {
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

int64_t OrIOException(JavaThread& thread, int64_t result) {
  if (result < 0 && !thread.has_exception()) Throw(thread, kIOException, DescribeError(result));
  return result;
}

Object* NewBytes(JavaThread& thread, std::string_view bytes) {
  return NewByteArray(thread, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
}

}  // namespace gangway
