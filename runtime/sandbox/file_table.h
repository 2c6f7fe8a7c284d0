// The open files of one VM. A guest's descriptor is an index into this table, so it can name
// nothing of the host's, and all that the guest leaves open is closed with the VM.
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
#include <mutex>
#include <queue>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "base/mutex.h"
#include "runtime/sandbox/file_mapping.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {

class SharedFile;

// Takes the place of standard output or error. It is called on the writing thread, which then
// counts as stopped. The bytes need not be whole lines or even whole characters.
using OutputSink = std::function<void(std::string_view bytes)>;

// It is shared by the table and by the calls that are using it. So when another thread closes the
// file, the host's descriptor stays open until those calls end, and its number cannot be reused
// under one of them.
struct OpenFile {
  OpenFile() = default;
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  // The host's descriptor. It is -1 for a sink, and for input that was not granted.
  int fd = -1;
  // `fd` is not closed here, since it is a standard stream of the process, or is shared.
  bool borrowed = false;
  bool may_block = false;  // A pipe, socket or device.
  bool is_directory = false;
  bool is_socket = false;
  std::string path;  // Absolute; empty for a pipe or a standard stream.
  OutputSink sink;
  // Set if the file is read as a directory's entries, or as a table of mounts. Either stream then
  // owns `fd`.
  DIR* listing = nullptr;
  FILE* mounts = nullptr;
  // A jar of the class path, which owns `fd`. Other VMs read it too, so the position is kept here.
  std::shared_ptr<SharedFile> jar;
  std::atomic<int64_t> jar_position{0};
  // The system's source of random numbers, which owns `fd`.
  std::shared_ptr<SharedFile> random_source;
  std::atomic<bool> nonblocking{false};  // As the guest sees it.
  std::atomic<bool> closed{false};
  // A poll has once found it ready, so transfers need not poll first; see TransferWhenReady.
  std::atomic<bool> has_been_ready{false};
  // The host has granted listening on the address that the socket is bound to.
  std::atomic<bool> may_listen{false};
  // The guest has asked that closing the socket should wait for what is unsent.
  std::atomic<bool> lingers{false};
  // These two are guarded by the table's lock. The first is the name of a Unix socket that has been
  // bound by way of its folder's descriptor, as the guest gave it.
  std::string socket_name;
  absl::InlinedVector<JavaThread*, 1> waiting;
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

  // Sends kOutput or kError to `sink`, instead of the process's stream.
  void Redirect(int number, OutputSink sink);
  void set_max_open(size_t count) { max_open_.store(count); }
  size_t max_open() const { return max_open_.load(); }
  // Call it before boot. It grants nothing. False if `path` is not a folder.
  [[nodiscard]] bool SetWorkingDirectory(const std::string& path);
  // It is absolute, and the value of user.dir. Unless it was set, it is the process's at the time
  // of the first call. It never changes after boot.
  const std::string& working_directory();

  // Takes over a descriptor of the host, and returns the guest's number for it, or -1.
  int Add(int fd, std::string path);
  // The same for a socket, or for an object of epoll or eventfd, that never blocks in the kernel.
  int AddPollable(int fd, bool is_socket);
  // Gives the guest a number for a jar that the VM keeps open. It does not count against max_open.
  int Add(std::shared_ptr<SharedFile> jar);
  // Null, with EBADF, for a number that is not open.
  std::shared_ptr<OpenFile> Find(int number);
  // Both of these end the waits for a file, and make later transfers fail. Only Close frees the
  // number.
  void Shut(int number);
  void Close(int number);
  // Makes each of two numbers stand for the other's file.
  [[nodiscard]] bool Exchange(int number, int other);

  std::string NameOfSocket(const OpenFile& file);
  void NameSocket(OpenFile& file, std::string name);

  // Waits, on behalf of `file`, for one of `events` or the deadline. Gives 0 or a negated errno:
  // EINTR once the file is closed, or the thread interrupted or terminated.
  int Await(JavaThread& thread, OpenFile& file, std::span<pollfd> events,
            Deadline deadline = kNoDeadline);
  // Ends a thread's wait, if it is in one.
  void Interrupt(uint32_t thread_id);

  // Mapped files, which are unmapped with the VM at the latest.
  void AddMapping(std::shared_ptr<FileMapping> mapping);
  // The one in which `address` lies, or null. It stays mapped while the result is held.
  std::shared_ptr<FileMapping> FindMapping(const char* address);
  bool Unmap(const char* start);

  // For a template. The numbers in `archives` are read only through java.util.zip, and so can be
  // shared as the class path's jars are. Any other file is an obstacle.
  void AddFilesTo(Capture& capture, std::span<const int> archives);

 private:
  struct Waiter {
    JavaThread* thread;
    std::atomic<bool> interrupted{false};
  };

  int Insert(std::shared_ptr<OpenFile> file);
  std::shared_ptr<OpenFile> OpenStandardStream(int number);

  Vm& vm_;
  std::atomic<size_t> max_open_{kDefaultMaxOpen};
  // It needs no lock, since it changes only before boot and inside `working_directory_chosen_`.
  std::string working_directory_;
  std::once_flag working_directory_chosen_;
  Mutex mutex_{LockRank::kFileTable};
  // The standard streams are opened on first use, and their numbers are never reused.
  std::vector<std::shared_ptr<OpenFile>> files_ ABSL_GUARDED_BY(mutex_){kError + 1};
  // The vacant numbers, of which the lowest is used first.
  std::priority_queue<int, std::vector<int>, std::greater<>> vacant_ ABSL_GUARDED_BY(mutex_);
  size_t open_count_ ABSL_GUARDED_BY(mutex_) = 0;  // Of those that count against max_open.
  absl::flat_hash_map<uint32_t, Waiter*> waiters_ ABSL_GUARDED_BY(mutex_);  // By thread id.
  std::map<const char*, std::shared_ptr<FileMapping>> mappings_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_FILE_TABLE_H_
