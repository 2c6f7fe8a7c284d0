// Two ways for the workers of a gang to divide a task, so that each part is done exactly once.
#ifndef GANGWAY_GC_WORKGANG_SUB_TASKS_H_
#define GANGWAY_GC_WORKGANG_SUB_TASKS_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace gangway::gc {

// Gives each of up to 32 named subtasks to one worker.
template <typename Name>
class SubTasksDone {
 public:
  [[nodiscard]] bool TryClaim(Name name) {
    const uint32_t bit = uint32_t{1} << static_cast<int>(name);
    return (claimed_.fetch_or(bit) & bit) == 0;
  }

  // Each worker calls this after its last claim. The last one resets the claims.
  void AllTasksCompleted(uint32_t workers) {
    if (completed_.fetch_add(1) + 1 < workers) return;
    completed_ = 0;
    claimed_ = 0;
  }

 private:
  std::atomic<uint32_t> claimed_{0};
  std::atomic<uint32_t> completed_{0};
};

// Hands out 0, 1, 2... once each.
class SequentialSubTasksDone {
 public:
  explicit SequentialSubTasksDone(size_t count = 0) : count_(count) {}

  void Reset(size_t count) {
    count_ = count;
    next_.store(0, std::memory_order_relaxed);
  }

  std::optional<size_t> TryClaim() {
    if (exhausted()) return std::nullopt;
    const size_t claimed = next_.fetch_add(1, std::memory_order_relaxed);
    return claimed < count_ ? std::optional(claimed) : std::nullopt;
  }
  bool exhausted() const { return next_.load(std::memory_order_relaxed) >= count_; }

 private:
  size_t count_;
  std::atomic<size_t> next_{0};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_SUB_TASKS_H_
