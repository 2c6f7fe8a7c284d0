#ifndef GANGWAY_GC_WORKGANG_BACKGROUND_THREAD_H_
#define GANGWAY_GC_WORKGANG_BACKGROUND_THREAD_H_

#include <cstdint>
#include <functional>
#include <utility>

#include "base/memory/memory_account.h"
#include "base/mutex.h"
#include "gc/workgang/os_thread.h"

namespace gangway::gc {

// Runs a step whenever it is woken, and at the time that the last step asked
// for. The thread starts on demand and leaves when long idle.
class BackgroundThread {
 public:
  // Returns the NowNanos() at which to run again, or kNever.
  using Step = std::function<int64_t()>;

  BackgroundThread(const char* name, MemoryAccount& account, Step step)
      : name_(name), step_(std::move(step)), thread_(account) {}
  ~BackgroundThread() { Stop(); }

  // False if the step will not run: after Stop, or for want of a thread.
  bool Wake();
  // Waits for a running step.
  void Stop();

 private:
  void Serve();

  const char* const name_;
  const Step step_;
  Mutex mutex_{LockRank::kBackgroundThread};
  CondVar changed_;
  int waker_core_ = -1;
  bool running_ = false;
  bool woken_ = false;
  bool stopped_ = false;
  OsThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_BACKGROUND_THREAD_H_
