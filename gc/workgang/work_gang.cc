#include "gc/workgang/work_gang.h"

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/mutex.h"
#include "base/os/clock.h"

namespace gangway::gc {

void FlexibleWorkGang::RunTask(AbstractGangTask& task, uint32_t workers) {
  ScopedLock lock(mutex_);
  GW_ASSERT(finished_workers_ == data_.active_workers && "one task runs at a time");
  const uint32_t active = StartWorkers(std::min(workers, total_workers_));
  task.Prepare(active);
  data_.task = &task;
  data_.active_workers = active;
  data_.started_workers = 0;
  ++data_.sequence;
  finished_workers_.store(0, std::memory_order_relaxed);
  for (uint32_t i = 1; i < active; ++i) posted_.NotifyOne();
  while (data_.started_workers < active) RunNextId();
  lock.Unlock();
  // The workers end at nearly the same time, so spinning is quicker than a sleep and a wake-up.
  for (uint32_t round = 0; finished_workers_.load(std::memory_order_acquire) < active; ++round) {
    BackOff(round);
  }
}

uint32_t FlexibleWorkGang::StartWorkers(uint32_t workers) {
  uint32_t active = 1;
  for (; active < workers && !data_.stop; ++active) {
    if (workers_.size() < active) workers_.push_back(std::make_unique<GangWorker>(account_, cpu_));
    GangWorker& worker = *workers_[active - 1];
    if (worker.running) continue;
    worker.running = worker.thread.Start(name_, [this, &worker] { Serve(worker); });
    if (!worker.running) break;
  }
  return active;
}

void FlexibleWorkGang::RunNextId() {
  const uint32_t id = data_.started_workers++;
  AbstractGangTask* task = data_.task;
  mutex_.Unlock();
  const int64_t start = keeps_spans_ ? NowNanos() : 0;
  task->Work(id);
  AddSpan(nullptr, id, start);
  finished_workers_.fetch_add(1, std::memory_order_release);
  mutex_.Lock();
}

void FlexibleWorkGang::AddSpan(const char* name, uint32_t worker_id, int64_t start) {
  constexpr size_t kMaxSpans = 4096;
  if (!keeps_spans_) return;
  const int64_t end = NowNanos();
  ScopedLock lock(mutex_);
  if (spans_.size() < kMaxSpans) spans_.push_back({name, worker_id, start, end});
}

std::vector<WorkSpan> FlexibleWorkGang::TakeSpans() {
  ScopedLock lock(mutex_);
  return std::exchange(spans_, {});
}

void FlexibleWorkGang::Serve(GangWorker& worker) {
  ScopedLock lock(mutex_);
  uint64_t served = 0;
  int64_t deadline = NowNanos() + idle_nanos_;
  for (;;) {
    if (data_.sequence != served && data_.started_workers < data_.active_workers) {
      served = data_.sequence;
      RunNextId();
      deadline = NowNanos() + idle_nanos_;
    } else if (data_.stop || NowNanos() >= deadline) {
      worker.running = false;
      return;
    } else {
      posted_.WaitUntil(mutex_, DeadlineAt(deadline));
    }
  }
}

void FlexibleWorkGang::Stop() {
  ScopedLock lock(mutex_);
  data_.stop = true;
  const auto workers = std::exchange(workers_, {});
  lock.Unlock();
  posted_.NotifyAll();
  for (const auto& worker : workers) worker->thread.Join();
}

}  // namespace gangway::gc
