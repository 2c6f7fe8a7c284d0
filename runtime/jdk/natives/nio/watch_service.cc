// The natives behind WatchService. The library runs a thread of its own, the poller, which reads
// events from inotify.
#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/unix_errors.h"
#include "runtime/object/allocation.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

constexpr std::string_view kRegister =
    "(Ljava/nio/file/Path;[Ljava/nio/file/WatchEvent$Kind;[Ljava/nio/file/WatchEvent$Modifier;)"
    "Ljava/nio/file/WatchKey;";

int32_t EventSize(JavaThread& thread) { return sizeof(inotify_event); }

Object* EventOffsets(JavaThread& thread) {
  constexpr int32_t kOffsets[] = {offsetof(inotify_event, wd), offsetof(inotify_event, mask),
                                  offsetof(inotify_event, cookie), offsetof(inotify_event, len),
                                  offsetof(inotify_event, name)};
  Object* array = NewArray(thread, BasicType::kInt, std::size(kOffsets));
  if (array != nullptr) std::ranges::copy(kOffsets, array->elements<int32_t>());
  return array;
}

int32_t OpenWatcher(JavaThread& thread) {
  int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  int number = fd < 0 ? -1 : FilesOf(thread).Add(fd, "");
  return OrUnixException(thread, number < 0 ? -errno : number);
}

// Replaces LinuxWatchService.register, which hands the request to the poller. A SecurityException
// there would end the poller and leave the caller waiting for ever, so the sandbox is asked first,
// on this thread.
Object* RegisterFolder(JavaThread& thread, Handle self, Handle folder, Handle kinds,
                       Handle modifiers) {
  std::string path = ToUtf8(thread, Call(thread, jdk::kObjectToString, folder).reference);
  if (!thread.has_exception())
    WithPinnedFile(thread, {path.empty() ? "." : path}, [](int /*fd*/) { return 0; });
  if (thread.has_exception()) return nullptr;
  Local poller(thread, GetField(thread, *self, jdk::kLinuxWatchServicePoller));
  return Call(thread, jdk::kAbstractPollerRegister, poller, folder, kinds, modifiers).reference;
}

int32_t AddWatch(JavaThread& thread, int32_t number, int64_t path, int32_t mask) {
  std::shared_ptr<OpenFile> watcher = FilesOf(thread).Find(number);
  return OrUnixException(thread, WithPinnedFile(thread, {FromAddress(path)}, [&](int fd) {
                           return inotify_add_watch(watcher ? watcher->fd : -1,
                                                    Cat("/proc/self/fd/", fd).c_str(), mask);
                         }));
}

void RemoveWatch(JavaThread& thread, int32_t number, int32_t watch) {
  OrUnixException(
      thread, WithDescriptor(thread, number, [&](int fd) { return inotify_rm_watch(fd, watch); }));
}

void SetBlocking(JavaThread& thread, int32_t number, bool blocking) {
  if (std::shared_ptr<OpenFile> file = FilesOf(thread).Find(number)) file->nonblocking = !blocking;
}

// The library asks for a pair of sockets, but only writes to the second to wake the thread that
// reads the first, so a pipe will do.
void MakeWakeUpPair(JavaThread& thread, Handle numbers) {
  OrUnixException(thread, AddPipe(thread, std::span<int, 2>(numbers->elements<int>(), 2)));
}

// Waits until one of the two descriptors can be read, and gives how many can.
int32_t AwaitEither(JavaThread& thread, int32_t first, int32_t second) {
  FileTable& files = FilesOf(thread);
  std::shared_ptr<OpenFile> watcher = files.Find(first);
  std::shared_ptr<OpenFile> wake_up = files.Find(second);
  if (watcher == nullptr || wake_up == nullptr) return OrUnixException(thread, -EBADF);
  pollfd events[] = {{watcher->fd, POLLIN}, {wake_up->fd, POLLIN}};
  OrUnixException(thread, files.Await(thread, *watcher, events));
  return (events[0].revents != 0) + (events[1].revents != 0);
}

}  // namespace

NativeTable WatchServiceNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<EventSize>(jdk::kLinuxWatchService, "eventSize", "()I"),
      Native<EventOffsets>(jdk::kLinuxWatchService, "eventOffsets", "()[I"),
      Native<OpenWatcher>(jdk::kLinuxWatchService, "inotifyInit", "()I"),
      Native<RegisterFolder>(jdk::kLinuxWatchService, "register", kRegister),
      Native<AddWatch>(jdk::kLinuxWatchService, "inotifyAddWatch", "(IJI)I"),
      Native<RemoveWatch>(jdk::kLinuxWatchService, "inotifyRmWatch", "(II)V"),
      Native<SetBlocking>(jdk::kLinuxWatchService, "configureBlocking", "(IZ)V"),
      Native<MakeWakeUpPair>(jdk::kLinuxWatchService, "socketpair", "([I)V"),
      Native<AwaitEither>(jdk::kLinuxWatchService, "poll", "(II)I"),
  };
  return kEntries;
}

}  // namespace gangway
