// What a heap needs from the runtime above it: stopping threads, finding the roots on their stacks,
// and somewhere to send events. Here "host" means that runtime, or a test's stand-in for it. The
// calls are virtual, which costs nothing since they come once for each phase or stack, and never
// for each object.
#ifndef GANGWAY_GC_HOST_H_
#define GANGWAY_GC_HOST_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "base/cpu_account.h"
#include "gc/events.h"
#include "gc/mutator.h"
#include "gc/object.h"

namespace gangway::gc {

struct PhaseTime;
struct RegionMap;

class RootVisitor {
 public:
  // Each slot comes once and holds a raw reference, never null. It may be a stand-in for the real
  // root, so any update must be made before this returns.
  virtual void Visit(std::span<Object** const> slots) = 0;

 protected:
  ~RootVisitor() = default;
};

class Host {
 public:
  // Returns once every other mutator is stopped or blocking. `self` is the
  // calling mutator, or null on a collector's thread. One caller wins at a
  // time; the others count as stopped meanwhile, so the heap may have changed.
  virtual void StopTheWorld(Mutator* self) = 0;
  virtual void ResumeTheWorld(Mutator* self) = 0;

  // Between these a mutator counts as stopped, and touches no object.
  // EndBlocking waits for a running pause, so call it with no lock held.
  virtual void BeginBlocking(Mutator& self) = 0;
  virtual void EndBlocking(Mutator& self) = 0;

  // Whether the caller is to give up what takes long: waiting, collecting, or clearing an array.
  // It is asked on the mutator's own thread, which may be blocking.
  virtual bool IsCancelled(Mutator& /*self*/) { return false; }

  // The stack, handles and locks of a mutator that is the caller or is not
  // running. Any thread may call it, for different mutators at once. All other
  // roots are in the heap's RootStorage.
  virtual void VisitRoots(Mutator& mutator, RootVisitor& visitor) = 0;

  // The last step before an allocation fails, on the allocating thread with no
  // lock held. True asks for another try, after a limit was raised.
  virtual bool NearLimit(Mutator& self, size_t bytes) = 0;

  // These come from any thread, even in a pause. They neither block for long
  // nor touch the heap.
  virtual void OnEvent(const Event& event) = 0;
  // Only with HeapConfig::record_detail; see gc/recording.h.
  virtual void OnPhase(const PhaseTime& /*phase*/) {}
  virtual void OnRegions(const RegionMap& /*map*/) {}
  // Used bytes grew, by a region or more.
  virtual void OnUsage(const HeapUsage& usage) = 0;
  virtual void OnReferencesPending() = 0;
  // A collection has cleared slots of RootKind::kWeak, or made
  // RootStorage::IsUnloaded true of some slots of kClass.
  virtual void OnWeakRootsCleared() = 0;
  // One whole line, with its decorations and its newline.
  virtual void Log(std::string_view line) = 0;
  // Where the collector's own threads count their time.
  virtual CpuAccount& cpu() = 0;

 protected:
  ~Host() = default;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_HOST_H_
