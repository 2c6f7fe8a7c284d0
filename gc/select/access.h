// Chooses the barriers. Every read and write of a reference, in the heap or in RootStorage, goes
// through the barriers of the VM's collector. They are the static members of a type, the policy, so
// that code which is a template over it has them inline. Below, `m` is the calling mutator, and
// `holder` is the object that contains the field.
//
//   Field
//       The type of an encoded reference. Zero is null.
//   Load(m, field)
//       Reads a field, or a root slot that outlives its readers, such as a mirror's.
//   LoadWeak(m, field)
//       Reads a referent or any root slot, and keeps the object alive in a running marking.
//   Peek(m, field)
//       Reads a referent or a root slot without keeping the object alive, only to compare it.
//   Store(m, holder, field, value), StoreRoot(m, slot, value), ClearReferent(m, field)
//   TryLoad(m, field, out), TryStore(m, field, value)
//       The fast paths. Where Load or Store would make a call, these do nothing and return false.
//   kFastPaths
//       The same for a compiler; see gc/fast_paths.h.
//   CompareAndExchange(m, holder, field, expected, value), Exchange(m, holder, field, value)
//       Both return what the field held.
//   Copy(m, to_holder, to, from, count)
//       Copies array elements. The two ranges may overlap.
//   Clone(m, to, from)
//       Fills a fresh object of the same shape and length.
//
// No barrier reaches a safepoint or waits for one.
#ifndef GANGWAY_GC_SELECT_ACCESS_H_
#define GANGWAY_GC_SELECT_ACCESS_H_

#include "gc/g1/barrier.h"
#include "gc/heap_config.h"
#include "gc/shenandoah/barrier.h"
#include "gc/z/barrier.h"

namespace gangway::gc {

// Calls `function` with the collector's policy.
template <typename Function>
decltype(auto) WithPolicy(Collector collector, Function&& function) {
  if (collector == Collector::kG1) return function(G1Barrier{});
  if (collector == Collector::kZ) return function(ZBarrier{});
  return function(ShenandoahBarrier{});
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_SELECT_ACCESS_H_
