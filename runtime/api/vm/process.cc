#include "runtime/api/vm/process.h"

#include <pthread.h>

#include <atomic>
#include <memory>

#include "base/mutex.h"
#include "runtime/api/calls/host_context.h"
#include "runtime/api/vm/embedding.h"

namespace gangway {
namespace {

Process* current_process;
pthread_key_t exit_key;

void OnThreadExit(void* value) {
  std::unique_ptr<HostThread> host(static_cast<HostThread*>(value));
  caller_state = {};
  std::unordered_map<gw_vm*, HostContext*> contexts;
  {
    ScopedLock lock(Process::Get().attach_mutex);
    ScopedLock host_lock(host->mutex);
    contexts.swap(host->contexts);
    for (auto [vm, context] : contexts) {
      vm->host_threads.erase(host.get());
      ++vm->leaving_threads;
    }
  }
  for (auto [vm, context] : contexts) {
    context->Retire();
    --vm->leaving_threads;
  }
}

// The child starts afresh, since the parent's locks may be held by threads that it lacks.
void OnForkInChild() {
  current_process = new Process;
  caller_state = {};
  pthread_setspecific(exit_key, nullptr);
}

}  // namespace

constinit thread_local CallerState caller_state = {};

Process& Process::Get() {
  [[maybe_unused]] static const bool kStarted = [] {
    current_process = new Process;
    pthread_key_create(&exit_key, OnThreadExit);
    return pthread_atfork(nullptr, nullptr, OnForkInChild) == 0;
  }();
  return *current_process;
}

uint64_t Process::NextSerial() {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

// The factor is 2^64 divided by the golden ratio, whose multiples stay far apart from each other.
uint64_t HandleIds::FirstSerial() {
  return Process::NextSerial() * 0x9e3779b97f4a7c15 & ~uint64_t{kCapacity};
}

HostContext* FindAttachedContext(gw_vm& vm) {
  HostThread* host = caller_state.host;
  if (host == nullptr) return nullptr;
  ScopedLock lock(host->mutex);
  auto found = host->contexts.find(&vm);
  return found == host->contexts.end() ? nullptr : found->second;
}

void AttachContext(HostContext& context) {
  HostThread*& host = caller_state.host;
  if (host == nullptr) {
    host = new HostThread;
    pthread_setspecific(exit_key, host);
  }
  ScopedLock lock(Process::Get().attach_mutex);
  ScopedLock host_lock(host->mutex);
  GW_ASSERT(!host->contexts.contains(&context.vm));
  host->contexts[&context.vm] = &context;
  context.vm.host_threads.insert(host);
}

void DetachHostThreads(gw_vm& vm) {
  ScopedLock lock(Process::Get().attach_mutex);
  for (HostThread* host : vm.host_threads) {
    ScopedLock host_lock(host->mutex);
    host->contexts.erase(&vm);
  }
  vm.host_threads.clear();
}

}  // namespace gangway
