// A gang is a pool of threads that run one task together. Each heap has two: one for its pauses,
// and a smaller one for work beside the mutators. The class names are HotSpot's.
#ifndef GANGWAY_GC_WORKGANG_WORK_GANG_H_
#define GANGWAY_GC_WORKGANG_WORK_GANG_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "base/memory/memory_account.h"
#include "base/mutex.h"
#include "gc/workgang/os_thread.h"

namespace gangway::gc {

class AbstractGangTask {
 public:
  // Comes before any Work, with the number of workers that will take part. That is fewer than was
  // asked for if the system has no more threads to give.
  virtual void Prepare(uint32_t /*active_workers*/) {}
  // Runs once for each id below that number.
  virtual void Work(uint32_t worker_id) = 0;

 protected:
  ~AbstractGangTask() = default;
};

// A worker's time in a task or, with a name, in one part of it.
struct WorkSpan {
  const char* name;
  uint32_t worker_id;
  int64_t start;
  int64_t end;
};

// Threads that persist between tasks. They start when a task first needs them
// and leave when long idle.
//
// The caller of RunTask is worker 0. When it is done it also runs the ids that
// no thread has picked up yet, so a pause never waits for the scheduler to
// start a worker that it no longer needs.
class FlexibleWorkGang {
 public:
  FlexibleWorkGang(const char* name, uint32_t total_workers, MemoryAccount& account,
                   CpuAccount& cpu, int64_t idle_nanos = kIdleThreadNanos)
      : name_(name),
        total_workers_(total_workers),
        idle_nanos_(idle_nanos),
        account_(account),
        cpu_(cpu) {}
  ~FlexibleWorkGang() { Stop(); }

  uint32_t total_workers() const { return total_workers_; }

  // Returns when all of at most `workers` are done. One task runs at a time.
  void RunTask(AbstractGangTask& task, uint32_t workers);

  // Runs `function(worker_id)` as a task.
  template <typename Function>
  void Run(uint32_t workers, Function function) {
    struct Task final : AbstractGangTask {
      explicit Task(Function& function) : function(function) {}
      void Work(uint32_t worker_id) override { function(worker_id); }
      Function& function;
    } task(function);
    RunTask(task, workers);
  }

  // Makes the gang time each call of Work, for the GC report. Call it before the first task.
  void KeepSpans() { keeps_spans_ = true; }
  // For a worker that has spent the time since `start` on the part so named.
  void AddSpan(const char* name, uint32_t worker_id, int64_t start);
  std::vector<WorkSpan> TakeSpans();

  // Ends the threads. Later tasks run on their caller alone.
  void Stop();

 private:
  // What workers wait for.
  struct WorkData {
    AbstractGangTask* task = nullptr;
    uint64_t sequence = 0;
    uint32_t active_workers = 0;
    uint32_t started_workers = 0;
    bool stop = false;
  };

  struct GangWorker {
    GangWorker(MemoryAccount& account, CpuAccount& cpu) : thread(account, cpu) {}
    OsThread thread;
    bool running = false;
  };

  // Starts threads as needed, and returns how many workers there are, the caller included.
  uint32_t StartWorkers(uint32_t workers) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Serve(GangWorker& worker);
  // Runs the task for the next worker id. The lock is released meanwhile.
  void RunNextId() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const char* const name_;
  const uint32_t total_workers_;
  const int64_t idle_nanos_;
  MemoryAccount& account_;
  CpuAccount& cpu_;
  Mutex mutex_{LockRank::kWorkGang};
  CondVar posted_;
  WorkData data_ ABSL_GUARDED_BY(mutex_);
  bool keeps_spans_ = false;
  std::vector<WorkSpan> spans_ ABSL_GUARDED_BY(mutex_);
  std::atomic<uint32_t> finished_workers_{0};
  std::vector<std::unique_ptr<GangWorker>> workers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_WORK_GANG_H_
