// The GC locker keeps objects from moving while a thread holds the address of an array, between
// Heap::EnterCritical and Heap::ExitCritical. Such a thread is a holder.
//
// A pause that moves every kind of object needs there to be no holder, and has two ways to get
// there. Close does not wait: if there are holders, the collection is put off, and the last of them
// to leave must run it. A Claim waits for them to leave. Both keep new holders out, or a stream of
// them could put the collection off for ever.
//
// Entering and leaving an open locker take one atomic instruction each.
#ifndef GANGWAY_GC_CORE_HEAP_GC_LOCKER_H_
#define GANGWAY_GC_CORE_HEAP_GC_LOCKER_H_

#include <atomic>
#include <cstdint>

#include "base/mutex.h"
#include "gc/host.h"
#include "gc/mutator.h"

namespace gangway::gc {

class GcLocker {
 public:
  // Keeps new holders out while it lives, for a collection that waits for the present ones. Await
  // it before taking the PausePermit, or every other collection would be held up meanwhile.
  class Claim {
   public:
    explicit Claim(GcLocker& locker) : locker_(locker) { locker.state_ += kClaim; }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    bool is_granted() const { return HoldersOf(locker_.state_) == 0; }
    // False if Host::IsCancelled ended the wait.
    [[nodiscard]] bool Await(Mutator& self);

   private:
    GcLocker& locker_;
  };

  explicit GcLocker(Host& host) : host_(host) {}

  // False if it had to wait, and Host::IsCancelled ended that.
  bool Enter(Mutator& self);
  // True for the last holder out of a locker that Close has closed, which owes a collection.
  [[nodiscard]] bool Exit(Mutator& self);

  // True if there is no holder. Either way the locker stays closed until Open.
  [[nodiscard]] bool Close() { return HoldersOf(state_.fetch_or(kClosed)) == 0; }
  void Open();
  bool has_holders() const { return HoldersOf(state_) != 0; }
  bool closed() const { return state_ >= kClosed; }
  bool owes_collection() const { return (state_ & kClosed) != 0; }

 private:
  static constexpr uint64_t kClosed = uint64_t{1} << 31;
  static constexpr uint64_t kClaim = kClosed << 1;

  static uint64_t HoldersOf(uint64_t state) { return state % kClosed; }
  template <typename Condition>
  bool Await(Mutator& self, Condition done);
  void Notify();

  Host& host_;
  // The sum of the number of holders, of kClosed if Close is in force, and of kClaim for each
  // Claim.
  std::atomic<uint64_t> state_{0};
  // It guards no field. It only keeps a waiter from missing the notice of a change in `state_`.
  Mutex mutex_{LockRank::kGcLocker};
  CondVar changed_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_GC_LOCKER_H_
