// Ties JavaThreads to java.lang.Thread objects and to OS threads.
#ifndef GANGWAY_RUNTIME_THREAD_LIFECYCLE_H_
#define GANGWAY_RUNTIME_THREAD_LIFECYCLE_H_

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/object/handle.h"
#include "runtime/thread/wait_queue.h"

namespace gangway {

// The values of Thread.threadStatus, which are JVMTI's.
enum class ThreadStatus : int32_t {
  kNew = 0,
  kTerminated = 0x2,
  kRunnable = 0x5,
  kSleeping = 0xe1,
  kWaiting = 0x191,
  kTimedWaiting = 0x1a1,
  kParked = 0x291,
  kTimedParked = 0x2a1,
  kBlocked = 0x401,
};

// Shows a status for the length of a wait.
class StatusScope {
 public:
  StatusScope(JavaThread& thread, ThreadStatus status);
  StatusScope(const StatusScope&) = delete;
  StatusScope& operator=(const StatusScope&) = delete;
  ~StatusScope();

 private:
  JavaThread& thread_;
};

// The OS threads that a VM has started.
class ThreadStarter {
 public:
  // Runs `body` on an OS thread that has a small stack and takes no signal. That then lingers
  // for a moment, since a program that has started one short thread tends to start more.
  [[nodiscard]] bool Spawn(std::function<void()> body);
  // Waits for all of them, and refuses new ones. The caller is not running in the VM.
  void JoinAll();

  // The mappings of ended threads' stacks, kept while any OS thread lingers. Only a thread that
  // Spawn started may keep one. Take gives null if there is none of that size.
  [[nodiscard]] bool KeepStack(std::span<char> mapping);
  char* TakeStack(size_t bytes);

  std::atomic<int> user_threads{0};  // Started by the guest, and not daemons.
  // All that the guest has started, and how many of them there may be.
  std::atomic<uint32_t> guest_threads{0};
  uint32_t guest_thread_limit = UINT32_MAX;
  WaitQueue user_thread_ended;
  // See runtime/thread/library_daemons.h.
  std::atomic<bool> daemons_awake{false};
  std::atomic<bool> handler_runs{false};
  std::atomic<uint64_t> daemon_wakes{0};
  // One was woken, and the system had no OS thread for it.
  std::atomic<bool> has_stranded_daemon{false};
  // One waits to enter its loop again.
  std::atomic<bool> has_failed_daemon{false};

  // Of all threads that have a java.lang.Thread, attached ones too.
  std::atomic<int32_t> live_threads{0};
  std::atomic<int32_t> peak_threads{0};
  std::atomic<int64_t> total_threads{0};
  std::atomic<uint64_t> allocated_by_ended_threads{0};
  std::atomic<int64_t> cpu_nanos_of_ended_threads{0};

 private:
  // Empty when the calling thread is to end.
  std::function<void()> AwaitBody();
  void OnEnded(std::span<char> stack);

  std::mutex mutex_;
  std::condition_variable ended_;
  std::condition_variable offered_;
  std::vector<std::function<void()>> bodies_;  // Never more than there are lingering threads.
  std::vector<std::span<char>> spare_stacks_;
  size_t lingering_ = 0;
  int alive_ = 0;
  bool closed_ = false;
  // Each thread joins the one that ended before it.
  std::optional<pthread_t> last_ended_;
  std::span<char> stack_of_last_ended_;
};

Object* ThreadObject(JavaThread& thread);
// Gives an attached thread a new java.lang.Thread, in the main group.
[[nodiscard]] bool CreateThreadObject(JavaThread& thread, std::string_view name, bool daemon);
// Makes `object` the java.lang.Thread of `target`, and so alive.
void BindThreadObject(JavaThread& thread, JavaThread& target, Object* object);
// Ends the current thread as Java sees it: reports a pending exception as
// uncaught, leaves the thread group and wakes those who join it.
void FinishThread(JavaThread& thread);

// Thread.start, which may leave one of the library's daemons dormant.
void StartThread(JavaThread& thread, Handle object);
void LaunchThread(JavaThread& thread, Handle object, bool is_library_daemon);
// For the OS thread under a launched thread, once that thread's stack has ended or been suspended.
// Frees the thread, or leaves it to the next Wake.
void DriveThread(JavaThread& thread, bool has_ended);
[[nodiscard]] bool AwaitUserThreads(JavaThread& thread);

// Reads, and optionally clears, the current thread's interrupt flag.
bool IsInterrupted(JavaThread& thread, bool clear);
// Runs `action` on the JavaThread behind `object`, if that is alive. The action
// must not reach a safepoint.
void WithJavaThread(JavaThread& thread, Object* object,
                    absl::FunctionRef<void(JavaThread&)> action);
void Sleep(JavaThread& thread, Deadline deadline);
void Park(JavaThread& thread, Deadline deadline);
void Unpark(JavaThread& thread, Object* object);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_LIFECYCLE_H_
