// The files of one VM. A guest's descriptor is an index into this table, so it
// can name nothing of the host's, and all that it left open ends with the VM.
#ifndef GANGWAY_RUNTIME_SANDBOX_FILE_TABLE_H_
#define GANGWAY_RUNTIME_SANDBOX_FILE_TABLE_H_

#include <dirent.h>
#include <poll.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/mutex.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {

class SharedJar;

// Called on the writing thread, outside the running state, with any bytes at all.
using OutputSink = std::function<void(std::string_view bytes)>;

// Shared by the table and the calls that use it, so that the host's descriptor
// is not closed, and its number not reused, under one of them.
struct OpenFile {
  OpenFile() = default;
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  int fd = -1;             // None for a sink, and for input that was not granted.
  bool borrowed = false;   // Not closed here: a standard stream of the process, or a jar.
  bool may_block = false;  // A pipe, socket or device.
  bool is_directory = false;
  std::string path;  // Absolute; empty for a pipe or a standard stream.
  OutputSink sink;
  // A directory's entries, or a table of mounts. Either then owns `fd`.
  DIR* listing = nullptr;
  FILE* mounts = nullptr;
  // A jar of the class path, which owns `fd`. Other VMs read it too, so the position is kept here.
  std::shared_ptr<SharedJar> jar;
  std::atomic<int64_t> jar_position{0};
  std::atomic<bool> nonblocking{false};  // As the guest sees it.
  std::atomic<bool> closed{false};
  std::atomic<bool> has_been_ready{false};
};

// Thread-safe. Failures are reported through errno.
class FileTable : public VmPart {
 public:
  static constexpr PartId kId = PartId::kFiles;
  static constexpr int kInput = 0;
  static constexpr int kOutput = 1;
  static constexpr int kError = 2;
  // Keeps one guest from using up the process's descriptors.
  static constexpr size_t kDefaultMaxOpen = 256;

  explicit FileTable(Vm& vm) : vm_(vm) {}
  ~FileTable() override;

  // Sends kOutput or kError to `sink`, instead of the process's stream.
  void Redirect(int number, OutputSink sink);
  void set_max_open(size_t count) { max_open_.store(count); }
  size_t max_open() const { return max_open_.load(); }
  // Before boot. Grants nothing. False if `path` is not a folder.
  [[nodiscard]] bool SetWorkingDirectory(const std::string& path);
  // Absolute, and the value of user.dir. Unless set, the process's when first asked for.
  const std::string& working_directory();

  // Takes over a descriptor of the host, and returns its number or -1.
  int Add(int fd, std::string path);
  // The same for a jar that the VM keeps.
  int Add(std::shared_ptr<SharedJar> jar);
  // Null, with EBADF, for a number that is not open.
  std::shared_ptr<OpenFile> Find(int number);
  // Both end the waits for a file. Shut keeps its number taken.
  void Shut(int number);
  void Close(int number);

  // Waits, on behalf of `file`, for one of `events` or the deadline. Gives 0 or a negated errno:
  // EINTR once the file is closed, or the thread interrupted or terminated.
  int Await(JavaThread& thread, OpenFile& file, std::span<pollfd> events,
            Deadline deadline = kNoDeadline);
  // Ends a thread's wait, if it is in one.
  void Interrupt(uint32_t thread_id);

  // Mapped files, which are unmapped with the VM at the latest.
  void AddMapping(void* address, size_t bytes);
  bool Unmap(void* address);

 private:
  struct Waiter {
    JavaThread* thread;
    OpenFile* file;
    std::atomic<bool> interrupted{false};
  };

  int Insert(std::shared_ptr<OpenFile> file);
  std::shared_ptr<OpenFile> OpenStandardStream(int number);

  Vm& vm_;
  std::atomic<size_t> max_open_{kDefaultMaxOpen};
  Mutex mutex_{LockRank::kFileTable};
  std::string working_directory_;
  // The standard streams are opened on first use, and their numbers are never reused.
  std::vector<std::shared_ptr<OpenFile>> files_{kError + 1};
  std::vector<Waiter*> waiters_;
  std::map<void*, size_t> mappings_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_FILE_TABLE_H_
