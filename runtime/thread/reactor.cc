#include "runtime/thread/reactor.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/os/per_process.h"
#include "base/os/threads.h"
#include "runtime/thread/java_thread.h"

namespace gangway {
namespace {

static_assert(POLLIN == EPOLLIN && POLLOUT == EPOLLOUT && POLLERR == EPOLLERR &&
              POLLHUP == EPOLLHUP);

class Reactor {
 public:
  // Gives 0 or an errno.
  int Add(JavaThread& thread, const pollfd& wanted) {
    ScopedLock lock(mutex_);
    while (is_stopping_) has_stopped_.Wait(mutex_);
    if (const int failure = thread_ ? 0 : Start(); failure != 0) return failure;
    const auto [place, is_new] = watchers_.try_emplace(wanted.fd);
    place->second.push_back({&thread, static_cast<uint32_t>(wanted.events)});
    return Arm(is_new ? EPOLL_CTL_ADD : EPOLL_CTL_MOD, wanted.fd, place->second);
  }

  // It may follow an Add that has failed.
  void Remove(JavaThread& thread, int fd) {
    ScopedLock lock(mutex_);
    const auto place = watchers_.find(fd);
    if (place == watchers_.end()) return;
    std::erase_if(place->second, [&](const Watcher& each) { return each.thread == &thread; });
    if (!place->second.empty()) return;
    (void)epoll_ctl(epoll_, EPOLL_CTL_DEL, fd, nullptr);  // It fails only if it was never added.
    watchers_.erase(place);
  }

  void StopIfIdle() {
    ScopedLock lock(mutex_);
    if (!thread_ || is_stopping_ || !watchers_.empty() || eventfd_write(stop_signal_, 1) != 0)
      return;
    is_stopping_ = true;
    const pthread_t thread = *thread_;
    lock.Unlock();
    pthread_join(thread, nullptr);
    lock.Lock();
    Clear();
    has_stopped_.NotifyAll();
  }

 private:
  struct Watcher {
    JavaThread* thread;
    uint32_t events;  // Zero once the thread has been woken.
  };

  int Start() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    // The host's function that hears of a task's wake runs on this thread.
    constexpr size_t kStackBytes = 512 * kKiB;
    auto serve = [](void* self) -> void* {
      SetCurrentThreadName("gw-reactor");
      static_cast<Reactor*>(self)->Serve();
      return nullptr;
    };
    epoll_ = epoll_create1(EPOLL_CLOEXEC);
    stop_signal_ = epoll_ < 0 ? -1 : eventfd(0, EFD_CLOEXEC);
    epoll_event stop{.events = EPOLLIN, .data = {.fd = stop_signal_}};
    int failure = EAGAIN;
    if (stop_signal_ < 0 || epoll_ctl(epoll_, EPOLL_CTL_ADD, stop_signal_, &stop) != 0) {
      failure = errno;
    } else if ((thread_ = StartPthread(kStackBytes, serve, this))) {
      return 0;
    }
    Clear();
    return failure;
  }

  void Clear() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    for (const int fd : {std::exchange(epoll_, -1), std::exchange(stop_signal_, -1)}) {
      if (fd >= 0) close(fd);
    }
    watchers_ = decltype(watchers_)();
    thread_.reset();
    is_stopping_ = false;
  }

  // A descriptor reports once, and is then armed again for those who still wait.
  int Arm(int operation, int fd, const std::vector<Watcher>& watchers)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    epoll_event wanted{.events = EPOLLONESHOT, .data = {.fd = fd}};
    for (const Watcher& each : watchers) wanted.events |= each.events;
    return wanted.events == EPOLLONESHOT || epoll_ctl(epoll_, operation, fd, &wanted) == 0 ? 0
                                                                                           : errno;
  }

  // The lock keeps each watcher's thread alive. The event may be of an earlier descriptor with the
  // same number, which only causes a needless wake.
  void Deliver(int fd, uint32_t ready) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto place = watchers_.find(fd);
    if (place == watchers_.end()) return;
    auto wake = [&](uint32_t events) {
      for (Watcher& each : place->second) {
        if ((each.events & events) != 0 && std::exchange(each.events, 0) != 0) each.thread->Wake();
      }
    };
    wake((ready & (EPOLLERR | EPOLLHUP)) != 0 ? UINT32_MAX : ready);
    if (Arm(EPOLL_CTL_MOD, fd, place->second) != 0) wake(UINT32_MAX);
  }

  void Serve() {
    std::array<epoll_event, 128> ready;
    ScopedLock lock(mutex_);
    const int epoll = epoll_;
    while (!is_stopping_) {
      lock.Unlock();
      const int count =
          epoll_wait(epoll, ready.data(), ready.size(), kIdleThreadNanos / kMillisecond);
      lock.Lock();
      if (count == 0 && watchers_.empty() && !is_stopping_) {
        pthread_detach(pthread_self());
        return Clear();
      }
      for (const epoll_event& event : std::span(ready).first(std::max(count, 0)))
        Deliver(event.data.fd, event.events);
    }
  }

  Mutex mutex_{LockRank::kReactor};
  CondVar has_stopped_;
  std::optional<pthread_t> thread_ ABSL_GUARDED_BY(mutex_);
  bool is_stopping_ ABSL_GUARDED_BY(mutex_) = false;
  int epoll_ ABSL_GUARDED_BY(mutex_) = -1;
  int stop_signal_ ABSL_GUARDED_BY(mutex_) = -1;
  std::unordered_map<int, std::vector<Watcher>> watchers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

DescriptorWatch::DescriptorWatch(JavaThread& thread, std::span<const pollfd> events)
    : thread_(thread), events_(events) {
  for (const pollfd& each : events) {
    if (failure_ == 0) failure_ = PerProcess<Reactor>().Add(thread, each);
  }
}

DescriptorWatch::~DescriptorWatch() {
  for (const pollfd& each : events_) PerProcess<Reactor>().Remove(thread_, each.fd);
}

void StopIdleReactor() { PerProcess<Reactor>().StopIfIdle(); }

}  // namespace gangway
