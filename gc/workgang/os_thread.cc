#include "gc/workgang/os_thread.h"

#include <link.h>
#include <sched.h>

#include <chrono>
#include <csignal>
#include <span>
#include <utility>

#include "gc/workgang/cores.h"

namespace gangway::gc {
namespace {

constexpr size_t kStackBytes = size_t{512} << 10;
// No collector recurses, so this is all that its stack will touch.
constexpr size_t kTouchedStackBytes = size_t{32} << 10;

size_t ChargedBytes() { return kTouchedStackBytes + ThreadLocalBytes(); }

int AddThreadLocals(dl_phdr_info* module, size_t /*size*/, void* total) {
  for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (segment.p_type == PT_TLS) *static_cast<size_t*>(total) += segment.p_memsz + segment.p_align;
  }
  return 0;
}

}  // namespace

// A library that is loaded later keeps its data on the heap, so one look is enough.
size_t ThreadLocalBytes() {
  static const size_t kTotal = [] {
    size_t total = 0;
    dl_iterate_phdr(AddThreadLocals, &total);
    return total;
  }();
  return kTotal;
}

std::optional<pthread_t> StartPthread(size_t stack_bytes, void* (*main)(void*), void* argument,
                                      char* own_stack) {
  // A fault is the thread's own.
  sigset_t blocked;
  sigfillset(&blocked);
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // The C library takes the thread-local data out of the stack.
  stack_bytes += ThreadLocalBytes();
  int error = own_stack == nullptr ? pthread_attr_setstacksize(&attributes, stack_bytes)
                                   : pthread_attr_setstack(&attributes, own_stack, stack_bytes);
  if (error == 0 && OffCore::IsInForce()) {
    const cpu_set_t cores = AllowedCores();
    error = pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
  }
  pthread_t thread;
  // The thread inherits the mask. A host's sanitizer would override one given as an attribute.
  sigset_t own;
  pthread_sigmask(SIG_SETMASK, &blocked, &own);
  if (error == 0) error = pthread_create(&thread, &attributes, main, argument);
  pthread_sigmask(SIG_SETMASK, &own, nullptr);
  pthread_attr_destroy(&attributes);
  return error == 0 ? std::optional(thread) : std::nullopt;
}

bool OsThread::Start(const char* name, std::function<void()> body) {
  Join();
  name_ = name;
  body_ = std::move(body);
  handle_ = StartPthread(kStackBytes, Main, this);
  if (handle_) account_.Charge(ChargedBytes());
  return handle_.has_value();
}

void OsThread::Join() {
  if (!handle_) return;
  pthread_join(*handle_, nullptr);
  handle_.reset();
  account_.Release(ChargedBytes());
}

void* OsThread::Main(void* thread) {
  auto* self = static_cast<OsThread*>(thread);
  pthread_setname_np(pthread_self(), self->name_);
  self->body_();
  return nullptr;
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
