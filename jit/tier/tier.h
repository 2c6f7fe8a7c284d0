// A VM's compiler as a whole. It decides what to compile and when, and answers the interpreter and
// the runtime.
//
// A method that gets hot joins a queue, which a compiler thread works through while the method goes
// on in the interpreter. A thread that has waited too long for that compiles the method itself.

#ifndef GANGWAY_JIT_TIER_TIER_H_
#define GANGWAY_JIT_TIER_TIER_H_

#include <vector>

#include "interp/exec/upper_tier.h"
#include "jit/tier/code_store.h"
#include "jit/tier/compiler_threads.h"
#include "jit/tier/runs.h"
#include "runtime/object/handle.h"

namespace gangway::jit {

class Tier final : public interp::UpperTier, private CompilerClient {
 public:
  explicit Tier(Vm& vm) : vm_(vm), options_(vm.options().compiler), store_(vm) {}
  ~Tier() override { Leave(); }

  // For a thread that has come from machine code.
  static Tier& Of(const JavaThread& thread) { return *thread.vm().FindPart<Tier>(); }

  // See tier.cc.
  interp::Handler OnHeat(const interp::Instruction* pc, Slot* fp, JavaThread& thread) override;
  void OnOverridden(JavaThread& thread, Method& method) override;
  void OnUnloading(const LoaderData& loader) override;
  void GiveBackMemory(JavaThread& thread) override;
  void FinishCompiling(JavaThread& thread) override;
  void Stop() override;
  void AddTo(Capture& capture) override;
  // It does nothing if another thread is at it.
  void CompileNow(JavaThread& thread, const Request& request);
  // These two reach no safepoint.
  void OnFailedGuess(JavaThread& thread, const Frame& frame);
  void CountLeafCall(JavaThread& thread, Method& method);

  // See runs.cc.
  RunStart WalkRun(const JavaThread& thread, Slot* bridge, MethodVisitor visit) override;
  RunStart VisitReferences(Slot* bridge, Engine::SlotVisitor visit) override;
  RunStart SaveRun(Slot* bridge, const Slot* callee, interp::FrameWriter& writer) override;
  RunStart RestoreRun(JavaThread& thread, Slot* callee, interp::FrameReader& reader) override;
  std::optional<int> WalkSavedRun(const JavaThread& thread, interp::FrameReader& reader,
                                  Engine::FrameVisitor visit) override;
  void InterpretFrames(JavaThread& thread) override;

  interp::Handler HandlerOf(Stub stub) const {
    return std::bit_cast<interp::Handler>(store_.AddressOf(stub));
  }
  // The handler by which a bridge goes on when this method has returned to it.
  interp::Handler ResumptionAfter(const Method& callee) const {
    const Type type = TypeOf(callee.type);
    return HandlerOf(type == Type::kRef   ? Stub::kResumeWithReference
                     : SlotsOf(type) == 2 ? Stub::kResumeWith64Bits
                                          : Stub::kResumeWith32Bits);
  }

 private:
  struct Queued {
    Request request;
    // It replaces code that keeps exiting, and so comes first.
    bool is_urgent = false;
    bool is_taken = false;
  };

  std::optional<Request> Choose(const interp::Code& code, const interp::Instruction* heat,
                                const JavaThread& thread) const;
  bool Enqueue(const Request& request, bool is_urgent);
  bool Take(const Request& request);
  std::optional<Request> TakeHottest(JavaThread& thread, Local& mirror);
  void CompileTaken(JavaThread& thread, const Request& request);
  void PutOff(Method& inlined);
  bool CompileNext() override;
  void Rest() override;

  Vm& vm_;
  const CompilerOptions& options_;
  CodeStore store_;
  std::atomic<bool> is_cancelled_{false};
  // Lets a compiler thread read the heap. It exists only while there is work.
  JavaThread* own_thread_ = nullptr;

  Mutex mutex_{LockRank::kCompileQueue};
  std::vector<Queued> queue_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_TIER_H_
