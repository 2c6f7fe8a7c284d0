#include "base/os/threads.h"

#include <link.h>
#include <sched.h>

#include <chrono>
#include <csignal>
#include <span>
#include <thread>
#include <utility>

#include "base/os/cores.h"

namespace gangway {
namespace {

int AddThreadLocals(dl_phdr_info* module, size_t /*size*/, void* total) {
  for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (segment.p_type == PT_TLS) *static_cast<size_t*>(total) += segment.p_memsz + segment.p_align;
  }
  return 0;
}

}  // namespace

// A library that is loaded later keeps its thread-local data on the heap, so this is computed once.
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
  // The signals of a fault stay unblocked, since only the faulting thread can take them.
  sigset_t blocked;
  sigfillset(&blocked);
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // The C library takes the thread-local data out of the stack.
  stack_bytes += ThreadLocalBytes();
  int error = own_stack == nullptr ? pthread_attr_setstacksize(&attributes, stack_bytes)
                                   : pthread_attr_setstack(&attributes, own_stack, stack_bytes);
  if (error == 0 && AvoidCoreScope::IsInForce()) {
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

void SetCurrentThreadName(const char* name) { pthread_setname_np(pthread_self(), name); }

std::array<char, 16> CurrentThreadName() {
  std::array<char, 16> name{};
  pthread_getname_np(pthread_self(), name.data(), name.size());
  return name;
}

void SleepNanos(int64_t nanos) { std::this_thread::sleep_for(std::chrono::nanoseconds(nanos)); }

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

}  // namespace gangway
