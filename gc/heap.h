// The interface of a garbage-collected heap, as the runtime sees it. gc/select/create_heap.h makes
// one, and gc/host.h is the interface in the other direction. Reading and writing references goes
// through the barriers of gc/select/access.h, and not through this class.
#ifndef GANGWAY_GC_HEAP_H_
#define GANGWAY_GC_HEAP_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "gc/events.h"
#include "gc/mutator.h"
#include "gc/object.h"
#include "gc/root_storage.h"

namespace gangway::gc {

struct Image;

// A method that takes `self` is called by that mutator while it is running. Unless it says
// otherwise, it may reach a safepoint. The destructor gives back every byte and thread.
class Heap {
 public:
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  virtual ~Heap() = default;

  // A mutator is attached for as long as it may use the heap. Neither call may come during a pause,
  // and neither reaches a safepoint.
  virtual void Attach(Mutator& mutator) = 0;
  virtual void Detach(Mutator& mutator) = 0;

  // Allocates when Mutator::TryAllocate has failed. `bytes` is aligned, and `length` is an array's
  // length, or the number of references in the tail of a ShapeKind::kExtended. Returns a zeroed
  // object with its header set. Returns null when memory has run out, or when it would take long
  // and Host::IsCancelled is true.
  virtual Object* AllocateSlow(Mutator& self, ShapeId shape, size_t bytes, int32_t length) = 0;

  // Under HeapConfig::stress_interval, counts a safepoint as if it were an allocation, and so may
  // collect.
  virtual void CountForStress(Mutator& self) = 0;

  // Collects the whole heap before it returns, which may take one long pause. `cause` is a literal.
  // Once Host::IsCancelled it begins no pause and stops waiting.
  virtual void Collect(Mutator& self, const char* cause) = 0;
  // Collects the whole heap too, but in pauses that fit the pause goal. It is for a caller that may
  // not hold up the other threads.
  virtual void CollectInShortPauses(Mutator& self, const char* cause) = 0;
  // As Collect, but also clears soft references and compacts all that it can.
  virtual void CollectAsLastResort(Mutator& self, const char* cause) = 0;
  // Begins a concurrent marking of the whole heap unless one is running, and does not wait for it.
  virtual void StartCycle(Mutator& self, const char* cause) = 0;

  // Gives back free memory, until the account has this much headroom. For a running mutator; it
  // reaches no safepoint.
  virtual void ReleaseFreeRegions(size_t headroom) = 0;

  // These three are for any thread.
  virtual HeapUsage Usage() = 0;
  // At most HeapConfig::max_bytes.
  virtual void SetMaxBytes(size_t bytes) = 0;
  // Sets a level to watch, or none if it is zero. While this many bytes may be live, the heap runs
  // markings to find out. Each ends in an Event with live_bytes_known.
  virtual void SetLiveBytesLevel(size_t bytes) = 0;

  // Brackets a critical section, in which the mutator holds the address of an array. The array does
  // not move meanwhile, and the mutator must not allocate. Sections nest. Both calls may reach a
  // safepoint, so take the address after entering. Entering returns false if it had to wait for a
  // collection, and Host::IsCancelled ended that wait.
  virtual bool EnterCritical(Mutator& self) = 0;
  virtual void ExitCritical(Mutator& self) = 0;

  // The pending references are those that a collection has cleared, and that the library has yet to
  // enqueue. They are linked through `discovered`, and the list ends in null. Neither call reaches
  // a safepoint, and the first is for any thread.
  virtual bool HasPendingReferences() = 0;
  virtual Object* TakePendingReferences(Mutator& self) = 0;

  // Stops the world and visits every object, dead ones too unless a collection
  // came just before. The callback may read fields, but not allocate.
  virtual void ForEachObject(Mutator& self, const std::function<void(Object*)>& callback) = 0;

  // Stops the world and runs `action`, which may read fields and change roots, but not allocate.
  // False, with nothing run, if a concurrent cycle is under way.
  virtual bool RunBetweenCycles(Mutator& self, const std::function<void()>& action) = 0;
  // For that action. Saves RootStorage and every object that it reaches. Root ids and identity
  // hashes are kept, and locks are not. The classes in an image are never unloaded.
  virtual Image WriteImage() = 0;
  // Collects, and returns the bytes of an image.
  std::vector<char> SaveImage(Mutator& self);

  // Ends the collector's threads. Call it before destroying the mutators, from
  // a thread that would not hold up a pause.
  virtual void Stop() = 0;

  RootStorage& roots() { return roots_; }

 protected:
  Heap(uint32_t reference_size, MemoryAccount& account) : roots_(reference_size, account) {}

 private:
  RootStorage roots_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_HEAP_H_
