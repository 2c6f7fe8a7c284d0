// Makes system calls on a guest's open files. During a call the thread counts as stopped, so each
// function is a safepoint unless it says otherwise, and no buffer may lie in the heap. As with the
// kernel, a result is a count or a negated errno.
#ifndef GANGWAY_RUNTIME_SANDBOX_SYSTEM_CALLS_H_
#define GANGWAY_RUNTIME_SANDBOX_SYSTEM_CALLS_H_

#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/sandbox/file_table.h"

namespace gangway {

inline constexpr int64_t kCurrentPosition = -1;

inline FileTable& FilesOf(JavaThread& thread) { return thread.vm().Part<FileTable>(); }

// A guest holds an address outside the heap as a long.
template <typename T = char>
T* FromAddress(int64_t address) {
  return reinterpret_cast<T*>(address);
}

// Runs `call`, which reports failure as the C library does, and repeats it if a signal interrupts
// it.
int64_t SystemCall(JavaThread& thread, absl::FunctionRef<int64_t()> call);
// As SystemCall, and passes the host's descriptor for the guest's `number`.
int64_t WithDescriptor(JavaThread& thread, int number, absl::FunctionRef<int64_t(int fd)> call);
// As WithDescriptor, for a call that changes a file's metadata. The system allows that through a
// read-only descriptor, so this checks that the file may be written.
int64_t ChangeMetadata(JavaThread& thread, int number, absl::FunctionRef<int64_t(int fd)> call);

// Runs `transfer` on a pipe, a socket or a device without ever blocking in the kernel, where no
// time limit could reach the thread. Unless the guest has made the file non-blocking, it waits for
// `event` and tries again for as long as the call fails with EAGAIN.
int64_t TransferWhenReady(JavaThread& thread, OpenFile& file, int16_t event,
                          absl::FunctionRef<int64_t()> transfer);

// Gives those of poll's events that have come, which is 0 at the deadline. That may have passed.
int64_t AwaitEvents(JavaThread& thread, OpenFile& file, int16_t events, Deadline deadline);
// The deadline of a wait that the library gives in milliseconds, where a negative number is none.
inline Deadline DeadlineAfterMillis(int64_t millis) {
  return millis < 0
             ? kNoDeadline
             : DeadlineAfter(std::chrono::milliseconds(std::min<int64_t>(millis, INT32_MAX)));
}

// These may transfer less than asked. They wait for a pipe or a terminal as FileTable::Await does.
int64_t ReadFile(JavaThread& thread, OpenFile& file, std::span<char> buffer,
                 int64_t position = kCurrentPosition);
// A write is one system call, and to a file in append mode it takes all its bytes, so that other
// writers cannot come between them.
int64_t WriteBuffers(JavaThread& thread, OpenFile& file, std::span<const iovec> buffers,
                     int64_t position);
int64_t WriteFile(JavaThread& thread, OpenFile& file, std::span<const char> bytes,
                  int64_t position = kCurrentPosition);
// Gives 0 once all is written.
int64_t WriteFully(JavaThread& thread, OpenFile& file, std::span<const char> bytes);

bool IsAppending(const OpenFile& file);
// The bare system call behind WriteBuffers, which reports as the C library does. It reaches no
// safepoint.
int64_t WriteOnce(int fd, std::span<const iovec> buffers, int64_t position);

int64_t TruncateFile(JavaThread& thread, int number, int64_t size);
// `whence` is SEEK_SET or SEEK_CUR.
int64_t SeekFile(JavaThread& thread, int number, int64_t offset, int whence);
int64_t SizeOfFile(JavaThread& thread, int number);
// Gives the numbers of the end to read and the end to write. Reaches no safepoint.
int64_t AddPipe(JavaThread& thread, std::span<int, 2> numbers);

// The text is English, whatever the host's locale.
std::string_view DescribeError(int64_t negated_errno);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_SYSTEM_CALLS_H_
