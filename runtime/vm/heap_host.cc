#include "runtime/vm/heap_host.h"

#include <array>

#include "runtime/thread/thread_list.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

JavaThread& AsThread(gc::Mutator& mutator) { return static_cast<JavaThread&>(mutator); }

// Hands a thread's roots to a visitor, many at a time. A visitor knows only plain addresses, so it
// gets a stand-in for each compact reference.
class RootBatch {
 public:
  RootBatch(JavaThread& thread, gc::RootVisitor& visitor) : thread_(thread), visitor_(visitor) {}

  void Add(Object** slot) {
    if (*slot == nullptr) return;
    slots_[count_++] = slot;
    if (count_ == kSize) Flush();
  }

  void Add(FrameReference reference) {
    if (!reference.is_compact()) return Add(&reference.slot().reference);
    if (reference.slot().bits == 0) return;
    StandIn& stand_in = stand_ins_[stand_in_count_++];
    stand_in = {reference.Get(thread_), &reference.slot()};
    Add(&stand_in.object);
  }

  void Flush() {
    if (count_ != 0) visitor_.Visit({slots_.data(), std::exchange(count_, 0)});
    for (const StandIn& each : std::span(stand_ins_).first(std::exchange(stand_in_count_, 0))) {
      // A visitor that only reads must not cause a write, since there may be two at once.
      const uint64_t compact = Compact(thread_, each.object);
      if (each.slot->bits != compact) each.slot->bits = compact;
    }
  }

 private:
  static constexpr size_t kSize = 128;

  struct StandIn {
    Object* object;
    Slot* slot;
  };

  JavaThread& thread_;
  gc::RootVisitor& visitor_;
  size_t count_ = 0;
  size_t stand_in_count_ = 0;
  std::array<Object**, kSize> slots_;
  std::array<StandIn, kSize> stand_ins_;
};

}  // namespace

void HeapHost::Log(std::string_view line) { vm_.observer().OnGcLogLine(vm_, line); }

void HeapHost::StopTheWorld(gc::Mutator* self) {
  vm_.threads().StopTheWorld(static_cast<JavaThread*>(self));
  if (self != nullptr) pause_.emplace(cpu(), CpuUse::kCollection);
}

void HeapHost::ResumeTheWorld(gc::Mutator* self) {
  pause_.reset();
  vm_.threads().ResumeTheWorld(static_cast<JavaThread*>(self));
}

CpuAccount& HeapHost::cpu() { return vm_.cpu(); }

void HeapHost::BeginBlocking(gc::Mutator& self) { AsThread(self).BeginBlocking(); }

void HeapHost::EndBlocking(gc::Mutator& self) { AsThread(self).EndBlocking(); }

bool HeapHost::IsCancelled(gc::Mutator& self) { return AsThread(self).ShouldGiveUpAllocating(); }

void HeapHost::VisitRoots(gc::Mutator& mutator, gc::RootVisitor& visitor) {
  VisitThreadRoots(AsThread(mutator), visitor);
}

void VisitThreadRoots(JavaThread& thread, gc::RootVisitor& visitor) {
  RootBatch batch(thread, visitor);
  batch.Add(&thread.exception);
  batch.Add(&thread.virtual_thread);
  batch.Add(&thread.scoped_value_cache);
  for (JavaThread::LocalRoot* local = thread.locals; local != nullptr; local = local->previous)
    batch.Add(&local->object);
  for (HeldLock& held : thread.locks) batch.Add(&held.object);
  thread.vm().engine().VisitReferences(thread, [&](FrameReference each) { batch.Add(each); });
  batch.Flush();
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
