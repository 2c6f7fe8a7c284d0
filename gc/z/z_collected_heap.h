// ZGC: a collector that marks and moves objects beside the mutators, with coloured 64-bit
// references. This class gives the sequence of its phases, and flips the good colour. See
// docs/zgc.md.
#ifndef GANGWAY_GC_Z_Z_COLLECTED_HEAP_H_
#define GANGWAY_GC_Z_Z_COLLECTED_HEAP_H_

#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/z/coloured.h"
#include "gc/z/relocation.h"

namespace gangway::gc {

class ZCollectedHeap final : public ConcurrentHeap {
 public:
  // Twice this is reserved, out of 128 TiB of addresses.
  static constexpr size_t kMaxBytes = size_t{16} << 40;

  ZCollectedHeap(const HeapConfig& config, Host& host, MemoryAccount& account);
  ~ZCollectedHeap() override { Stop(); }

  SetupError Initialize() override;
  Object* TakePendingReferences(Mutator& self) override;
  Object* PeekField(void* field) override {
    return relocation_.Resolve(LoadRelaxed(static_cast<Coloured*>(field)));
  }
  uint64_t EncodeForImage(size_t offset) const override { return offset | colour::kRemapped; }

  Relocation& relocation() { return relocation_; }

 private:
  void OnAttach(Mutator& mutator) override;
  void Run(Cycle& cycle, Effort effort) override;
  void CheckField(void* field, Object* target) override;

  void LogCycle(const Cycle& cycle) const;
  void SetGoodColour(Coloured good);
  void CopyColourTo(Mutator& mutator);

  Relocation relocation_{*this};
  Coloured good_colour_ = colour::kRemapped;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_Z_Z_COLLECTED_HEAP_H_
