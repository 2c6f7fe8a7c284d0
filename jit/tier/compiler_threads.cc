#include "jit/tier/compiler_threads.h"

#include <algorithm>
#include <list>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/os/control_groups.h"
#include "base/os/cores.h"
#include "base/os/per_process.h"
#include "base/os/threads.h"
#include "base/sizes.h"

namespace gangway::jit {

class CompilerThreads {
 public:
  bool Ask(CompilerClient& client) {
    ScopedLock lock(mutex_);
    if (client.has_left_) return false;
    if (!std::exchange(client.has_joined_, true)) ++clients_;
    if (std::exchange(client.has_work_, true)) return alive_ != 0;
    if (client.is_being_served_) {
      has_work_.NotifyAll();
      return true;
    }
    waiting_.push_back(&client);
    if (idle_ != 0) {
      has_work_.NotifyOne();
    } else if (alive_ < most_threads_) {
      Start();
    }
    if (alive_ != 0) return true;
    waiting_.pop_back();
    return client.has_work_ = false;
  }

  void Remove(CompilerClient& client) {
    ScopedLock lock(mutex_);
    client.has_left_ = true;
    if (!std::exchange(client.has_joined_, false)) return;
    if (client.is_being_served_) has_work_.NotifyAll();
    while (client.is_being_served_) has_changed_.Wait(mutex_);
    std::erase(waiting_, &client);
    if (--clients_ != 0) return;
    has_work_.NotifyAll();
    while (clients_ == 0 && alive_ != 0) has_changed_.Wait(mutex_);
    JoinEnded();
  }

 private:
  static constexpr size_t kStackBytes = 512 * kKiB;

  void Start() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    JoinEnded();
    auto main = [](void* self) -> void* {
      SetCurrentThreadName("gw-compiler");
      static_cast<CompilerThreads*>(self)->Serve();
      return nullptr;
    };
    if (StartPthread(kStackBytes, main, this)) ++alive_;
  }

  // They need the lock no more.
  void JoinEnded() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    for (const pthread_t thread : std::exchange(ended_, {})) pthread_join(thread, nullptr);
  }

  void Serve() {
    ScopedLock lock(mutex_);
    while (CompilerClient* client = AwaitClient()) {
      client->has_work_ = false;
      client->is_being_served_ = true;
      lock.Unlock();
      const bool has_more = client->CompileNext();
      lock.Lock();
      if (!has_more && !AwaitMoreFrom(*client)) {
        lock.Unlock();
        client->Rest();
        lock.Lock();
      }
      client->is_being_served_ = false;
      client->has_work_ = client->has_work_ || has_more;
      if (client->has_work_ && !client->has_left_) waiting_.push_back(client);
      if (client->has_left_) has_changed_.NotifyAll();
    }
    --alive_;
    ended_.push_back(pthread_self());
    has_changed_.NotifyAll();
  }

  // Methods get hot in bursts. What a client has set up for compiling costs more to make than a
  // small method does to compile, so it is kept through the short gaps.
  bool AwaitMoreFrom(const CompilerClient& client) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const Deadline end = DeadlineAfter(std::chrono::milliseconds(10));
    ++idle_;
    while (!client.has_work_ && !client.has_left_ && waiting_.empty() &&
           has_work_.WaitUntil(mutex_, end)) {
    }
    --idle_;
    return client.has_work_;
  }

  CompilerClient* AwaitClient() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const Deadline end = DeadlineAfter(std::chrono::nanoseconds(kIdleThreadNanos));
    ++idle_;
    while (waiting_.empty() && clients_ != 0 && has_work_.WaitUntil(mutex_, end)) {
    }
    --idle_;
    if (waiting_.empty()) return nullptr;
    CompilerClient* client = waiting_.front();
    waiting_.pop_front();
    return client;
  }

  const uint32_t most_threads_ =
      std::clamp(std::min(ProcessorCount(), LimitsOfProcess().processors) / 2, 1U, 8U);
  Mutex mutex_{LockRank::kCompilerThreads};
  CondVar has_work_;
  CondVar has_changed_;
  std::list<CompilerClient*> waiting_ ABSL_GUARDED_BY(mutex_);
  std::vector<pthread_t> ended_ ABSL_GUARDED_BY(mutex_);
  uint32_t clients_ ABSL_GUARDED_BY(mutex_) = 0;
  uint32_t alive_ ABSL_GUARDED_BY(mutex_) = 0;
  uint32_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
};

bool CompilerClient::AskForThread() { return PerProcess<CompilerThreads>().Ask(*this); }
void CompilerClient::Leave() { PerProcess<CompilerThreads>().Remove(*this); }

}  // namespace gangway::jit
