#include <memory>
#include <utility>

#include "gc/core/pages.h"
#include "gc/workgang/os_thread.h"
#include "runtime/thread/lifecycle.h"

namespace gangway {
namespace {

// Java and the VM run on the JavaThread's own stack.
constexpr size_t kOsStackBytes = size_t{256} << 10;
constexpr size_t kMaxSpare = 8;
constexpr std::chrono::milliseconds kLinger{10};

}  // namespace

bool ThreadStarter::Spawn(std::function<void()> body) {
  {
    std::unique_lock lock(mutex_);
    if (!closed_ && bodies_.size() < lingering_) {
      bodies_.push_back(std::move(body));
      lock.unlock();
      offered_.notify_one();
      return true;
    }
  }

  struct Start {
    ThreadStarter& starter;
    std::function<void()> body;
  };
  auto run = [](void* argument) -> void* {
    std::unique_ptr<Start> start(static_cast<Start*>(argument));
    while (start->body) {
      std::exchange(start->body, nullptr)();
      start->body = start->starter.AwaitBody();
    }
    start->starter.OnEnded();
    return nullptr;
  };

  auto* start = new Start{*this, std::move(body)};
  std::lock_guard lock(mutex_);
  bool started = !closed_ && gc::StartPthread(kOsStackBytes, run, start);
  if (started) {
    ++alive_;
  } else {
    delete start;
  }
  return started;
}

std::function<void()> ThreadStarter::AwaitBody() {
  std::unique_lock lock(mutex_);
  if (lingering_ == kMaxSpare) return nullptr;
  ++lingering_;
  offered_.wait_for(lock, kLinger, [this] { return closed_ || !bodies_.empty(); });
  --lingering_;
  std::function<void()> body;
  if (!bodies_.empty()) {
    body = std::move(bodies_.back());
    bodies_.pop_back();
  } else if (lingering_ == 0) {
    for (std::span<char> mapping : spare_stacks_) gc::UnmapPages(mapping.data(), mapping.size());
    spare_stacks_.clear();
  }
  return body;
}

bool ThreadStarter::KeepStack(std::span<char> mapping) {
  std::lock_guard lock(mutex_);
  if (spare_stacks_.size() == kMaxSpare) return false;
  spare_stacks_.push_back(mapping);
  return true;
}

char* ThreadStarter::TakeStack(size_t bytes) {
  std::lock_guard lock(mutex_);
  if (spare_stacks_.empty() || spare_stacks_.back().size() != bytes) return nullptr;
  char* mapping = spare_stacks_.back().data();
  spare_stacks_.pop_back();
  return mapping;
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
  offered_.notify_all();
  ended_.wait(lock, [this] { return alive_ == 0; });
  if (last_ended_) pthread_join(*last_ended_, nullptr);
  last_ended_.reset();
}

}  // namespace gangway
