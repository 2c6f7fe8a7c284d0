#include "runtime/jdk/virtual_threads/scheduler.h"

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/lang/system.h"
#include "runtime/jdk/virtual_threads/suspended_tasks.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/thread/task/task_holders.h"
#include "runtime/thread/thread_census.h"
#include "runtime/vm/capture.h"

namespace gangway {
namespace {

// Returns what the list held, and changes it only if that was `expected`.
Object* SwapFirst(JavaThread& thread, Object* list, Object* expected, Object* value) {
  return gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    return P::CompareAndExchange(thread, list, list->elements<typename P::Field>(), expected,
                                 value);
  });
}

}  // namespace

bool IsSchedulerPool(JavaThread& thread, Object* pool) {
  return FindLoadedClass(thread, jdk::kVirtualThread) != nullptr &&
         pool == GetStatic(thread, jdk::kVirtualThreadScheduler);
}

bool IsSchedulerThread(JavaThread& thread, Object* object) {
  if (FindLoadedClass(thread, jdk::kVirtualThread) == nullptr) return false;
  const Class& type = thread.ClassOf(object);
  if (Is(type, jdk::kDelayScheduler))
    return IsSchedulerPool(thread, GetField(thread, object, jdk::kDelaySchedulerPool));
  return Is(type, jdk::kCarrierThread) ||
         (Is(type, jdk::kInnocuousThread) &&
          ToUtf8(thread, GetField(thread, object, jdk::kThreadName)) == "VirtualThread-unblocker");
}

VirtualThreadScheduler::VirtualThreadScheduler(Vm& vm)
    : vm_(vm), processors_(static_cast<uint32_t>(AvailableProcessors(vm))) {}

void VirtualThreadScheduler::Prepare(JavaThread& thread) {
  Object* list = NewArray(thread, BasicType::kReference, 1);
  if (list == nullptr) return;
  unblocked_ = AddRoot(thread, gc::RootKind::kStrong, list);
  if (unblocked_ == 0) ThrowOutOfMemory(thread, "Metaspace");
}

void VirtualThreadScheduler::Unblock(JavaThread& thread, Object* virtual_thread) {
  const NoSafepointScope no_safepoint(thread);
  // The unblocker clears the flag before it looks at a thread, so one that is listed will be seen.
  const std::atomic_ref is_listed(
      *virtual_thread->At<bool>(OffsetOf(thread, jdk::kVirtualThreadIsListed)));
  if (is_listed.exchange(true)) return;
  Object* list = GetRoot(thread, unblocked_);
  Object* first = nullptr;
  do {
    first = GetElement(thread, list, 0);
    SetField(thread, virtual_thread, jdk::kVirtualThreadNextListed, first);
  } while (SwapFirst(thread, list, first, virtual_thread) != first);
  if (first == nullptr) has_unblocked_.WakeAll();
}

bool VirtualThreadScheduler::AwaitUnblocked(JavaThread& thread) {
  auto has_any = [&] { return GetElement(thread, GetRoot(thread, unblocked_), 0) != nullptr; };
  ContendedWait wait(thread, "a task", /*is_queued=*/false);
  auto is_in_the_way = [&](JavaThread& task) { return HoldsUpVirtualThread(thread, task); };
  auto block = [&] { return wait.Block(is_in_the_way, kNoDeadline, {PollSite::kWait}); };
  return has_unblocked_.WaitUntil(thread, has_any, block);
}

Object* VirtualThreadScheduler::TakeUnblocked(JavaThread& thread) {
  if (!AwaitUnblocked(thread)) return nullptr;
  for (Object* list = GetRoot(thread, unblocked_);;) {
    Object* taken = GetElement(thread, list, 0);
    if (SwapFirst(thread, list, taken, nullptr) == taken) return taken;
  }
}

// The count of threads comes back as they are started again.
void VirtualThreadScheduler::AddTo(Capture& capture) {
  capture.restoring_steps.emplace_back([root = unblocked_](JavaThread& tenant) {
    tenant.vm().Part<VirtualThreadScheduler>().unblocked_ = root;
    return true;
  });
}

// An idle carrier that is ending may not have ended yet when its successor starts. The other two
// threads exist once each, and waits would never end without them.
bool VirtualThreadScheduler::TryAddThread(bool is_carrier) {
  constexpr uint32_t kOtherThanCarriers = 2;
  if (++threads_ <= 2 * processors_ + kOtherThanCarriers || !is_carrier) return true;
  --threads_;
  return false;
}

// Every carrier could be asking at once.
bool VirtualThreadScheduler::HasRoomForSpareCarriers() const {
  const ThreadCensus& census = vm_.census();
  return uint64_t{census.guest_threads()} + processors_ < census.guest_limit();
}

}  // namespace gangway
