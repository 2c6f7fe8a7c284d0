#include "runtime/sandbox/subprocesses.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <utility>

#include "base/text.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/process_list.h"
#include "runtime/sandbox/restricted_calls.h"
#include "runtime/sandbox/spawn.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/capture.h"

namespace gangway {
namespace {

constexpr int kExitValueOfSignals = 128;
// P_PIDFD, which the headers of glibc have only since 2.36.
const auto kByPidfd = static_cast<idtype_t>(3);

// A descriptor in the guest's table that the guest does not know of, and that closes with this.
class HeldFile {
 public:
  HeldFile() = default;
  // Takes over a descriptor of the host. If that is -1 or the table is full, the result is not
  // open, and errno says why.
  HeldFile(FileTable& files, int fd)
      : files_(&files),
        number_(fd < 0 ? -1 : files.Add(fd, "")),
        file_(number_ < 0 ? nullptr : files.Find(number_)) {}
  HeldFile(HeldFile&& other) noexcept { *this = std::move(other); }
  HeldFile& operator=(HeldFile&& other) noexcept {
    std::swap(files_, other.files_);
    std::swap(number_, other.number_);
    file_.swap(other.file_);
    return *this;
  }
  ~HeldFile() {
    const int error = errno;
    if (is_open()) files_->Close(number_);
    file_.reset();
    errno = error;
  }

  bool is_open() const { return file_ != nullptr; }
  OpenFile& file() const { return *file_; }
  int fd() const { return is_open() ? file_->fd : -1; }
  // Leaves the file open for the guest, and gives its number. That is -1 if there is no file.
  int GiveToGuest() {
    file_.reset();
    return std::exchange(number_, -1);
  }

 private:
  FileTable* files_ = nullptr;
  int number_ = -1;
  std::shared_ptr<OpenFile> file_;
};

int OpenPidfd(int64_t pid) { return static_cast<int>(syscall(SYS_pidfd_open, pid, 0)); }

bool SendSignal(int pidfd, int signal) {
  return syscall(SYS_pidfd_send_signal, pidfd, signal, nullptr, 0) == 0;
}

// Reaps a child that has ended, or is about to.
int TakeExitValue(idtype_t kind, id_t child) {
  siginfo_t end = {};
  while (waitid(kind, child, &end, WEXITED) != 0) {
    if (errno != EINTR) return Subprocesses::kUnknownExitValue;
  }
  return end.si_code == CLD_EXITED ? end.si_status : kExitValueOfSignals + end.si_status;
}

// One of a child's three streams.
struct Stream {
  HeldFile of_child;
  // At most one of these is open: the other end of a pipe, for the guest or for Reap.
  HeldFile of_guest;
  HeldFile to_relay;
};

// The functions that connect a stream give false on failure, with errno set.

bool ConnectToCopy(FileTable& files, int fd, Stream& stream) {
  stream.of_child = HeldFile(files, fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  return stream.of_child.is_open();
}

// The VM's own descriptors never block, but a program expects its streams to. The flag is shared by
// all copies of a descriptor, so this is only for one that the VM will not use again.
bool MakeBlocking(int fd) {
  const int flags = fcntl(fd, F_GETFL);
  return flags >= 0 && fcntl(fd, F_SETFL, flags & ~O_NONBLOCK) == 0;
}

bool ConnectToPipe(FileTable& files, bool child_reads, Stream& stream, HeldFile& other_end) {
  int fds[2];
  if (pipe2(fds, O_NONBLOCK | O_CLOEXEC) != 0) return false;
  other_end = HeldFile(files, fds[child_reads ? 1 : 0]);
  const int end = fds[child_reads ? 0 : 1];
  const bool is_connected =
      other_end.is_open() && MakeBlocking(end) && ConnectToCopy(files, end, stream);
  const int error = errno;
  close(end);
  errno = error;
  return is_connected;
}

bool Connect(FileTable& files, int number, bool child_reads, Stream& stream) {
  if (number == Command::kPipe) return ConnectToPipe(files, child_reads, stream, stream.of_guest);
  const std::shared_ptr<OpenFile> file = files.Find(number);
  if (file == nullptr) return false;
  if (file->sink && !file->closed) return ConnectToPipe(files, false, stream, stream.to_relay);
  if (file->fd < 0 || file->closed) {
    const HeldFile nothing(files, open("/dev/null", O_RDWR | O_CLOEXEC));
    return nothing.is_open() && ConnectToCopy(files, nothing.fd(), stream);
  }
  // The library has opened any file but a standard stream for the child alone.
  return (file->borrowed || MakeBlocking(file->fd)) && ConnectToCopy(files, file->fd, stream);
}

std::vector<std::string> InheritedEnvironment(JavaThread& thread) {
  const std::vector<std::string> parts = VisibleEnvironment(thread);
  std::vector<std::string> variables;
  for (size_t i = 0; i < parts.size(); i += 2)
    variables.push_back(Cat(parts[i], '=', parts[i + 1]));
  return variables;
}

// Passes on what the pipe holds now to the guest's stream `number`. It takes no more than that, so
// a writer that never stops cannot keep the caller here. False if there was nothing.
bool Relay(JavaThread& thread, const HeldFile& pipe, int number) {
  int left = 0;
  if (!pipe.is_open() || ioctl(pipe.fd(), FIONREAD, &left) != 0 || left == 0) return false;
  const std::shared_ptr<OpenFile> target = FilesOf(thread).Find(number);
  std::array<char, 4096> buffer;
  while (left > 0) {
    const int64_t count = ReadFile(thread, pipe.file(), buffer);
    if (count <= 0) break;
    // If the guest has closed its stream since, the bytes are dropped.
    (void)WriteFully(thread, *target, std::span(buffer).first(count));
    left -= static_cast<int>(count);
  }
  return true;
}

}  // namespace

struct Subprocesses::Child {
  // Not open if the host had already reaped the child when Start came to open this.
  HeldFile pidfd;
  // The pipes that stand in for redirected streams, by the number of the guest's stream. Only the
  // thread in Reap uses them.
  std::array<HeldFile, 3> relays;
};

bool MayUseProcesses(JavaThread& thread) {
  return thread.vm().Part<Permissions>().Has(Permission::kSubprocesses);
}

Subprocesses::~Subprocesses() {
  std::vector<int> killed;
  for (const auto& [pid, child] : children_) {
    // A child that has become another user's cannot be killed, and waiting for it might never end.
    const int pidfd = child->pidfd.fd();
    siginfo_t end = {};
    if (pidfd >= 0 && waitid(kByPidfd, pidfd, &end, WEXITED | WNOHANG) == 0 && end.si_pid == 0 &&
        SendSignal(pidfd, SIGKILL)) {
      killed.push_back(pidfd);
    }
  }
  for (const int pidfd : killed) TakeExitValue(kByPidfd, pidfd);
}

int64_t Subprocesses::Start(JavaThread& thread, Command& command) {
  GW_ASSERT(MayUseProcesses(thread));
  FileTable& files = FilesOf(thread);
  Program program = {.words = std::move(command.words),
                     .environment = command.environment ? *std::move(command.environment)
                                                        : InheritedEnvironment(thread),
                     .directory = command.directory.starts_with('/')
                                      ? command.directory
                                      : Cat(files.working_directory(), '/', command.directory)};
  const BlockingRegion region(thread);
  std::array<Stream, 3> streams;
  for (size_t i = 0; i < streams.size(); ++i) {
    const bool is_connected =
        i == FileTable::kError && command.joins_error_to_output
            ? ConnectToCopy(files, program.streams[FileTable::kOutput], streams[i])
            : Connect(files, command.streams[i], i == FileTable::kInput, streams[i]);
    if (!is_connected) return -errno;
    program.streams[i] = streams[i].of_child.fd();
  }
  const int64_t pid = Spawn(program);
  if (pid < 0) return pid;

  // Closing these makes room for the pidfd, so a start that lacks descriptors fails before the
  // program has run. Only another thread that takes the room just now can make it fail here.
  for (Stream& stream : streams) stream.of_child = {};
  auto child = std::make_shared<Child>();
  child->pidfd = HeldFile(files, OpenPidfd(pid));
  if (const int error = errno; !child->pidfd.is_open() && error != ESRCH) {
    if (kill(static_cast<pid_t>(pid), SIGKILL) == 0) TakeExitValue(P_PID, pid);
    return -error;
  }
  for (size_t i = 0; i < streams.size(); ++i) {
    child->relays[i] = std::move(streams[i].to_relay);
    command.streams[i] = streams[i].of_guest.GiveToGuest();
  }
  const ScopedLock lock(mutex_);
  children_[pid] = std::move(child);
  return pid;
}

int Subprocesses::Reap(JavaThread& thread, int64_t pid) {
  constexpr std::chrono::milliseconds kRestAfterFailure{100};
  const std::shared_ptr<Child> child = Find(pid);
  if (child == nullptr) return kUnknownExitValue;
  for (bool has_ended = !child->pidfd.is_open(); !has_ended;) {
    std::vector<pollfd> events = {{child->pidfd.fd(), POLLIN}};
    for (const HeldFile& relay : child->relays) {
      if (relay.is_open()) events.push_back({relay.fd(), POLLIN});
    }
    // A wait fails if the process is out of descriptors or memory. Giving up would tell the guest
    // that the child has ended.
    if (FilesOf(thread).Await(thread, child->pidfd.file(), events) != 0 &&
        !thread.Block(DeadlineAfter(kRestAfterFailure))) {
      return kUnknownExitValue;
    }
    auto event = events.begin();
    has_ended = event->revents != 0;
    for (const int number : {FileTable::kOutput, FileTable::kError}) {
      HeldFile& relay = child->relays[number];
      // A pipe that is ready and yet empty has no writer left.
      if (relay.is_open() && (++event)->revents != 0 && !Relay(thread, relay, number)) relay = {};
    }
  }
  for (const int number : {FileTable::kOutput, FileTable::kError})
    Relay(thread, child->relays[number], number);
  const BlockingRegion region(thread);
  const int value =
      child->pidfd.is_open() ? TakeExitValue(kByPidfd, child->pidfd.fd()) : kUnknownExitValue;
  const ScopedLock lock(mutex_);
  // The id is free now, and may already be that of a new child.
  if (const auto entry = children_.find(pid); entry != children_.end() && entry->second == child)
    children_.erase(entry);
  return value;
}

std::shared_ptr<Subprocesses::Child> Subprocesses::Find(int64_t pid) {
  const ScopedLock lock(mutex_);
  const auto entry = children_.find(pid);
  return entry != children_.end() ? entry->second : nullptr;
}

bool Subprocesses::HasAny() {
  const ScopedLock lock(mutex_);
  return !children_.empty();
}

void Subprocesses::AddTo(Capture& capture) {
  const ScopedLock lock(mutex_);
  // They come first, since they explain the pipes and the threads that are listed with them.
  for (const auto& [pid, child] : children_)
    capture.obstacles.insert(capture.obstacles.begin(), Cat("the subprocess ", pid));
}

int64_t AwaitProcess(JavaThread& thread, int64_t pid) {
  if (!MayUseProcesses(thread)) return 0;
  const HeldFile pidfd(FilesOf(thread), OpenPidfd(pid));
  if (!pidfd.is_open()) return errno == ESRCH ? 0 : -errno;
  pollfd event = {pidfd.fd(), POLLIN};
  return FilesOf(thread).Await(thread, pidfd.file(), {&event, 1});
}

bool SignalProcess(JavaThread& thread, int64_t pid, int64_t start_millis, int signal) {
  if (!MayUseProcesses(thread) || pid == getpid()) return false;
  // The pidfd is opened first, so the process that is checked is the one that gets the signal. It
  // is not in the guest's table, since a guest that has filled that must still be able to end its
  // children.
  const int pidfd = OpenPidfd(pid);
  if (pidfd < 0) return false;
  const std::optional<ProcessStatus> status = FindProcess(thread, pid);
  const bool is_sent = status && (start_millis == 0 || start_millis == status->start_millis) &&
                       SendSignal(pidfd, signal);
  close(pidfd);
  return is_sent;
}

}  // namespace gangway
