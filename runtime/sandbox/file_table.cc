#include "runtime/sandbox/file_table.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <utility>

#include "base/mutex.h"
#include "base/text.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/shared_file.h"
#include "runtime/vm/capture.h"

namespace gangway {
namespace {

std::shared_ptr<OpenFile> Describe(int fd) {
  auto file = std::make_shared<OpenFile>();
  struct stat status;
  if (fstat(fd, &status) != 0) return file;
  file->fd = fd;
  file->is_directory = S_ISDIR(status.st_mode);
  file->may_block = !file->is_directory && !S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode);
  return file;
}

// Takes over the descriptor. Null if the system refuses.
std::shared_ptr<SharedFile> Share(int fd) {
  struct stat status;
  if (fstat(fd, &status) == 0) return SharedFile::Adopt(fd, status);
  if (fd >= 0) close(fd);
  return nullptr;
}

std::shared_ptr<OpenFile> OpenJar(std::shared_ptr<SharedFile> jar) {
  auto file = std::make_shared<OpenFile>();
  file->fd = jar->fd();
  file->borrowed = true;
  file->jar = std::move(jar);
  return file;
}

std::shared_ptr<OpenFile> OpenRandomSource(std::shared_ptr<SharedFile> source, std::string path) {
  auto file = std::make_shared<OpenFile>();
  file->fd = source->fd();
  file->borrowed = file->may_block = file->has_been_ready = true;
  file->path = std::move(path);
  file->random_source = std::move(source);
  return file;
}

// SecureRandom opens both of these, and never closes them.
bool IsReadingRandomSource(int fd, std::string_view path) {
  return (path == "/dev/random" || path == "/dev/urandom") &&
         (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY;
}

bool CountsAsOpen(const std::shared_ptr<OpenFile>& file) {
  return file != nullptr && file->jar == nullptr;
}

}  // namespace

OpenFile::~OpenFile() {
  // No time limit could end that wait. The system still sends the rest, after the close.
  if (const linger none{}; lingers) (void)setsockopt(fd, SOL_SOCKET, SO_LINGER, &none, sizeof none);
  if (listing != nullptr) {
    closedir(listing);
  } else if (mounts != nullptr) {
    fclose(mounts);
  } else if (fd >= 0 && !borrowed) {
    close(fd);
  }
}

void FileTable::Redirect(int number, OutputSink sink) {
  auto file = std::make_shared<OpenFile>();
  file->sink = std::move(sink);
  ScopedLock lock(mutex_);
  files_[number].swap(file);
}

bool FileTable::SetWorkingDirectory(const std::string& path) {
  char real[PATH_MAX];
  if (realpath((path + "/.").c_str(), real) == nullptr) return false;
  working_directory_ = real;
  return true;
}

const std::string& FileTable::working_directory() {
  std::call_once(working_directory_chosen_, [this] {
    if (!working_directory_.empty()) return;
    char path[PATH_MAX];
    // The process's may have been deleted.
    working_directory_ = getcwd(path, sizeof(path)) == nullptr ? "/" : path;
  });
  return working_directory_;
}

int FileTable::Add(int fd, std::string path) {
  if (IsReadingRandomSource(fd, path)) {
    std::shared_ptr<SharedFile> source = Share(fd);
    return source != nullptr ? Insert(OpenRandomSource(std::move(source), std::move(path))) : -1;
  }
  std::shared_ptr<OpenFile> file = Describe(fd);
  file->path = std::move(path);
  return Insert(std::move(file));
}

int FileTable::Add(std::shared_ptr<SharedFile> jar) { return Insert(OpenJar(std::move(jar))); }

int FileTable::AddPollable(int fd, bool is_socket) {
  auto file = std::make_shared<OpenFile>();
  file->fd = fd;
  file->may_block = file->has_been_ready = true;
  file->is_socket = is_socket;
  return Insert(std::move(file));
}

int FileTable::Insert(std::shared_ptr<OpenFile> file) {
  ScopedLock lock(mutex_);
  // Jars take no descriptor of their own, and a loader that is refused one forgets it for good.
  if (CountsAsOpen(file) && open_count_ >= max_open()) {
    lock.Unlock();
    file.reset();
    errno = EMFILE;
    return -1;
  }
  open_count_ += CountsAsOpen(file) ? 1 : 0;
  if (vacant_.empty()) {
    vacant_.push(static_cast<int>(files_.size()));
    files_.emplace_back();
  }
  const int number = vacant_.top();
  vacant_.pop();
  files_[number] = std::move(file);
  return number;
}

std::shared_ptr<OpenFile> FileTable::OpenStandardStream(int number) {
  Permissions* permissions = vm_.FindPart<Permissions>();
  if (number == kInput && !(permissions && permissions->Has(Permission::kStandardInput))) {
    return std::make_shared<OpenFile>();
  }
  std::shared_ptr<OpenFile> file = Describe(number);
  file->borrowed = true;
  return file;
}

std::shared_ptr<OpenFile> FileTable::Find(int number) {
  ScopedLock lock(mutex_);
  if (static_cast<size_t>(number) < files_.size()) {
    std::shared_ptr<OpenFile>& file = files_[number];
    if (file == nullptr && number <= kError) file = OpenStandardStream(number);
    if (file != nullptr) return file;
  }
  errno = EBADF;
  return nullptr;
}

void FileTable::Shut(int number) {
  std::shared_ptr<OpenFile> file = Find(number);
  if (file == nullptr) return;
  ScopedLock lock(mutex_);
  file->closed = true;
  for (JavaThread* thread : file->waiting) thread->Wake();
}

void FileTable::Close(int number) {
  Shut(number);
  std::shared_ptr<OpenFile> file;  // Released after the lock, since closing may be slow.
  ScopedLock lock(mutex_);
  if (number > kError && static_cast<size_t>(number) < files_.size()) file.swap(files_[number]);
  if (file != nullptr) vacant_.push(number);
  open_count_ -= CountsAsOpen(file) ? 1 : 0;
}

bool FileTable::Exchange(int number, int other) {
  ScopedLock lock(mutex_);
  for (const int each : {number, other}) {
    if (each <= kError || static_cast<size_t>(each) >= files_.size() || files_[each] == nullptr)
      return false;
  }
  files_[number].swap(files_[other]);
  return true;
}

std::string FileTable::NameOfSocket(const OpenFile& file) {
  ScopedLock lock(mutex_);
  return file.socket_name;
}

void FileTable::NameSocket(OpenFile& file, std::string name) {
  ScopedLock lock(mutex_);
  file.socket_name = std::move(name);
}

int FileTable::Await(JavaThread& thread, OpenFile& file, std::span<pollfd> events,
                     Deadline deadline) {
  Waiter waiter{&thread};
  {
    ScopedLock lock(mutex_);
    waiters_[thread.id()] = &waiter;
    file.waiting.push_back(&thread);
  }
  int ready = 0;
  while (ready == 0 && std::chrono::steady_clock::now() < deadline) {
    ready = file.closed || waiter.interrupted ? -EINTR : thread.BlockOn(events, deadline);
  }
  ScopedLock lock(mutex_);
  waiters_.erase(thread.id());
  file.waiting.erase(std::ranges::find(file.waiting, &thread));
  return std::min(ready, 0);
}

void FileTable::Interrupt(uint32_t thread_id) {
  ScopedLock lock(mutex_);
  if (const auto found = waiters_.find(thread_id); found != waiters_.end()) {
    found->second->interrupted = true;
    found->second->thread->Wake();
  }
}

void FileTable::AddMapping(std::shared_ptr<FileMapping> mapping) {
  const char* start = mapping->start();
  ScopedLock lock(mutex_);
  mappings_.emplace(start, std::move(mapping));
}

std::shared_ptr<FileMapping> FileTable::FindMapping(const char* address) {
  ScopedLock lock(mutex_);
  auto found = mappings_.upper_bound(address);
  if (found == mappings_.begin()) return nullptr;
  --found;
  return address < found->second->end() ? found->second : nullptr;
}

bool FileTable::Unmap(const char* start) {
  ScopedLock lock(mutex_);
  const auto mapping = mappings_.extract(start);
  lock.Unlock();
  return !mapping.empty();
}

void FileTable::AddFilesTo(Capture& capture, std::span<const int> archives) {
  ScopedLock lock(mutex_);
  if (!mappings_.empty()) capture.obstacles.emplace_back("a mapped file");
  for (size_t number = kError + 1; number < files_.size(); ++number) {
    const OpenFile* file = files_[number].get();
    if (file == nullptr) continue;
    std::shared_ptr<SharedFile> jar = file->jar;
    if (jar == nullptr && std::ranges::count(archives, static_cast<int>(number)) != 0)
      jar = Share(fcntl(file->fd, F_DUPFD_CLOEXEC, 0));
    if (jar == nullptr && file->random_source == nullptr) {
      capture.obstacles.push_back(file->is_socket      ? "an open socket"
                                  : file->path.empty() ? "an open pipe, channel or selector"
                                                       : Cat("the open file ", file->path));
      continue;
    }
    capture.restoring_steps.emplace_back(
        [number, jar, source = file->random_source, path = file->path](JavaThread& tenant) {
          auto& table = tenant.vm().Part<FileTable>();
          ScopedLock table_lock(table.mutex_);
          for (; table.files_.size() < number; table.files_.emplace_back())
            table.vacant_.push(static_cast<int>(table.files_.size()));
          table.files_.push_back(jar != nullptr ? OpenJar(jar) : OpenRandomSource(source, path));
          table.open_count_ += CountsAsOpen(table.files_.back()) ? 1 : 0;
          return true;
        });
  }
}

}  // namespace gangway
