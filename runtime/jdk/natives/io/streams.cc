// FileInputStream, FileOutputStream, RandomAccessFile and their descriptors.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "base/memory/off_heap_allocator.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/natives/io/descriptors.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/memory_limit.h"

namespace gangway {
namespace {

// Arrays may move during a system call, so bytes pass through one of these.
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

int64_t OrStreamError(JavaThread& thread, Handle stream, int64_t result) {
  if (result < 0 && !thread.has_exception() && NumberHeldBy(thread, stream) < 0) {
    Throw(thread, kIOException, "Stream Closed");
  }
  return OrIOException(thread, result);
}

std::shared_ptr<OpenFile> FileOfStream(JavaThread& thread, Handle stream) {
  std::shared_ptr<OpenFile> file = FilesOf(thread).Find(NumberHeldBy(thread, stream));
  if (file == nullptr) OrStreamError(thread, stream, -EBADF);
  return file;
}

void Open(JavaThread& thread, Handle stream, Handle name, int flags) {
  std::string path = ToUtf8(thread, *name);
  std::shared_ptr<SharedJar> jar = flags == O_RDONLY ? KeptJarFor(thread, path) : nullptr;
  int64_t number = jar ? FilesOf(thread).Add(std::move(jar)) : OpenPath(thread, path, flags);
  if (number >= 0 && FilesOf(thread).Find(number)->is_directory) {
    FilesOf(thread).Close(number);
    number = -EISDIR;
  }
  if (number >= 0) {
    Object* descriptor = GetField<Object*>(thread, *stream, "fd");
    SetField<int32_t>(thread, descriptor, OffsetOf(thread, jdk::kFileDescriptorNumber), number);
    SetField<bool>(thread, descriptor, "append", (flags & O_APPEND) != 0);
  } else if (!thread.has_exception()) {
    Throw(thread, "java/io/FileNotFoundException", Cat(path, " (", DescribeError(number), ")"));
  }
}

void OpenInput(JavaThread& thread, Handle self, Handle name) { Open(thread, self, name, O_RDONLY); }

void OpenOutput(JavaThread& thread, Handle self, Handle name, bool append) {
  Open(thread, self, name, O_WRONLY | O_CREAT | (append ? O_APPEND : O_TRUNC));
}

void OpenRandomAccess(JavaThread& thread, Handle self, Handle name, int32_t mode) {
  enum { kReadWrite = 2, kSync = 4, kDataSync = 8 };
  Open(thread, self, name,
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

int32_t ReadByte(JavaThread& thread, Handle self) {
  std::shared_ptr<OpenFile> file = FileOfStream(thread, self);
  char byte = 0;
  if (!file || OrStreamError(thread, self, ReadFile(thread, *file, {&byte, 1})) <= 0) return -1;
  return static_cast<uint8_t>(byte);
}

int32_t ReadBytes(JavaThread& thread, Handle self, Handle array, int32_t offset, int32_t length) {
  if (!CheckRange(thread, array, offset, length) || length == 0) return 0;
  std::shared_ptr<OpenFile> file = FileOfStream(thread, self);
  if (file == nullptr) return 0;
  TransferBuffer buffer(length);
  int32_t total = 0;
  // Programs count on one call filling the array from a regular file.
  for (bool more = true; more;) {
    std::span<char> part = buffer.First(length - total);
    int64_t count = OrStreamError(thread, self, ReadFile(thread, *file, part));
    if (count <= 0) break;
    std::memcpy(array->elements<char>() + offset + total, part.data(), count);
    total += static_cast<int32_t>(count);
    more = total < length && !file->may_block && static_cast<size_t>(count) == part.size();
  }
  return total == 0 ? -1 : total;
}

void WriteByte(JavaThread& thread, Handle self, int32_t value) {
  auto byte = static_cast<char>(value);
  if (std::shared_ptr<OpenFile> file = FileOfStream(thread, self)) {
    OrStreamError(thread, self, WriteFully(thread, *file, {&byte, 1}));
  }
}

// Appends more than a TransferBuffer holds, in one system call. Gives how much was written.
int64_t AppendWhole(JavaThread& thread, OpenFile& file, Handle array, int32_t offset,
                    int32_t length) {
  OffHeapAllocator& memory = thread.vm().off_heap();
  void* copy = HasMemory(thread, length) ? memory.Allocate(length) : nullptr;
  const iovec source = {array->elements<char>() + offset, static_cast<size_t>(length)};
  if (copy == nullptr) {
    // With no room for a copy, the array must stay where it is, so collections wait for the write.
    const int64_t written = WriteOnce(file.fd, {&source, 1}, kCurrentPosition);
    return written < 0 ? -errno : written;
  }
  std::memcpy(copy, source.iov_base, length);
  const int64_t written = WriteFile(thread, file, {static_cast<const char*>(copy), source.iov_len});
  memory.Free(copy);
  return written;
}

void WriteBytes(JavaThread& thread, Handle self, Handle array, int32_t offset, int32_t length) {
  if (!CheckRange(thread, array, offset, length) || length == 0) return;
  std::shared_ptr<OpenFile> file = FileOfStream(thread, self);
  if (file == nullptr) return;
  int32_t done = 0;
  if (length > TransferBuffer::kLarge && IsAppending(*file)) {
    done = OrStreamError(thread, self, AppendWhole(thread, *file, array, offset, length));
    if (done < 0) return;
  }
  TransferBuffer buffer(length - done);
  while (done < length) {
    std::span<char> part = buffer.First(length - done);
    std::memcpy(part.data(), array->elements<char>() + offset + done, part.size());
    if (OrStreamError(thread, self, WriteFully(thread, *file, part)) < 0) return;
    done += static_cast<int32_t>(part.size());
  }
}

int64_t Seek(JavaThread& thread, Handle stream, int64_t offset, int whence) {
  return OrStreamError(thread, stream,
                       SeekFile(thread, NumberHeldBy(thread, stream), offset, whence));
}

int64_t Position(JavaThread& thread, Handle self) { return Seek(thread, self, 0, SEEK_CUR); }

// FileInputStream asks only to size a buffer, so a pipe is at 0 rather than an error.
int64_t InputPosition(JavaThread& thread, Handle self) {
  int64_t position = SeekFile(thread, NumberHeldBy(thread, self), 0, SEEK_CUR);
  return position == -ESPIPE ? 0 : OrStreamError(thread, self, position);
}

void SetPosition(JavaThread& thread, Handle self, int64_t position) {
  Seek(thread, self, position, SEEK_SET);
}

int64_t Skip(JavaThread& thread, Handle self, int64_t count) {
  Seek(thread, self, count, SEEK_CUR);
  return count;
}

int64_t Length(JavaThread& thread, Handle self) {
  return OrStreamError(thread, self, SizeOfFile(thread, NumberHeldBy(thread, self)));
}

void SetLength(JavaThread& thread, Handle self, int64_t length) {
  if (OrStreamError(thread, self, TruncateFile(thread, NumberHeldBy(thread, self), length)) == 0 &&
      Position(thread, self) > length) {
    SetPosition(thread, self, length);
  }
}

int32_t Available(JavaThread& thread, Handle self) {
  std::shared_ptr<OpenFile> file = FileOfStream(thread, self);
  if (file == nullptr || file->fd < 0) return 0;
  if (file->may_block) {
    int count = 0;
    return ioctl(file->fd, FIONREAD, &count) == 0 ? count : 0;
  }
  int64_t length = Length(thread, self);
  return length < 0 ? 0 : std::clamp<int64_t>(length - Position(thread, self), 0, INT32_MAX);
}

void CloseNumber(JavaThread& thread, int32_t number) {
  FileTable& files = FilesOf(thread);
  BlockingRegion region(thread);
  files.Close(number);
}

void CloseDescriptor(JavaThread& thread, Handle self) {
  int number = NumberOf(thread, *self);
  SetField<int32_t>(thread, *self, OffsetOf(thread, jdk::kFileDescriptorNumber), -1);
  CloseNumber(thread, number);
}

void Sync(JavaThread& thread, Handle self) {
  if (WithDescriptor(thread, NumberOf(thread, *self), [](int fd) { return fsync(fd); }) < 0) {
    Throw(thread, "java/io/SyncFailedException", "sync failed");
  }
}

int64_t NoHandle(JavaThread& thread) { return -1; }

}  // namespace

NativeTable StreamNatives() {
  constexpr std::string_view kInput = "java/io/FileInputStream";
  constexpr std::string_view kOutput = "java/io/FileOutputStream";
  constexpr std::string_view kRandom = "java/io/RandomAccessFile";
  constexpr std::string_view kDescriptor = "java/io/FileDescriptor";
  static constexpr NativeEntry kEntries[] = {
      Native<OpenInput>(kInput, "open0", "(Ljava/lang/String;)V"),
      Native<ReadByte>(kInput, "read0", "()I"),
      Native<ReadBytes>(kInput, "readBytes", "([BII)I"),
      Native<Length>(kInput, "length0", "()J"),
      Native<InputPosition>(kInput, "position0", "()J"),
      Native<Skip>(kInput, "skip0", "(J)J"),
      Native<Available>(kInput, "available0", "()I"),
      Native<OpenOutput>(kOutput, "open0", "(Ljava/lang/String;Z)V"),
      Native<WriteByte>(kOutput, "write", "(IZ)V"),
      Native<WriteBytes>(kOutput, "writeBytes", "([BIIZ)V"),
      Native<OpenRandomAccess>(kRandom, "open0", "(Ljava/lang/String;I)V"),
      Native<ReadByte>(kRandom, "read0", "()I"),
      Native<ReadBytes>(kRandom, "readBytes", "([BII)I"),
      Native<WriteByte>(kRandom, "write0", "(I)V"),
      Native<WriteBytes>(kRandom, "writeBytes", "([BII)V"),
      Native<Position>(kRandom, "getFilePointer", "()J"),
      Native<SetPosition>(kRandom, "seek0", "(J)V"),
      Native<Length>(kRandom, "length", "()J"),
      Native<SetLength>(kRandom, "setLength", "(J)V"),
      Native<Sync>(kDescriptor, "sync", "()V"),
      Native<NoHandle>(kDescriptor, "getHandle", "(I)J"),
      NoOp(kDescriptor, "getAppend", "(I)Z"),
      Native<CloseDescriptor>(kDescriptor, "close0", "()V"),
      Native<CloseNumber>("java/io/FileCleanable", "cleanupClose0", "(IJ)V"),
      Native<CloseNumber>("sun/nio/ch/FileDispatcherImpl", "closeIntFD", "(I)V"),
      Native<CloseNumber>("sun/nio/fs/UnixNativeDispatcher", "close0", "(I)V"),
  };
  return kEntries;
}

}  // namespace gangway
