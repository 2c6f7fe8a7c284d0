#ifndef GANGWAY_GC_CORE_GC_LOCKER_H_
#define GANGWAY_GC_CORE_GC_LOCKER_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "gc/host.h"
#include "gc/mutator.h"

namespace gangway::gc {

// Keeps objects still while threads hold their addresses. A collection that
// moves closes the locker first; while it is closed no new holder enters.
class GcLocker {
 public:
  explicit GcLocker(Host& host) : host_(host) {}

  void Enter(Mutator& self);
  // True for the last holder out of a closed locker, which owes a collection.
  [[nodiscard]] bool Exit(Mutator& self);

  // True if there is no holder. Either way the locker stays closed until Open.
  [[nodiscard]] bool Close() { return (state_.fetch_or(kClosed) & ~kClosed) == 0; }
  // Closes it and waits until there is no holder.
  void CloseAndWait(Mutator* self);
  void Open();
  bool closed() const { return (state_ & kClosed) != 0; }

 private:
  static constexpr uint32_t kClosed = uint32_t{1} << 31;

  void Notify();

  Host& host_;
  // The number of holders, and kClosed.
  std::atomic<uint32_t> state_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_GC_LOCKER_H_
