#include "runtime/jdk/threads/cleaners.h"

#include <chrono>
#include <thread>
#include <utility>

#include "base/memory/off_heap_allocator.h"
#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/object/fields.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using std::chrono::steady_clock;

constexpr auto kTimeBetweenLooks = std::chrono::microseconds(200);
// A daemon may be waiting for a lock that the caller, or a suspended task, holds.
constexpr auto kPatience = std::chrono::seconds(1);

bool IsInitialized(JavaThread& thread, jdk::ClassBinding binding) {
  const Class* type = FindLoadedClass(thread, binding);
  return type != nullptr && type->is_initialized();
}

// The handler takes the pending references and says that it is active, both under one lock. So if
// these three are read in this order, it cannot slip between them.
bool IsHandlerBusy(JavaThread& thread) {
  if (!IsInitialized(thread, jdk::kReference)) return false;
  if (thread.heap->HasPendingReferences()) return true;
  auto* lock = GetStatic(thread, jdk::kReferencePendingLock);
  return (lock->header().load() & gc::header::kTagMask) != gc::header::kUnlocked ||
         GetStatic(thread, jdk::kReferencePendingActive);
}

// It has finished once its queue is empty and it is waiting on that queue again.
bool IsCommonCleanerBusy(JavaThread& thread) {
  const NoSafepointScope no_safepoint(thread);
  if (!IsInitialized(thread, jdk::kCleanerFactory)) return false;
  Object* cleaner =
      GetField(thread, GetStatic(thread, jdk::kCleanerFactoryCommon), jdk::kCleanerImplementation);
  Object* queue = GetField(thread, cleaner, jdk::kCleanerImplQueue);
  if (GetField(thread, queue, jdk::kReferenceQueueHead) != nullptr) return true;
  bool busy = false;
  thread.vm().threads().ForEach([&](JavaThread& other) {
    Object* daemon =
        other.identity.is_library_daemon ? GetRoot(thread, other.identity.object_root) : nullptr;
    if (!IsInstance(thread, daemon, jdk::kInnocuousThread)) return;
    busy = GetRoot(thread, other.waits.monitor_root) !=
           GetField(thread, queue, jdk::kReferenceQueueLock);
  });
  return busy;
}

}  // namespace

// The daemons run the library's own loops, which tell nobody when they have caught up. The caller
// may also be anywhere that allocates, where a task must not be suspended and a wake that is meant
// for an outer wait must not be used up. So this sleeps and looks again.
void AwaitCleaners(JavaThread& thread, absl::FunctionRef<bool()> enough) {
  Vm& vm = thread.vm();
  // A thread that has no root yet is still being added, perhaps in order to start the daemons.
  if (thread.identity.is_library_daemon || thread.identity.object_root == 0) return;
  uint64_t reclaims = vm.memory().reclaim_count();
  steady_clock::time_point last_progress = steady_clock::now();
  while (vm.off_heap().HasBlocks() && (IsHandlerBusy(thread) || IsCommonCleanerBusy(thread)) &&
         !enough() && !thread.ShouldGiveUpAllocating()) {
    vm.Part<LibraryDaemons>().Wake();
    {
      BlockingRegion blocking(thread);
      std::this_thread::sleep_for(kTimeBetweenLooks);
    }
    const uint64_t latest = vm.memory().reclaim_count();
    if (std::exchange(reclaims, latest) != latest) last_progress = steady_clock::now();
    if (steady_clock::now() - last_progress > kPatience) break;
  }
}

}  // namespace gangway
