#include "gc/workgang/os_thread.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <utility>

namespace gangway::gc {
namespace {

constexpr size_t kStackBytes = size_t{512} << 10;
// No collector recurses, so this is all that its stack will touch.
constexpr size_t kChargedStackBytes = size_t{32} << 10;

}  // namespace

bool OsThread::Start(const char* name, std::function<void()> body) {
  Join();
  name_ = name;
  body_ = std::move(body);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  sigset_t all;
  sigfillset(&all);
  pthread_attr_setsigmask_np(&attributes, &all);
  joinable_ = pthread_create(&handle_, &attributes, Main, this) == 0;
  pthread_attr_destroy(&attributes);
  if (joinable_) account_.Charge(kChargedStackBytes);
  return joinable_;
}

void OsThread::Join() {
  if (!std::exchange(joinable_, false)) return;
  pthread_join(handle_, nullptr);
  account_.Release(kChargedStackBytes);
}

void* OsThread::Main(void* thread) {
  auto* self = static_cast<OsThread*>(thread);
  pthread_setname_np(pthread_self(), self->name_);
  self->body_();
  return nullptr;
}

uint32_t ProcessorCount() {
  cpu_set_t set;
  CPU_ZERO(&set);
  sched_getaffinity(0, sizeof set, &set);
  return static_cast<uint32_t>(std::max(CPU_COUNT(&set), 1));
}

void WaitUntil(std::condition_variable& condition, std::unique_lock<std::mutex>& lock,
               int64_t deadline) {
  condition.wait_for(lock, std::chrono::nanoseconds(deadline - NowNanos()));
}

void BackOff(uint32_t round) {
  constexpr uint32_t kSpinRounds = 2000;
  constexpr uint32_t kYieldRounds = 6000;
  if (round < kSpinRounds) return;
  if (round < kYieldRounds) {
    sched_yield();
    return;
  }
  timespec nap{.tv_sec = 0, .tv_nsec = 50 * kMicrosecond};
  nanosleep(&nap, nullptr);
}

}  // namespace gangway::gc
