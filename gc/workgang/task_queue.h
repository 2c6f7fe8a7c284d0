// Work stealing, for tracing a graph of unknown shape with several workers.
//
// Each worker has a private stack of tasks, so a push or a pop takes no atomic instruction. In
// return, nobody can steal from that stack. Its owner must check now and then whether a worker is
// idle, and if so move its oldest tasks to a second, locked list, where they are on offer.
#ifndef GANGWAY_GC_WORKGANG_TASK_QUEUE_H_
#define GANGWAY_GC_WORKGANG_TASK_QUEUE_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/check.h"
#include "base/memory/charged_vector.h"
#include "base/mutex.h"
#include "gc/workgang/os_thread.h"
#include "gc/workgang/work_gang.h"

namespace gangway::gc {

inline constexpr size_t kCacheLineBytes = 64;

template <typename Task>
class alignas(kCacheLineBytes) TaskQueue {
 public:
  explicit TaskQueue(MemoryAccount& account) : storage_(account), offered_(account) {}

  // Only the owner may push, pop and offer.
  void Push(Task task) {
    if (top_ == end_) [[unlikely]]
      Grow();
    *top_++ = task;
  }
  [[nodiscard]] bool Pop(Task& task) {
    if (top_ == bottom_) return false;
    task = *--top_;
    return true;
  }
  size_t size() const { return static_cast<size_t>(top_ - bottom_); }

  // Lets others steal the `count` oldest tasks.
  void Offer(size_t count) {
    GW_ASSERT(count <= size());
    ScopedLock lock(lock_);
    offered_.insert(offered_.end(), bottom_, bottom_ + count);
    bottom_ += count;
    has_offer_.store(!offered_.empty(), std::memory_order_relaxed);
  }
  bool has_offer() const { return has_offer_.load(std::memory_order_relaxed); }

  // Takes some of what `victim`, which may be this queue, has offered.
  bool StealFrom(TaskQueue& victim) {
    if (!victim.has_offer()) return false;
    ScopedLock lock(victim.lock_);
    const size_t count = std::min((victim.offered_.size() + 1) / 2, kMaxBatch);
    for (size_t i = 0; i < count; ++i) {
      Push(victim.offered_.back());
      victim.offered_.pop_back();
    }
    victim.has_offer_.store(!victim.offered_.empty(), std::memory_order_relaxed);
    return count != 0;
  }

  // Drops every task, and the memory.
  void Clear() {
    ScopedLock lock(lock_);
    Discard(storage_);
    Discard(offered_);
    bottom_ = top_ = end_ = nullptr;
    has_offer_ = false;
  }

  static constexpr size_t kMaxBatch = 512;

 private:
  [[gnu::noinline]] void Grow() {
    const size_t count = size();
    ChargedVector<Task> larger(std::max(2 * count, kMaxBatch), storage_.get_allocator());
    std::copy(bottom_, top_, larger.begin());
    storage_.swap(larger);
    bottom_ = storage_.data();
    top_ = bottom_ + count;
    end_ = bottom_ + storage_.size();
  }

  Task* bottom_ = nullptr;
  Task* top_ = nullptr;
  Task* end_ = nullptr;
  ChargedVector<Task> storage_;

  alignas(kCacheLineBytes) SpinLock lock_{LockRank::kTaskQueue};
  std::atomic<bool> has_offer_{false};
  ChargedVector<Task> offered_ ABSL_GUARDED_BY(lock_);
};

// Decides when all workers are out of work. It counts only those that have
// entered, so one that the scheduler holds back delays nobody.
class alignas(kCacheLineBytes) TaskTerminator {
 public:
  void Enter() { ++busy_; }
  void Leave() { --busy_; }
  bool has_idle_workers() const { return idle_.load(std::memory_order_relaxed) != 0; }

  // For a worker that has run out of tasks. It waits until `has_work` is true, and then returns
  // true, or until no worker is busy any more.
  template <typename HasWork>
  bool AwaitWork(HasWork has_work) {
    Leave();
    ++idle_;
    bool found = false;
    for (uint32_t round = 0; !found && busy_ != 0; ++round) {
      BackOff(round);
      found = has_work();
    }
    --idle_;
    if (found) Enter();
    return found;
  }

 private:
  std::atomic<uint32_t> busy_{0};
  std::atomic<uint32_t> idle_{0};
};

// A gang task whose workers each have a queue, and steal from one another.
template <typename Task>
class QueuedGangTask : public AbstractGangTask {
 protected:
  explicit QueuedGangTask(MemoryAccount& account) : account_(account) {}
  ~QueuedGangTask() = default;

  void EnsureQueues(uint32_t workers) {
    while (queues_.size() < workers) queues_.push_back(std::make_unique<TaskQueue<Task>>(account_));
  }
  TaskQueue<Task>& queue(uint32_t worker_id) { return *queues_[worker_id]; }

  // Call this every few dozen tasks.
  void ShareIfWanted(TaskQueue<Task>& own) {
    if (terminator_.has_idle_workers() && own.size() > 1 && !own.has_offer()) [[unlikely]]
      own.Offer(std::min(own.size() / 2, 2 * TaskQueue<Task>::kMaxBatch));
  }

  // Runs `drain` until no worker has a task left. That function empties the worker's own queue, or
  // returns false to give up, which leaves its tasks on offer for the gang's next attempt.
  template <typename Drain>
  void DrainAndSteal(uint32_t worker_id, Drain drain) {
    terminator_.Enter();
    do {
      if (!drain()) {
        queue(worker_id).Offer(queue(worker_id).size());
        terminator_.Leave();
        return;
      }
    } while (Steal(worker_id) || terminator_.AwaitWork([this] { return HasOffers(); }));
  }

  bool HasOffers() const {
    return std::ranges::any_of(queues_, [](const auto& each) { return each->has_offer(); });
  }
  void ClearQueues() {
    for (auto& each : queues_) each->Clear();
  }

 private:
  bool Steal(uint32_t worker_id) {
    for (size_t i = 0; i < queues_.size(); ++i) {
      if (queue(worker_id).StealFrom(*queues_[(worker_id + i) % queues_.size()])) return true;
    }
    return false;
  }

  MemoryAccount& account_;
  std::vector<std::unique_ptr<TaskQueue<Task>>> queues_;
  TaskTerminator terminator_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_TASK_QUEUE_H_
