// A collector's thread that exists only while it has work. It runs one function, its step, whenever
// it is woken, and at the time that the last step asked for. It starts when first woken and leaves
// when long idle, so an idle VM needs no thread.
#ifndef GANGWAY_GC_WORKGANG_BACKGROUND_THREAD_H_
#define GANGWAY_GC_WORKGANG_BACKGROUND_THREAD_H_

#include <cstdint>
#include <functional>
#include <utility>

#include "base/memory/memory_account.h"
#include "base/mutex.h"
#include "gc/workgang/os_thread.h"

namespace gangway::gc {

class BackgroundThread {
 public:
  // Returns the NowNanos() at which to run again, or kNever.
  using Step = std::function<int64_t()>;

  BackgroundThread(const char* name, MemoryAccount& account, CpuAccount& cpu, Step step)
      : name_(name), step_(std::move(step)), thread_(account, cpu) {}
  ~BackgroundThread() { Stop(); }

  // False if the step will not run, because Stop was called or the system has no thread to give.
  bool Wake();
  // Ends the thread for good, after waiting for a running step.
  void Stop();

 private:
  void Serve();

  const char* const name_;
  const Step step_;
  Mutex mutex_{LockRank::kBackgroundThread};
  CondVar changed_;
  int waker_core_ ABSL_GUARDED_BY(mutex_) = -1;
  bool running_ ABSL_GUARDED_BY(mutex_) = false;
  bool woken_ ABSL_GUARDED_BY(mutex_) = false;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
  // It is started under the lock. Stop joins it without, once nobody can start it again.
  OsThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_BACKGROUND_THREAD_H_
