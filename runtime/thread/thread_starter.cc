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
constexpr size_t kGuardBytes = gc::kPageBytes;

void Unmap(std::span<char> mapping) {
  if (!mapping.empty()) gc::UnmapPages(mapping.data(), mapping.size());
}

// The C library would keep the stacks of ended threads, each with a few resident pages, beyond the
// end of the VM. Empty if the system refuses.
std::span<char> MapOsStack() {
  const size_t bytes = gc::AlignUp(kOsStackBytes + gc::ThreadLocalBytes(), gc::kPageBytes);
  char* start = gc::ReservePages(kGuardBytes + bytes);
  if (start == nullptr) return {};
  const std::span mapping(start, kGuardBytes + bytes);
  if (gc::CommitPages(start + kGuardBytes, bytes)) return mapping;
  Unmap(mapping);
  return {};
}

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
    std::span<char> stack;
  };
  auto run = [](void* argument) -> void* {
    std::unique_ptr<Start> start(static_cast<Start*>(argument));
    while (start->body) {
      std::exchange(start->body, nullptr)();
      start->body = start->starter.AwaitBody();
    }
    start->starter.OnEnded(start->stack);
    return nullptr;
  };

  const std::span<char> stack = MapOsStack();
  if (stack.empty()) return false;
  auto* start = new Start{*this, std::move(body), stack};
  std::lock_guard lock(mutex_);
  bool started =
      !closed_ && gc::StartPthread(kOsStackBytes, run, start, stack.data() + kGuardBytes);
  if (started) {
    ++alive_;
  } else {
    delete start;
    Unmap(stack);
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
    for (std::span<char> mapping : spare_stacks_) Unmap(mapping);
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

void ThreadStarter::OnEnded(std::span<char> stack) {
  std::optional<pthread_t> earlier;
  std::span<char> earlier_stack;
  {
    std::lock_guard lock(mutex_);
    earlier = std::exchange(last_ended_, pthread_self());
    earlier_stack = std::exchange(stack_of_last_ended_, stack);
    --alive_;
    ended_.notify_all();
  }
  if (earlier) pthread_join(*earlier, nullptr);
  Unmap(earlier_stack);
}

void ThreadStarter::JoinAll() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  offered_.notify_all();
  ended_.wait(lock, [this] { return alive_ == 0; });
  if (last_ended_) pthread_join(*last_ended_, nullptr);
  last_ended_.reset();
  Unmap(std::exchange(stack_of_last_ended_, {}));
}

}  // namespace gangway
