// The runtime's side of the contract with the collectors, which know no class, frame or thread.
#ifndef GANGWAY_RUNTIME_VM_HEAP_HOST_H_
#define GANGWAY_RUNTIME_VM_HEAP_HOST_H_

#include <optional>

#include "gc/host.h"

namespace gangway {

class JavaThread;
class Vm;

// Gives the visitor all of a thread's roots: its pending exception, Locals, held monitors and
// frames.
void VisitThreadRoots(JavaThread& thread, gc::RootVisitor& visitor);

// Answers the heap's calls. Every mutator is a JavaThread.
class HeapHost final : public gc::Host {
 public:
  explicit HeapHost(Vm& vm) : vm_(vm) {}
  HeapHost(const HeapHost&) = delete;
  HeapHost& operator=(const HeapHost&) = delete;

  void StopTheWorld(gc::Mutator* self) override;
  void ResumeTheWorld(gc::Mutator* self) override;
  void BeginBlocking(gc::Mutator& self) override;
  void EndBlocking(gc::Mutator& self) override;
  bool IsCancelled(gc::Mutator& self) override;
  void VisitRoots(gc::Mutator& mutator, gc::RootVisitor& visitor) override;
  bool NearLimit(gc::Mutator& self, size_t bytes) override;
  void OnEvent(const gc::Event& event) override;
  void OnPhase(const gc::PhaseTime& phase) override;
  void OnRegions(const gc::RegionMap& map) override;
  void OnUsage(const gc::HeapUsage& usage) override;
  void OnReferencesPending() override;
  void OnWeakRootsCleared() override;
  void Log(std::string_view line) override;
  CpuAccount& cpu() override;

 private:
  Vm& vm_;
  // A pause may run on a guest's thread, but its time is the collector's.
  std::optional<CpuChargeScope> pause_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_HEAP_HOST_H_
