// Shenandoah: a collector that marks, moves objects and updates references beside the mutators,
// with 32-bit references. This class gives the sequence of its phases. See docs/shenandoah.md.
#ifndef GANGWAY_GC_SHENANDOAH_SHENANDOAH_HEAP_H_
#define GANGWAY_GC_SHENANDOAH_SHENANDOAH_HEAP_H_

#include "gc/core/compact/compactor.h"
#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/shenandoah/evacuation.h"

namespace gangway::gc {

class ShenandoahHeap final : public ConcurrentHeap {
 public:
  ShenandoahHeap(const HeapConfig& config, Host& host, MemoryAccount& account);
  ~ShenandoahHeap() override { Stop(); }

  SetupError Initialize() override;
  Object* TakePendingReferences(Mutator& self) override;
  Object* PeekField(void* field) override;

  Evacuation& evacuation() { return evacuation_; }

 private:
  void OnAttach(Mutator& mutator) override;
  void Run(Cycle& cycle, Effort effort) override;
  void CheckField(void* field, Object* target) override;

  void EvacuateAndUpdate(Cycle& cycle, Effort effort);
  void Compact(Cycle& cycle, Effort effort);
  void SetForwarding(bool forwarding);

  Evacuation evacuation_{*this};
  SideTable compaction_table_{.shift = Compactor::kTableShift};
  bool forwarding_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_SHENANDOAH_SHENANDOAH_HEAP_H_
