// Every read and write of a reference in the heap or in RootStorage goes
// through the policy of the VM's collector. A policy is a type with:
//
//   Field                            the encoded reference; zero is null
//   Load(m, field)                   also for a root slot that outlives its readers (a mirror's)
//   TryLoad(m, field, out)           Load if that takes no call; else false
//   LoadWeak(m, field)               a referent or any root slot; keeps it alive
//   Peek(m, field)                   the same, but only to compare it
//   Store(m, holder, field, value)
//   TryStore(m, field, value)        Store if that takes no call; else nothing, and false
//   ClearReferent(m, field)
//   CompareAndExchange(m, holder, field, expected, value)    returns what it found
//   Exchange(m, holder, field, value)
//   Copy(m, to_holder, to, from, count)                      may overlap
//   Clone(m, to, from)               into a fresh object of the same shape and length
//   StoreRoot(m, slot, value)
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
