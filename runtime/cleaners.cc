#include "runtime/cleaners.h"

#include <chrono>
#include <thread>
#include <utility>

#include "gc/heap.h"
#include "gc/off_heap_allocator.h"
#include "runtime/link/class_loading.h"
#include "runtime/object/fields.h"
#include "runtime/thread/library_daemons.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

using std::chrono::steady_clock;

constexpr auto kTimeBetweenLooks = std::chrono::microseconds(200);
// A daemon may be waiting for a lock that the caller, or a suspended task, holds.
constexpr auto kPatience = std::chrono::seconds(1);

const Class* InitializedBootClass(JavaThread& thread, std::string_view name) {
  const Class* type = FindLoadedClass(thread, *thread.universe().boot_loader, name);
  return type != nullptr && type->is_initialized() ? type : nullptr;
}

// The handler takes the pending references and says that it is active, both under one lock. So if
// these three are read in this order, it cannot slip between them.
bool IsHandlerBusy(JavaThread& thread) {
  const Class* type = InitializedBootClass(thread, "java/lang/ref/Reference");
  if (type == nullptr) return false;
  if (thread.heap->HasPendingReferences()) return true;
  auto* lock = GetStatic<Object*>(thread, *type, "processPendingLock");
  return (lock->header().load() & gc::header::kTagMask) != gc::header::kUnlocked ||
         GetStatic<bool>(thread, *type, "processPendingActive");
}

// It has finished once its queue is empty and it is waiting on that queue again.
bool IsCommonCleanerBusy(JavaThread& thread) {
  const Class* factory = InitializedBootClass(thread, "jdk/internal/ref/CleanerFactory");
  if (factory == nullptr) return false;
  auto* cleaner =
      GetField<Object*>(thread, GetStatic<Object*>(thread, *factory, "commonCleaner"), "impl");
  auto* queue = GetField<Object*>(thread, cleaner, "queue");
  if (GetField<Object*>(thread, queue, "head") != nullptr) return true;
  bool busy = false;
  thread.vm().threads().ForEach([&](JavaThread& other) {
    Object* daemon = other.is_library_daemon ? GetRoot(thread, other.object_root) : nullptr;
    if (daemon == nullptr || thread.ClassOf(daemon).name() != "jdk/internal/misc/InnocuousThread")
      return;
    busy = GetRoot(thread, other.monitor_root) != GetField<Object*>(thread, queue, "lock");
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
  if (thread.is_library_daemon || thread.object_root == 0) return;
  uint64_t reclaims = vm.memory().reclaim_count();
  steady_clock::time_point last_progress = steady_clock::now();
  while (vm.off_heap().HasBlocks() && (IsHandlerBusy(thread) || IsCommonCleanerBusy(thread)) &&
         !enough() && !thread.ShouldGiveUpAllocating()) {
    WakeLibraryDaemons(vm);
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
