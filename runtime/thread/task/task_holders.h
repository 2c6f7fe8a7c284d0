// A suspended task keeps its monitors, its locks and the classes that it is initialising, and only
// the host resumes it. A thread that needs one of those could therefore wait for ever: the host's
// one thread may be that very thread. Nor can it simply fail, if it is in the middle of library
// code, which would then lose a class or a jar's resources for good.
//
// So it borrows the task, and runs it in short slices until the task has let go. That is done for
// the library's sake only. Where the guest's own code is in the way, a host's call is refused and
// any other thread just waits.
#ifndef GANGWAY_RUNTIME_THREAD_TASK_TASK_HOLDERS_H_
#define GANGWAY_RUNTIME_THREAD_TASK_TASK_HOLDERS_H_

#include <atomic>
#include <optional>
#include <unordered_set>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/mutex.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// A VM's suspended tasks that others may be waiting for. A task's mutex is taken before this one.
class TaskHolders {
 public:
  void NoteTaskExists() { has_tasks_.store(true); }
  bool has_tasks() const { return has_tasks_.load(); }
  // Has the waiting threads look again.
  void Add(Task& task);
  void Remove(Task& task);

 private:
  friend class ContendedWait;

  std::atomic<bool> has_tasks_{false};
  Mutex mutex_{LockRank::kTaskHolders};
  std::unordered_set<Task*> tasks_ ABSL_GUARDED_BY(mutex_);
  std::vector<JavaThread*> waiters_ ABSL_GUARDED_BY(mutex_);
};

// One wait for a monitor, a lock or a class's initialisation.
class ContendedWait {
 public:
  // Says whether a suspended task's thread is what the wait is for. It reaches no safepoint.
  using IsInTheWay = absl::FunctionRef<bool(JavaThread& task)>;

  // `what` names it in an error: "a monitor". For `is_queued`, see Task.
  ContendedWait(JavaThread& thread, const char* what, bool is_queued)
      : thread_(thread), what_(what), is_queued_(is_queued) {}

  // As JavaThread::Block, but also false, with IllegalMonitorStateException, after a refusal.
  [[nodiscard]] bool Block(IsInTheWay is_in_the_way, Deadline deadline, const PollSite& site);

 private:
  enum class Outcome : uint8_t { kWait, kLookAgainSoon, kLookAgainNow, kRefuse };

  Outcome Help(TaskHolders& holders, IsInTheWay is_in_the_way, bool may_refuse);
  // What to do instead of running a task that is in the way; empty if it may be run.
  std::optional<Outcome> WhyNotBorrow(Task& task, bool may_refuse);
  bool IsPatient();
  bool JustBlock(Deadline deadline, const PollSite& site);

  JavaThread& thread_;
  const char* const what_;
  const bool is_queued_;
  Deadline patience_ends_ = kNoDeadline;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_TASK_TASK_HOLDERS_H_
