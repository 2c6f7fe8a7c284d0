#include "runtime/vm/heap_host.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/os/write_signals.h"
#include "base/status.h"
#include "runtime/options/options.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

JavaThread& AsThread(gc::Mutator& mutator) { return static_cast<JavaThread&>(mutator); }

}  // namespace

HeapHost::~HeapHost() {
  if (log_file_ >= 0) close(log_file_);
}

absl::Status HeapHost::OpenLog() {
  if (vm_.options().heap.log_level == gc::LogLevel::kOff) return absl::OkStatus();
  const std::string& path = vm_.options().gc_log_path;
  if (path.empty() || path == "/dev/stderr") {
    log_file_ = fcntl(path.empty() ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  } else {
    log_file_ = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  }
  if (log_file_ >= 0) return absl::OkStatus();
  return InvalidArgumentError(Cat("cannot write the GC log to '", path, "': ", std::strerror(errno),
                                  ". Name a file in a writable folder with -Xlog:gc:file=PATH."));
}

void HeapHost::Log(std::string_view line) {
  const WriteSignalGuard guard;
  // A log that cannot be written must not stop a collection.
  [[maybe_unused]] ssize_t written = write(log_file_, line.data(), line.size());
}

void HeapHost::StopTheWorld(gc::Mutator* self) {
  vm_.threads().StopTheWorld(static_cast<JavaThread*>(self));
}

void HeapHost::ResumeTheWorld(gc::Mutator* self) {
  vm_.threads().ResumeTheWorld(static_cast<JavaThread*>(self));
}

void HeapHost::BeginBlocking(gc::Mutator& self) { AsThread(self).BeginBlocking(); }

void HeapHost::EndBlocking(gc::Mutator& self) { AsThread(self).EndBlocking(); }

bool HeapHost::IsCancelled(gc::Mutator& self) { return AsThread(self).ShouldGiveUpAllocating(); }

void HeapHost::VisitRoots(gc::Mutator& mutator, gc::RootVisitor& visitor) {
  VisitThreadRoots(AsThread(mutator), visitor);
}

void VisitThreadRoots(JavaThread& thread, gc::RootVisitor& visitor) {
  std::array<Object**, 128> batch;
  size_t count = 0;
  auto add = [&](Object** slot) {
    if (*slot == nullptr) return;
    batch[count++] = slot;
    if (count == batch.size()) visitor.Visit({batch.data(), std::exchange(count, 0)});
  };
  add(&thread.exception);
  add(&thread.virtual_thread);
  add(&thread.scoped_value_cache);
  for (JavaThread::LocalRoot* local = thread.locals; local != nullptr; local = local->previous)
    add(&local->object);
  for (HeldLock& held : thread.locks) add(&held.object);
  thread.vm().engine().VisitReferences(thread, add);
  if (count != 0) visitor.Visit({batch.data(), count});
}

bool HeapHost::NearLimit(gc::Mutator& self, size_t bytes) {
  return RetryHeapAllocation(AsThread(self)) || vm_.observer().OnNearLimit(AsThread(self), bytes);
}

void HeapHost::OnEvent(const gc::Event& event) {
  if (event.live_bytes_known) vm_.new_metadata_bytes = 0;
  vm_.observer().OnGcEvent(vm_, event);
}

void HeapHost::OnPhase(const gc::PhaseTime& phase) { vm_.observer().OnGcPhase(vm_, phase); }

void HeapHost::OnRegions(const gc::RegionMap& map) { vm_.observer().OnRegions(vm_, map); }

void HeapHost::OnUsage(const gc::HeapUsage& usage) { vm_.observer().OnHeapUsage(vm_, usage); }

void HeapHost::OnReferencesPending() { vm_.library().OnReferencesPending(vm_); }

void HeapHost::OnWeakRootsCleared() { vm_.weak_roots_cleared = true; }

}  // namespace gangway
