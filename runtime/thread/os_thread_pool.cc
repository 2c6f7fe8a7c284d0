#include "runtime/thread/os_thread_pool.h"

#include <memory>
#include <utility>

#include "base/mutex.h"
#include "base/os/pages.h"
#include "base/os/threads.h"

namespace gangway {
namespace {

// Java and the VM run on the JavaThread's own stack.
constexpr size_t kOsStackBytes = size_t{256} << 10;
constexpr size_t kMaxSpare = 8;
constexpr std::chrono::milliseconds kLinger{10};
constexpr size_t kGuardBytes = kPageBytes;

void Unmap(std::span<char> mapping) {
  if (!mapping.empty()) UnmapPages(mapping.data(), mapping.size());
}

// The C library would keep the stacks of ended threads, each with a few resident pages, beyond the
// end of the VM. Empty if the system refuses.
std::span<char> MapOsStack() {
  const size_t bytes = AlignUp(kOsStackBytes + ThreadLocalBytes(), kPageBytes);
  char* start = ReservePages(kGuardBytes + bytes);
  if (start == nullptr) return {};
  const std::span mapping(start, kGuardBytes + bytes);
  if (CommitPages(start + kGuardBytes, bytes)) return mapping;
  Unmap(mapping);
  return {};
}

}  // namespace

bool OsThreadPool::Spawn(std::function<void()> body) {
  {
    ScopedLock lock(mutex_);
    if (!closed_ && bodies_.size() < lingering_) {
      bodies_.push_back(std::move(body));
      lock.Unlock();
      offered_.NotifyOne();
      return true;
    }
  }

  struct Start {
    OsThreadPool& pool;
    std::function<void()> body;
    std::span<char> stack;
  };
  auto run = [](void* argument) -> void* {
    std::unique_ptr<Start> start(static_cast<Start*>(argument));
    while (start->body) {
      std::exchange(start->body, nullptr)();
      start->body = start->pool.AwaitBody();
    }
    start->pool.OnEnded(start->stack);
    return nullptr;
  };

  const std::span<char> stack = MapOsStack();
  if (stack.empty()) return false;
  auto* start = new Start{*this, std::move(body), stack};
  ScopedLock lock(mutex_);
  bool started = !closed_ && StartPthread(kOsStackBytes, run, start, stack.data() + kGuardBytes);
  if (started) {
    ++alive_;
  } else {
    delete start;
    Unmap(stack);
  }
  return started;
}

std::function<void()> OsThreadPool::AwaitBody() {
  ScopedLock lock(mutex_);
  if (lingering_ == kMaxSpare) return nullptr;
  ++lingering_;
  const Deadline leave_at = DeadlineAfter(kLinger);
  while (!closed_ && bodies_.empty() && offered_.WaitUntil(mutex_, leave_at)) {
  }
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

bool OsThreadPool::KeepStack(std::span<char> mapping) {
  ScopedLock lock(mutex_);
  if (spare_stacks_.size() == kMaxSpare) return false;
  spare_stacks_.push_back(mapping);
  return true;
}

char* OsThreadPool::TakeStack(size_t bytes) {
  ScopedLock lock(mutex_);
  if (spare_stacks_.empty() || spare_stacks_.back().size() != bytes) return nullptr;
  char* mapping = spare_stacks_.back().data();
  spare_stacks_.pop_back();
  return mapping;
}

void OsThreadPool::OnEnded(std::span<char> stack) {
  std::optional<pthread_t> earlier;
  std::span<char> earlier_stack;
  {
    ScopedLock lock(mutex_);
    earlier = std::exchange(last_ended_, pthread_self());
    earlier_stack = std::exchange(stack_of_last_ended_, stack);
    --alive_;
    ended_.NotifyAll();
  }
  if (earlier) pthread_join(*earlier, nullptr);
  Unmap(earlier_stack);
}

void OsThreadPool::JoinAll() {
  ScopedLock lock(mutex_);
  closed_ = true;
  offered_.NotifyAll();
  while (alive_ != 0) ended_.Wait(mutex_);
  if (last_ended_) pthread_join(*last_ended_, nullptr);
  last_ended_.reset();
  Unmap(std::exchange(stack_of_last_ended_, {}));
}

}  // namespace gangway
