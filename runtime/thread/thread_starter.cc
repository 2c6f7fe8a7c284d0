#include <csignal>
#include <memory>
#include <utility>

#include "runtime/thread/lifecycle.h"

namespace gangway {
namespace {

// Java and the VM run on the JavaThread's own stack.
constexpr size_t kOsStackBytes = size_t{256} << 10;

}  // namespace

bool ThreadStarter::Spawn(std::function<void()> body) {
  struct Start {
    ThreadStarter& starter;
    std::function<void()> body;
  };
  auto run = [](void* argument) -> void* {
    std::unique_ptr<Start> start(static_cast<Start*>(argument));
    std::exchange(start->body, nullptr)();
    start->starter.OnEnded();
    return nullptr;
  };

  // The host's signals stay with the host's threads; a fault is the thread's own.
  sigset_t blocked;
  sigfillset(&blocked);
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kOsStackBytes);
  pthread_attr_setsigmask_np(&attributes, &blocked);

  auto* start = new Start{*this, std::move(body)};
  std::lock_guard lock(mutex_);
  pthread_t thread;
  bool started = !closed_ && pthread_create(&thread, &attributes, run, start) == 0;
  pthread_attr_destroy(&attributes);
  if (started) {
    ++alive_;
  } else {
    delete start;
  }
  return started;
}

void ThreadStarter::OnEnded() {
  std::optional<pthread_t> earlier;
  {
    std::lock_guard lock(mutex_);
    earlier = std::exchange(last_ended_, pthread_self());
    --alive_;
    ended_.notify_all();
  }
  if (earlier) pthread_join(*earlier, nullptr);
}

void ThreadStarter::JoinAll() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  ended_.wait(lock, [this] { return alive_ == 0; });
  if (last_ended_) pthread_join(*last_ended_, nullptr);
  last_ended_.reset();
}

}  // namespace gangway
