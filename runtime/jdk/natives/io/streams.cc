// The natives of FileInputStream, FileOutputStream, RandomAccessFile and FileDescriptor. The
// sandbox makes the system calls, during which the thread counts as stopped.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "base/memory/off_heap_allocator.h"
#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/natives/io/descriptors.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/dispatchers.h"
#include "runtime/jdk/natives/renamed.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/memory_limit.h"

namespace gangway {
namespace {

// The collector may move an array during a system call, so bytes are copied through this buffer. A
// small one lies on the stack.
class TransferBuffer {
 public:
  static constexpr int32_t kSmall = 8 << 10;
  static constexpr int32_t kLarge = 64 << 10;

  explicit TransferBuffer(int32_t wanted)
      : size_(std::min(wanted, kLarge)), large_(size_ > kSmall ? new char[size_] : nullptr) {}

  std::span<char> First(int32_t wanted) {
    return {large_ ? large_.get() : small_, static_cast<size_t>(std::min(wanted, size_))};
  }

 private:
  int32_t size_;
  std::unique_ptr<char[]> large_;
  char small_[kSmall];
};

// As OrIOException, but with the library's own message for a stream that has been closed.
int64_t OrStreamError(JavaThread& thread, Handle descriptor, int64_t result) {
  if (result < 0 && !thread.has_exception() && NumberOf(thread, *descriptor) < 0) {
    Throw(thread, jdk::kIOException, "Stream Closed");
  }
  return OrIOException(thread, result);
}

std::shared_ptr<OpenFile> FileOfStream(JavaThread& thread, Handle descriptor) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(NumberOf(thread, *descriptor));
  if (file == nullptr) OrStreamError(thread, descriptor, -EBADF);
  return file;
}

void Open(JavaThread& thread, Handle descriptor, Handle name, int flags) {
  std::string path = ToUtf8(thread, *name);
  std::shared_ptr<SharedFile> jar = flags == O_RDONLY ? KeptJarFor(thread, path) : nullptr;
  int64_t number = jar ? FilesOf(thread).Add(std::move(jar)) : OpenPath(thread, path, flags);
  if (number >= 0 && FilesOf(thread).Find(number)->is_directory) {
    FilesOf(thread).Close(number);
    number = -EISDIR;
  }
  if (number >= 0) {
    SetField(thread, *descriptor, jdk::kFileDescriptorNumber, static_cast<int32_t>(number));
    SetField(thread, *descriptor, jdk::kFileDescriptorAppend, (flags & O_APPEND) != 0);
  } else if (!thread.has_exception()) {
    Throw(thread, jdk::kFileNotFoundException, Cat(path, " (", DescribeError(number), ")"));
  }
}

void OpenInput(JavaThread& thread, Handle descriptor, Handle name) {
  Open(thread, descriptor, name, O_RDONLY);
}

void OpenOutput(JavaThread& thread, Handle descriptor, Handle name, bool append) {
  Open(thread, descriptor, name, O_WRONLY | O_CREAT | (append ? O_APPEND : O_TRUNC));
}

void OpenRandomAccess(JavaThread& thread, Handle descriptor, Handle name, int32_t mode) {
  enum { kReadWrite = 2, kSync = 4, kDataSync = 8 };
  Open(thread, descriptor, name,
       (mode & kReadWrite ? O_RDWR | O_CREAT : O_RDONLY) | (mode & kSync ? O_SYNC : 0) |
           (mode & kDataSync ? O_DSYNC : 0));
}

bool CheckRange(JavaThread& thread, Handle array, int32_t offset, int32_t length) {
  if (!array) return Throw(thread, kNullPointerException);
  if (offset < 0 || length < 0 || length > array->length() - offset) {
    return Throw(thread, kIndexOutOfBoundsException);
  }
  return true;
}

int32_t ReadByte(JavaThread& thread, Handle descriptor) {
  std::shared_ptr<OpenFile> file = FileOfStream(thread, descriptor);
  char byte = 0;
  if (!file || OrStreamError(thread, descriptor, ReadFile(thread, *file, {&byte, 1})) <= 0)
    return -1;
  return static_cast<uint8_t>(byte);
}

int32_t ReadBytes(JavaThread& thread, Handle descriptor, Handle array, int32_t offset,
                  int32_t length) {
  if (!CheckRange(thread, array, offset, length) || length == 0) return 0;
  std::shared_ptr<OpenFile> file = FileOfStream(thread, descriptor);
  if (file == nullptr) return 0;
  TransferBuffer buffer(length);
  int32_t total = 0;
  // Programs count on one call filling the array from a regular file.
  for (bool more = true; more;) {
    std::span<char> part = buffer.First(length - total);
    int64_t count = OrStreamError(thread, descriptor, ReadFile(thread, *file, part));
    if (count <= 0) break;
    std::memcpy(array->elements<char>() + offset + total, part.data(), count);
    total += static_cast<int32_t>(count);
    more = total < length && !file->may_block && static_cast<size_t>(count) == part.size();
  }
  return total == 0 ? -1 : total;
}

void WriteByte(JavaThread& thread, Handle descriptor, int32_t value) {
  auto byte = static_cast<char>(value);
  if (std::shared_ptr<OpenFile> file = FileOfStream(thread, descriptor)) {
    OrStreamError(thread, descriptor, WriteFully(thread, *file, {&byte, 1}));
  }
}

// Appends more than a TransferBuffer holds in one system call, so that no other writer can come
// between its parts. Gives how much was written.
int64_t AppendWhole(JavaThread& thread, OpenFile& file, Handle array, int32_t offset,
                    int32_t length) {
  OffHeapAllocator& memory = thread.vm().off_heap();
  void* copy = HasMemory(thread, length) ? memory.Allocate(length) : nullptr;
  const iovec source = {array->elements<char>() + offset, static_cast<size_t>(length)};
  if (copy == nullptr) {
    // With no room for a copy, the array must stay where it is, so collections wait for the write.
    const NoSafepointScope no_safepoint(thread);
    const int64_t written = WriteOnce(file.fd, {&source, 1}, kCurrentPosition);
    return written < 0 ? -errno : written;
  }
  std::memcpy(copy, source.iov_base, length);
  const int64_t written = WriteFile(thread, file, {static_cast<const char*>(copy), source.iov_len});
  memory.Free(copy);
  return written;
}

void WriteBytes(JavaThread& thread, Handle descriptor, Handle array, int32_t offset,
                int32_t length) {
  if (!CheckRange(thread, array, offset, length) || length == 0) return;
  std::shared_ptr<OpenFile> file = FileOfStream(thread, descriptor);
  if (file == nullptr) return;
  int32_t done = 0;
  if (length > TransferBuffer::kLarge && IsAppending(*file)) {
    done = OrStreamError(thread, descriptor, AppendWhole(thread, *file, array, offset, length));
    if (done < 0) return;
  }
  TransferBuffer buffer(length - done);
  while (done < length) {
    std::span<char> part = buffer.First(length - done);
    std::memcpy(part.data(), array->elements<char>() + offset + done, part.size());
    if (OrStreamError(thread, descriptor, WriteFully(thread, *file, part)) < 0) return;
    done += static_cast<int32_t>(part.size());
  }
}

int64_t Seek(JavaThread& thread, Handle descriptor, int64_t offset, int whence) {
  return OrStreamError(thread, descriptor,
                       SeekFile(thread, NumberOf(thread, *descriptor), offset, whence));
}

int64_t Position(JavaThread& thread, Handle descriptor) {
  return Seek(thread, descriptor, 0, SEEK_CUR);
}

// FileInputStream asks for its position only to size a buffer, so a pipe is at 0 rather than in
// error.
int64_t InputPosition(JavaThread& thread, Handle descriptor) {
  int64_t position = SeekFile(thread, NumberOf(thread, *descriptor), 0, SEEK_CUR);
  return position == -ESPIPE ? 0 : OrStreamError(thread, descriptor, position);
}

void SetPosition(JavaThread& thread, Handle descriptor, int64_t position) {
  Seek(thread, descriptor, position, SEEK_SET);
}

int64_t Skip(JavaThread& thread, Handle descriptor, int64_t count) {
  Seek(thread, descriptor, count, SEEK_CUR);
  return count;
}

int64_t Length(JavaThread& thread, Handle descriptor) {
  return OrStreamError(thread, descriptor, SizeOfFile(thread, NumberOf(thread, *descriptor)));
}

void SetLength(JavaThread& thread, Handle descriptor, int64_t length) {
  if (OrStreamError(thread, descriptor,
                    TruncateFile(thread, NumberOf(thread, *descriptor), length)) == 0 &&
      Position(thread, descriptor) > length) {
    SetPosition(thread, descriptor, length);
  }
}

int32_t Available(JavaThread& thread, Handle descriptor) {
  std::shared_ptr<OpenFile> file = FileOfStream(thread, descriptor);
  if (file == nullptr || file->fd < 0) return 0;
  if (file->may_block) {
    int count = 0;
    return ioctl(file->fd, FIONREAD, &count) == 0 ? count : 0;
  }
  int64_t length = Length(thread, descriptor);
  return length < 0 ? 0 : std::clamp<int64_t>(length - Position(thread, descriptor), 0, INT32_MAX);
}

// The bits of the mode that give the file's type. 0 for a closed stream, and for one that has no
// file behind it.
mode_t TypeOf(JavaThread& thread, Handle descriptor) {
  struct stat status;
  const int64_t result = WithDescriptor(thread, NumberOf(thread, *descriptor),
                                        [&](int fd) { return fstat(fd, &status); });
  return result < 0 ? 0 : status.st_mode & S_IFMT;
}

// The library asks these two before it seeks in a stream.
bool IsRegular(JavaThread& thread, Handle descriptor) {
  return S_ISREG(TypeOf(thread, descriptor));
}
bool IsSpecial(JavaThread& thread, Handle descriptor) {
  const mode_t type = TypeOf(thread, descriptor);
  return !S_ISREG(type) && !S_ISDIR(type);
}

void CloseNumber(JavaThread& thread, int32_t number) {
  FileTable& files = FilesOf(thread);
  BlockingRegion region(thread);
  files.Close(number);
}

void CloseDescriptor(JavaThread& thread, Handle descriptor) {
  int number = NumberOf(thread, *descriptor);
  SetField(thread, *descriptor, jdk::kFileDescriptorNumber, -1);
  CloseNumber(thread, number);
}

void Sync(JavaThread& thread, Handle descriptor) {
  if (WithDescriptor(thread, NumberOf(thread, *descriptor), [](int fd) { return fsync(fd); }) < 0) {
    Throw(thread, jdk::kSyncFailedException, "sync failed");
  }
}

// Makes a native of a stream class from a function that takes the stream's FileDescriptor in place
// of the stream. Each of the three classes keeps that in a field of its own.
template <auto kField, auto Function>
struct OfStream;
template <auto kField, typename Result, typename... Args,
          Result (*Function)(JavaThread&, Handle, Args...)>
struct OfStream<kField, Function> {
  static Result Call(JavaThread& thread, Handle stream, Args... args) {
    Local descriptor(thread, GetField(thread, *stream, kField));
    return Function(thread, descriptor, args...);
  }
};
template <auto Function>
constexpr auto kOfInput = OfStream<jdk::kFileInputStreamDescriptor, Function>::Call;
template <auto Function>
constexpr auto kOfOutput = OfStream<jdk::kFileOutputStreamDescriptor, Function>::Call;
template <auto Function>
constexpr auto kOfRandomAccess = OfStream<jdk::kRandomAccessFileDescriptor, Function>::Call;

}  // namespace

NativeTable StreamNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<kOfInput<OpenInput>>(jdk::kFileInputStream, "open0", "(Ljava/lang/String;)V"),
      Native<kOfInput<ReadByte>>(jdk::kFileInputStream, "read0", "()I"),
      Native<kOfInput<ReadBytes>>(jdk::kFileInputStream, "readBytes", "([BII)I"),
      Native<kOfInput<Length>>(jdk::kFileInputStream, "length0", "()J"),
      Native<kOfInput<InputPosition>>(jdk::kFileInputStream, "position0", "()J"),
      Native<kOfInput<Skip>>(jdk::kFileInputStream, "skip0", "(J)J"),
      Native<kOfInput<Available>>(jdk::kFileInputStream, "available0", "()I"),
      Native<kOfInput<IsRegular>>(jdk::kFileInputStream, "isRegularFile0",
                                  "(Ljava/io/FileDescriptor;)Z", jdk::kOnlyIn25),
      Native<kOfOutput<OpenOutput>>(jdk::kFileOutputStream, "open0", "(Ljava/lang/String;Z)V"),
      Native<kOfOutput<WriteByte>>(jdk::kFileOutputStream, "write", "(IZ)V"),
      Native<kOfOutput<WriteBytes>>(jdk::kFileOutputStream, "writeBytes", "([BIIZ)V"),
      Native<kOfRandomAccess<OpenRandomAccess>>(jdk::kRandomAccessFile, "open0",
                                                "(Ljava/lang/String;I)V"),
      Native<kOfRandomAccess<ReadByte>>(jdk::kRandomAccessFile, "read0", "()I"),
      GW_WRAPPED_IN_25(kOfRandomAccess<ReadBytes>, jdk::kRandomAccessFile, "readBytes", "([BII)I"),
      Native<kOfRandomAccess<WriteByte>>(jdk::kRandomAccessFile, "write0", "(I)V"),
      GW_WRAPPED_IN_25(kOfRandomAccess<WriteBytes>, jdk::kRandomAccessFile, "writeBytes",
                       "([BII)V"),
      Native<kOfRandomAccess<Position>>(jdk::kRandomAccessFile, "getFilePointer", "()J"),
      Native<kOfRandomAccess<SetPosition>>(jdk::kRandomAccessFile, "seek0", "(J)V"),
      GW_WRAPPED_IN_25(kOfRandomAccess<Length>, jdk::kRandomAccessFile, "length", "()J"),
      GW_WRAPPED_IN_25(kOfRandomAccess<SetLength>, jdk::kRandomAccessFile, "setLength", "(J)V"),
      GW_WRAPPED_IN_25(Sync, jdk::kFileDescriptor, "sync", "()V"),
      Native<Always<int64_t{-1}>>(jdk::kFileDescriptor, "getHandle", "(I)J"),
      NoOp(jdk::kFileDescriptor, "getAppend", "(I)Z"),
      Native<CloseDescriptor>(jdk::kFileDescriptor, "close0", "()V"),
      Native<CloseNumber>("java/io/FileCleanable", "cleanupClose0", "(IJ)V"),
      GW_FILE_DISPATCHER(CloseNumber, "closeIntFD", "(I)V"),
      Native<Available>(kUnixFileDispatcher, "available0", "(Ljava/io/FileDescriptor;)I",
                        jdk::kOnlyIn25),
      Native<IsSpecial>(kUnixFileDispatcher, "isOther0", "(Ljava/io/FileDescriptor;)Z",
                        jdk::kOnlyIn25),
      Native<CloseNumber>("sun/nio/fs/UnixNativeDispatcher", "close0", "(I)V"),
  };
  return kEntries;
}

}  // namespace gangway
