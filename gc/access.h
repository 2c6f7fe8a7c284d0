// Every read and write of a reference in the heap or in RootStorage goes
// through the policy of the VM's collector. A policy is a type with:
//
//   Field                            the encoded reference; zero is null
//   Load(m, field)                   also for strong root slots
//   LoadWeak(m, field)               a referent or weak root; keeps it alive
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
#ifndef GANGWAY_GC_ACCESS_H_
#define GANGWAY_GC_ACCESS_H_

#include "gc/g1/barrier.h"
#include "gc/heap_config.h"

namespace gangway::gc {

// Calls `function` with the collector's policy.
template <typename Function>
decltype(auto) WithPolicy([[maybe_unused]] Collector collector, Function&& function) {
  return function(G1Barrier{});
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_ACCESS_H_
