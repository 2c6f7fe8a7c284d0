#include "runtime/jdk/templates/threads.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/jdk/threads/parking.h"
#include "runtime/jdk/virtual_threads/scheduler.h"
#include "runtime/object/strings.h"
#include "runtime/thread/stop/newest_frames.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/saved_frames.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using SavedThread = ThreadSurvey::SavedThread;
using Wait = ThreadSurvey::Wait;

std::string NameOf(JavaThread& self, Object* object) {
  return Cat('"', ToUtf8(self, GetField(self, object, jdk::kThreadName)), '"');
}

// Takes the newest method of a thread that is waiting. The reference handler's counts as a wait for
// a notification.
std::optional<Wait> WaitIn(const Method& method) {
  if (!method.is_native()) return {};
  if (method.name() == "park") return Wait::kUnpark;
  if (method.name().starts_with("wait")) return Wait::kNotification;
  if (method.name() == "takeVirtualThreadListToUnblock") return Wait::kVirtualThreads;
  return {};
}

// Whether a wait with a time limit would only end the thread or begin again, when its time is up.
bool CanWaitForEver(const JavaThread& thread) {
  bool is_for_work = false;
  bool is_for_delay = false;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int /*bci*/) {
    const Class& holder = *method.holder;
    is_for_work = is_for_work || Is(method, jdk::kThreadPoolAwaitTask) ||
                  Is(holder, jdk::kForkJoinPool) || Is(holder, jdk::kReferenceQueue);
    is_for_delay =
        is_for_delay || Is(holder, jdk::kDelayedWorkQueue) || Is(holder, jdk::kDelayQueue);
    return true;
  });
  return is_for_work && !is_for_delay;
}

Object* TakeRoot(JavaThread& thread, gc::RootId root) {
  Object* object = GetRoot(thread, root);
  thread.heap->roots().Remove(root);
  return object;
}

void WaitAgain(JavaThread& thread, Wait wait, Handle monitor) {
  switch (wait) {
    case Wait::kUnpark:
      return Park(thread, kNoDeadline);
    case Wait::kNotification:
      return WaitInMonitor(thread, monitor, kNoDeadline);
    case Wait::kVirtualThreads:
      thread.vm().Part<VirtualThreadScheduler>().AwaitUnblocked(thread);
  }
}

// A thread that has a deadline returns from its wait for no reason, which Java allows. The library
// then works out how long is left.
void GoOn(JavaThread& thread, const SavedThread& saved, gc::RootId references_root) {
  const Local references(thread, TakeRoot(thread, references_root));
  const Local monitor(thread, TakeRoot(thread, saved.monitor));
  for (size_t i = 0; i < saved.monitor_entries; ++i) {
    if (!EnterMonitor(thread, monitor)) return;
  }
  thread.vm().engine().Resume(thread, {references->elements<char>(), saved.frames.data()}, [&] {
    if (!saved.has_deadline) WaitAgain(thread, saved.wait, monitor);
  });
}

bool StartAgain(JavaThread& tenant, const SavedThread& saved) {
  Object* references =
      NewArray(tenant, BasicType::kReference, static_cast<int32_t>(saved.references.size()));
  if (references == nullptr) return false;
  for (size_t i = 0; i < saved.references.size(); ++i)
    SetElement(tenant, references, i, TakeRoot(tenant, saved.references[i]));
  const gc::RootId root = AddRoot(tenant, gc::RootKind::kStrong, references);
  if (root == 0) return false;
  const CarriedOver carried{[saved, root](JavaThread& thread) { GoOn(thread, saved, root); },
                            saved.slots, !saved.has_deadline};
  StartWithinLimits(tenant, Local(tenant, TakeRoot(tenant, saved.object)), &carried);
  return !tenant.has_exception();
}

void RefuseVirtualThreads(Capture& capture, JavaThread& self, const gc::Image& image) {
  const Class* type = FindLoadedClass(self, jdk::kVirtualThread);
  for (Object* object : image.objects) {
    if (&self.ClassOf(object) != type) continue;
    const int32_t state = GetField(self, object, jdk::kVirtualThreadState);
    if (state == GetStatic(self, jdk::kVirtualThreadNew) ||
        state == GetStatic(self, jdk::kVirtualThreadTerminated)) {
      continue;
    }
    capture.obstacles.push_back(Cat("the running virtual thread #",
                                    GetField(self, object, jdk::kThreadId), ' ',
                                    NameOf(self, object)));
  }
}

}  // namespace

ThreadSurvey::ThreadSurvey(JavaThread& self) : self_(self) {
  std::ranges::remove_copy(self.universe().dormant_daemons, std::back_inserter(daemons_), 0U);
  std::vector<JavaThread*> others;
  self.vm().threads().ForEach([&](JavaThread& each) {
    if (&each != &self) others.push_back(&each);
  });
  for (JavaThread* other : others) Visit(*other);
  if (self.vm().Part<LibraryDaemons>().is_launching())
    busy_threads_.emplace_back("a daemon of the library's that is starting");
}

ThreadSurvey::~ThreadSurvey() {
  for (const SavedThread& saved : saved_) {
    for (const gc::RootId root : saved.references) self_.heap->roots().Remove(root);
  }
}

void ThreadSurvey::Visit(JavaThread& thread) {
  const ThreadIdentity& identity = thread.identity;
  if (thread.host.task != nullptr) return;  // The C API refuses these.
  const NewestFrames frames(thread);
  const bool has_frames = thread.frames.newest != nullptr;
  if (!identity.counts_as_guest && !identity.rests_when_idle()) {
    if (has_frames || thread.host.in_call) return NoteBusy(thread, thread.host.in_call);
    ended_.push_back(&thread);
    spare_roots_.insert(spare_roots_.end(), {identity.object_root, thread.waits.monitor_root});
    return;
  }
  if (has_frames && !frames.AreAllInLibrary()) return NoteBusy(thread, /*is_guest=*/true);
  if (!thread.wake_signal().is_waiting()) return NoteBusy(thread, /*is_guest=*/false);
  if (has_frames && !WaitIn(frames.method())) return NoteBusy(thread, identity.counts_as_guest);
  if (identity.is_library_daemon) {
    daemons_.push_back(identity.object_root);
    spare_roots_.push_back(thread.waits.monitor_root);
    return;
  }
  const ThreadStatus status = GetThreadStatus(self_, GetRoot(self_, identity.object_root));
  const bool is_timed =
      status == ThreadStatus::kTimedParked || status == ThreadStatus::kTimedWaiting;
  if (!has_frames || !Save(thread, frames.method(), is_timed && !CanWaitForEver(thread)))
    NoteBusy(thread, /*is_guest=*/true);
}

// False if it holds a monitor, or C++ lies between its frames.
bool ThreadSurvey::Save(JavaThread& thread, const Method& newest, bool has_deadline) {
  Object* monitor = GetRoot(self_, thread.waits.monitor_root);
  FrameCopy copy;
  if (std::ranges::any_of(thread.locks,
                          [&](const HeldLock& lock) { return lock.object != monitor; }) ||
      !self_.vm().engine().CopyFrames(thread, nullptr, copy)) {
    return false;
  }
  saved_.push_back({.object = thread.identity.object_root,
                    .monitor = thread.waits.monitor_root,
                    .monitor_entries = thread.locks.size(),
                    .wait = WaitIn(newest).value_or(Wait::kUnpark),
                    .has_deadline = has_deadline,
                    .frames = {copy.bytes.begin(), copy.bytes.end()},
                    .slots = copy.slots});
  for (const FrameReference reference : copy.references) {
    const gc::RootId root = AddRoot(self_, gc::RootKind::kStrong, reference.Get(self_));
    if (root != 0) saved_.back().references.push_back(root);
    lacks_memory_ = lacks_memory_ || root == 0;
  }
  return true;
}

void ThreadSurvey::NoteBusy(JavaThread& thread, bool is_guest) {
  is_guest_busy_ = is_guest_busy_ || is_guest;
  Object* object = GetRoot(self_, thread.identity.object_root);
  const std::string name = object != nullptr ? NameOf(self_, object) : "with no name";
  busy_threads_.push_back(
      Cat(thread.host.in_call ? "a call under way on the thread " : "the running thread ", name));
}

// In the image only. It does nothing for null.
void ThreadSurvey::Unbind(gc::Image& image, Object* object, bool has_ended) {
  if (object == nullptr) return;
  const KnownFields& fields = self_.fields();
  *image.CopyOf(object)->At<int64_t>(fields.thread_native) = 0;
  Object* holder =
      fields.thread_holder != 0 ? GetField<Object*>(self_, object, fields.thread_holder) : object;
  *image.CopyOf(holder)->At<ThreadStatus>(fields.thread_status) =
      has_ended ? ThreadStatus::kTerminated : ThreadStatus::kWaiting;
  if (IsInstance(self_, object, jdk::kFinalizerThread))
    *image.CopyOf(object)->At<bool>(OffsetOf(self_, jdk::kFinalizerThreadRunning)) = false;
}

void ThreadSurvey::AddTo(Capture& capture, gc::Image& image) {
  capture.lacks_memory = capture.lacks_memory || lacks_memory_;
  RefuseVirtualThreads(capture, self_, image);
  if (!capture.obstacles.empty()) return;
  for (const JavaThread* thread : ended_)
    Unbind(image, GetRoot(self_, thread->identity.object_root), /*has_ended=*/true);
  for (const gc::RootId root : daemons_) Unbind(image, GetRoot(self_, root), /*has_ended=*/false);
  for (const SavedThread& saved : saved_)
    Unbind(image, GetRoot(self_, saved.object), /*has_ended=*/false);

  spare_roots_.insert(spare_roots_.end(),
                      {self_.waits.monitor_root, self_.vm().monitors().virtual_queues});
  std::erase(spare_roots_, 0);
  capture.restoring_steps.emplace_back([main = self_.identity.object_root, holds = self_.holds,
                                        daemons = daemons_,
                                        spare = spare_roots_](JavaThread& tenant) {
    BindThreadObject(tenant, tenant, TakeRoot(tenant, main));
    tenant.holds = holds;
    auto& dormant = tenant.universe().dormant_daemons;
    GW_CHECK(daemons.size() <= dormant.size());
    std::fill(std::ranges::copy(daemons, dormant.begin()).out, dormant.end(), 0);
    for (const gc::RootId root : spare) tenant.heap->roots().Remove(root);
    return true;
  });
  // Those with a deadline come last, since they run at once and may wake the others.
  std::ranges::sort(saved_, {}, &SavedThread::has_deadline);
  capture.starting_steps.emplace_back([threads = saved_](JavaThread& tenant) {
    return std::ranges::all_of(threads, [&](auto& saved) { return StartAgain(tenant, saved); });
  });
}

}  // namespace gangway
