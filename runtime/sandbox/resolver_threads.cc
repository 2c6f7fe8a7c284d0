#include "runtime/sandbox/resolver_threads.h"

#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "base/mutex.h"
#include "base/os/threads.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// A VM's look-ups beyond these wait their turn. Those that it has given up on count too.
constexpr int kMostThreads = 8;
constexpr size_t kStackBytes = 512 * kKiB;

struct Job {
  std::function<void()> work;
  JavaThread* waiter;  // Null once the work is done, or the waiter has gone.
};

// A thread lasts only while there are jobs, and shares this with the VM.
struct Queue {
  Mutex mutex{LockRank::kNameLookUps};
  std::list<std::shared_ptr<Job>> jobs ABSL_GUARDED_BY(mutex);
  int threads ABSL_GUARDED_BY(mutex) = 0;
};

struct Resolver : VmPart {
  static constexpr PartId kId = PartId::kResolver;
  explicit Resolver(Vm& /*vm*/) {}

  const std::shared_ptr<Queue> queue = std::make_shared<Queue>();
};

void* Serve(void* share) {
  SetCurrentThreadName("gw-resolver");
  const std::unique_ptr<std::shared_ptr<Queue>> owned(static_cast<std::shared_ptr<Queue>*>(share));
  Queue& queue = **owned;
  ScopedLock lock(queue.mutex);
  while (!queue.jobs.empty()) {
    const std::shared_ptr<Job> job = std::move(queue.jobs.front());
    queue.jobs.pop_front();
    lock.Unlock();
    job->work();
    lock.Lock();
    if (JavaThread* waiter = std::exchange(job->waiter, nullptr)) waiter->Wake();
  }
  --queue.threads;
  return nullptr;
}

bool StartThread(const std::shared_ptr<Queue>& queue) {
  auto* share = new std::shared_ptr(queue);
  const std::optional<pthread_t> thread = StartPthread(kStackBytes, Serve, share);
  if (thread) {
    pthread_detach(*thread);
  } else {
    delete share;
  }
  return thread.has_value();
}

}  // namespace

bool RunOnResolverThread(JavaThread& thread, std::function<void()> work) {
  const std::shared_ptr<Queue>& shared = thread.vm().Part<Resolver>().queue;
  Queue& queue = *shared;
  const auto job = std::make_shared<Job>(Job{std::move(work), &thread});
  ScopedLock lock(queue.mutex);
  if (queue.threads < kMostThreads && StartThread(shared)) ++queue.threads;
  if (queue.threads == 0) return false;
  queue.jobs.push_back(job);
  bool may_go_on = true;
  while (may_go_on && job->waiter != nullptr) {
    lock.Unlock();
    may_go_on = thread.Block();
    lock.Lock();
  }
  if (std::exchange(job->waiter, nullptr) != nullptr) queue.jobs.remove(job);
  return may_go_on;
}

}  // namespace gangway
