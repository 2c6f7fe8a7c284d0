#ifndef GANGWAY_GC_CORE_BREAKPOINTS_H_
#define GANGWAY_GC_CORE_BREAKPOINTS_H_

#include <condition_variable>
#include <mutex>
#include <string_view>

namespace gangway::gc {

// Holds a concurrent cycle before a named phase, which makes a race with that
// phase repeatable.
class Breakpoints {
 public:
  // Lets the cycle run until it is about to begin `phase`; empty lets it run on.
  void RunTo(std::string_view phase) {
    std::lock_guard lock(mutex_);
    wanted_ = phase;
    reached_ = false;
    changed_.notify_all();
  }
  void AwaitReached() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return reached_; });
  }

  // For the cycle's thread, outside the suspendible set.
  void At(std::string_view phase) {
    std::unique_lock lock(mutex_);
    while (wanted_ == phase) {
      reached_ = true;
      changed_.notify_all();
      changed_.wait(lock);
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::string_view wanted_;
  bool reached_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_BREAKPOINTS_H_
