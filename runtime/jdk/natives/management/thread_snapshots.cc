// The native behind HotSpotDiagnosticMXBean.dumpThreads. The library finds the threads and writes
// the file, and asks here for one thread at a time.
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/jdk/natives/lang/stack_traces.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/natives/root_list.h"
#include "runtime/jdk/threads/thread_states.h"
#include "runtime/jdk/virtual_threads/inspection.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The ordinals of the library's enum.
enum class BlockerKind : uint8_t { kParkBlocker, kMonitorToEnter, kMonitorWaitedIn };

// A ThreadState in roots, from which the ThreadSnapshot is made once the world runs again.
class Snapshot {
 public:
  void Take(JavaThread& thread, const ThreadState& state) {
    Object* carrier = state.is_virtual && state.thread != nullptr
                          ? GetRoot(thread, state.thread->identity.object_root)
                          : nullptr;
    Object* owner = state.is_parked() && IsInstance(thread, state.obstacle, jdk::kOwnable)
                        ? GetField(thread, state.obstacle, jdk::kOwnableOwner)
                        : nullptr;
    for (Object* each :
         {GetField(thread, state.object, jdk::kThreadName), carrier, state.obstacle, owner})
      objects_.Add(thread, each);
    status_ = state.status;
    blocker_kind_ = state.is_parked()                        ? BlockerKind::kParkBlocker
                    : state.status == ThreadStatus::kBlocked ? BlockerKind::kMonitorToEnter
                                                             : BlockerKind::kMonitorWaitedIn;
    stack_.Take(thread, SIZE_MAX, [&](Engine::FrameVisitor visit) { state.WalkFrames(visit); });
    for (size_t depth = 0; depth < state.frames.size(); ++depth) {
      for (Object* lock : state.frames[depth].locks) {
        if (locks_.Add(thread, lock)) lock_depths_.push_back(static_cast<int32_t>(depth));
      }
    }
  }

  // Null if nothing was taken, and after an exception.
  Object* NewObject(JavaThread& thread) const {
    if (!status_) return nullptr;
    const Local snapshot(thread, NewLibraryObject(thread, jdk::kThreadSnapshot));
    if (!snapshot) return nullptr;
    SetField(thread, *snapshot, jdk::kThreadSnapshotName, objects_.Get(thread, kName));
    SetField(thread, *snapshot, jdk::kThreadSnapshotCarrier, objects_.Get(thread, kCarrier));
    SetField(thread, *snapshot, jdk::kThreadSnapshotBlocker, objects_.Get(thread, kBlocker));
    if (HasField(thread, jdk::kThreadSnapshotBlockerOwner))
      SetField(thread, *snapshot, jdk::kThreadSnapshotBlockerOwner, objects_.Get(thread, kOwner));
    SetField(thread, *snapshot, jdk::kThreadSnapshotBlockerKind,
             static_cast<int32_t>(blocker_kind_));
    SetField(thread, *snapshot, jdk::kThreadSnapshotStatus, static_cast<int32_t>(*status_));
    const bool is_whole =
        FillField(thread, snapshot, jdk::kThreadSnapshotTrace, NewTrace(thread)) &&
        FillField(thread, snapshot, jdk::kThreadSnapshotLocks, NewLocks(thread));
    return is_whole ? *snapshot : nullptr;
  }

 private:
  enum Index : uint8_t { kName, kCarrier, kBlocker, kOwner };

  Object* NewTrace(JavaThread& thread) const {
    const Local elements(thread, stack_.NewElements(thread));
    return elements ? Call(thread, jdk::kStackTraceElementFormatAll, elements).reference : nullptr;
  }

  Object* NewLocks(JavaThread& thread) const {
    return NewArrayFrom(thread, RequireClass(thread, jdk::kSnapshotLock), locks_.size(),
                        [&](size_t i) {
                          Object* lock = NewLibraryObject(thread, jdk::kSnapshotLock);
                          if (lock == nullptr) return lock;
                          SetField(thread, lock, jdk::kSnapshotLockDepth, lock_depths_[i]);
                          SetField(thread, lock, jdk::kSnapshotLockObject, locks_.Get(thread, i));
                          return lock;
                        });
  }

  RootList objects_;  // By Index.
  std::optional<ThreadStatus> status_;
  BlockerKind blocker_kind_ = BlockerKind::kParkBlocker;
  StackSnapshot stack_;
  RootList locks_;
  std::vector<int32_t> lock_depths_;
};

// There may be a million suspended virtual threads, and those are read without stopping anybody.
Object* Create(JavaThread& thread, Handle subject) {
  Snapshot snapshot;
  Object* chunk = IsInstance(thread, *subject, jdk::kVirtualThread)
                      ? ChunkOfVirtualThread(thread, *subject)
                      : nullptr;
  if (chunk != nullptr) {
    snapshot.Take(thread, CaptureUnmounted(thread, *subject, chunk));
  } else {
    thread.vm().threads().WhileStopped(thread, [&] {
      if (const std::optional<ThreadState> state = CaptureThreadState(thread, *subject))
        snapshot.Take(thread, *state);
    });
  }
  return snapshot.NewObject(thread);
}

}  // namespace

NativeTable ThreadSnapshotNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<Create>(jdk::kThreadSnapshot, "create",
                     "(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;", jdk::kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
