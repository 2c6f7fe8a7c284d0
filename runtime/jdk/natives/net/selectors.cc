// The natives behind selectors, asynchronous channels and the waits of virtual threads, all of
// which the library builds on epoll. The events name each file by the guest's number. They need no
// grant, since they can watch only what the guest has open.
#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/channels.h"

namespace gangway {
namespace {

int32_t AddNew(JavaThread& thread, int fd) {
  const int number = fd < 0 ? -1 : FilesOf(thread).AddPollable(fd, /*is_socket=*/false);
  return OrIOException(thread, number < 0 ? -errno : number);
}

int32_t NewEpoll(JavaThread& thread) { return AddNew(thread, epoll_create1(EPOLL_CLOEXEC)); }
int32_t NewEvent(JavaThread& thread) {
  return AddNew(thread, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
}

// Gives 0 or an errno.
int32_t Control(JavaThread& thread, int32_t epoll, int32_t operation, int32_t number,
                int32_t events) {
  const std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  if (file == nullptr) return EBADF;
  epoll_event wanted{.events = static_cast<uint32_t>(events), .data = {.fd = number}};
  return static_cast<int32_t>(-WithDescriptor(
      thread, epoll, [&](int fd) { return epoll_ctl(fd, operation, file->fd, &wanted); }));
}

int32_t Wait(JavaThread& thread, int32_t number, int64_t events, int32_t room, int32_t millis) {
  const std::shared_ptr<OpenFile> epoll = FilesOf(thread).Find(number);
  if (epoll == nullptr) return OrIOException(thread, -EBADF);
  const Deadline deadline = DeadlineAfterMillis(millis);
  while (true) {
    int64_t result = SystemCall(
        thread, [&] { return epoll_wait(epoll->fd, FromAddress<epoll_event>(events), room, 0); });
    if (result != 0 || millis == 0) return ToStatus(thread, result);
    result = AwaitEvents(thread, *epoll, POLLIN, deadline);
    if (result <= 0) return ToStatus(thread, result);
  }
}

int32_t SetEvent(JavaThread& thread, int32_t number) {
  return ToStatus(thread,
                  WithDescriptor(thread, number, [](int fd) { return eventfd_write(fd, 1); }));
}

int32_t WriteByte(JavaThread& thread, int32_t number, int8_t byte) {
  const std::shared_ptr<OpenFile> pipe = FilesOf(thread).Find(number);
  const char bytes[] = {static_cast<char>(byte)};
  return ToStatus(thread, pipe == nullptr ? -EBADF : WriteFile(thread, *pipe, bytes));
}

// Gives how many bytes it has read, which is 0 if a non-blocking file has none.
int64_t ReadAndDrop(JavaThread& thread, int32_t number, size_t most) {
  const std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number);
  std::array<char, 16> bytes;
  const int64_t count =
      file == nullptr
          ? -EBADF
          : ReadFile(thread, *file, std::span(bytes).first(std::min(most, bytes.size())));
  return count == -EAGAIN ? 0 : ToStatus(thread, count);
}

int32_t DrainOne(JavaThread& thread, int32_t number) { return ReadAndDrop(thread, number, 1); }

bool Drain(JavaThread& thread, int32_t number) {
  const int64_t first = ReadAndDrop(thread, number, SIZE_MAX);
  // An eventfd gives all that it has in one count of 8 bytes.
  for (int64_t count = first; count > int64_t{sizeof(eventfd_t)};)
    count = ReadAndDrop(thread, number, SIZE_MAX);
  return first > 0;
}

}  // namespace

NativeTable SelectorNatives() {
  constexpr std::string_view kEpoll = "sun/nio/ch/EPoll";
  constexpr std::string_view kUtility = "sun/nio/ch/IOUtil";
  static constexpr NativeEntry kEntries[] = {
      Native<NewEpoll>(kEpoll, "create", "()I"),
      Native<Control>(kEpoll, "ctl", "(IIII)I"),
      Native<Wait>(kEpoll, "wait", "(IJII)I"),
      Native<Always<int32_t{sizeof(epoll_event)}>>(kEpoll, "eventSize", "()I"),
      Native<Always<int32_t{offsetof(epoll_event, events)}>>(kEpoll, "eventsOffset", "()I"),
      Native<Always<int32_t{offsetof(epoll_event, data)}>>(kEpoll, "dataOffset", "()I"),
      Native<NewEvent>("sun/nio/ch/EventFD", "eventfd0", "()I"),
      Native<SetEvent>("sun/nio/ch/EventFD", "set0", "(I)I"),
      Native<WriteByte>(kUtility, "write1", "(IB)I"),
      Native<DrainOne>(kUtility, "drain1", "(I)I"),
      Native<Drain>(kUtility, "drain", "(I)Z"),
  };
  return kEntries;
}

}  // namespace gangway
