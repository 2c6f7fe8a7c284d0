#include "jit/tier/compiler.h"

#include "base/memory/off_heap_allocator.h"
#include "base/os/clock.h"
#include "gc/select/access.h"
#include "interp/translate/disassembler.h"
#include "jit/build/build.h"
#include "jit/ir/printer.h"
#include "jit/ir/verifier.h"
#include "jit/passes/passes.h"
#include "jit/tier/log.h"
#include "jit/tier/transitions.h"
#include "jit/x64/target.h"
#include "runtime/vm/memory_limit.h"

namespace gangway::jit {
namespace {

// Real methods beyond these are initialisers of tables, which run once.
constexpr size_t kLongestBytecode = 30'000;
constexpr size_t kMostHandlers = 500;

class Compilation final : private Zone::Host {
 public:
  Compilation(JavaThread& thread, const Request& request, const std::atomic<bool>& is_cancelled)
      : thread_(thread),
        options_(thread.vm().options().compiler),
        request_(request),
        is_cancelled_(is_cancelled) {}

  Refusal Run(CodeStore& store, absl::FunctionRef<void(Method&)> on_inlined) {
    const int64_t start = NowNanos();
    Method& method = *request_.method;
    if (request_.heat != nullptr && (method.bytecode().code().size() > kLongestBytecode ||
                                     method.bytecode().handler_count() > kMostHandlers)) {
      return {"it is too large"};
    }
    if (const Refusal refusal = store.Prepare(zone_, thread_); refusal.reason != nullptr)
      return refusal;
    MethodRecord* record = store.RecordOf(thread_, method);
    if (record == nullptr) return {"the VM is short of memory", /*is_passing=*/true};

    const gc::FastPaths barriers =
        gc::WithPolicy(thread_.collector, []<typename P>(P) { return P::kFastPaths; });
    const Job job{thread_, options_, barriers, record->failed_guesses, SupportedMachineOps()};
    Sources sources(zone_, job);
    MachineCode code;
    Refusal refusal;
    {
      const BlockingRegion stopped(thread_);
      refusal = zone_.Try([&] { code = Translate(job, sources, *record); });
    }
    if (refusal.reason != nullptr) return refusal;

    // An exit costs about a fiftieth of what it would to compile the method again.
    const uint32_t exits = (options_.threshold / 32 + 2) << std::min(record->setbacks.load(), 16U);
    const uint8_t* address = nullptr;
    refusal = store.Install(thread_, graph_, code, static_cast<int32_t>(std::min(exits, 1U << 30)),
                            address);
    if (refusal.reason != nullptr) return refusal;
    LogCode(thread_, request_, {graph_, code, address, NowNanos() - start});
    for (const Source* source : sources.all().subspan(1)) on_inlined(source->method());
    return {};
  }

 private:
  MachineCode Translate(const Job& job, Sources& sources, const MethodRecord& record) {
    graph_.method = request_.method;
    graph_.entry = request_.heat;
    if (IsOfLoop(request_)) graph_.loop_entry_slots = FirstCodeOf(*request_.method).frame_slots;
    auto step = [&](const char* name, auto pass) {
      pass();
      Check(name);
    };
    auto pass = [&](Pass which, auto run) {
      if (options_.Runs(which)) step(kPassNames[static_cast<size_t>(which)].data(), run);
    };
    auto simplify = [&] { step("simplify", [&] { Simplify(graph_, job); }); };

    step("build", [&] {
      BuildGraph(graph_, job, sources);
      FindLoops(graph_);
    });
    // The builder has simplified all that it could without knowing the loops.
    if (!graph_.loops.empty()) {
      simplify();
      pass(Pass::kHoist, [&] { Hoist(graph_, job); });
      pass(Pass::kRangeChecks, [&] { RemoveRangeChecks(graph_, job); });
      simplify();
    }
    pass(Pass::kDeadCode, [&] { RemoveDeadCode(graph_); });
    pass(Pass::kBarriers, [&] { RemoveBarriers(graph_); });
    step("layout", [&] { LayOut(graph_); });

    const RegisterRules& rules = RulesFor(options_);
    Allocation allocation = FindLifetimes(graph_, rules);
    ScanLinearly(graph_, rules, allocation);
    AddMoves(graph_, rules, allocation);
    return Emit(graph_, job, allocation, kTransitions, record.stress_countdown);
  }

  void Check(const char* step) const {
    const Method& method = *request_.method;
    if (!options_.printed_graphs.empty() && interp::IsNamedBy(method, options_.printed_graphs))
      LogGraph(request_, step, graph_);
    if constexpr (kCheckedBuild) {
      if (const char* fault = FindFault(graph_))
        Crash("the graph of %s breaks a rule after %s: %s", ShortName(method).c_str(), step, fault);
    }
  }

  void* AllocateChunk(size_t bytes) override {
    const bool was_running = thread_.is_running();
    const size_t wanted = bytes + BytesKeptForHandlers(thread_.vm().memory());
    if (!HasMemory(thread_, wanted)) {
      // The stubs are made under a lock, where nothing can be taken from the heap.
      if (was_running) return nullptr;
      thread_.EndBlocking();
      const bool has_memory = TakeFreeMemory(thread_, wanted);
      thread_.BeginBlocking();
      if (!has_memory) return nullptr;
    }
    return thread_.vm().off_heap().Allocate(bytes);
  }
  void FreeChunk(void* chunk) override { thread_.vm().off_heap().Free(chunk); }
  bool IsCancelled() override {
    return is_cancelled_ || thread_.IsRequested(JavaThread::kTerminateRequest) ||
           thread_.IsRequested(JavaThread::kYieldRequest);
  }

  JavaThread& thread_;
  const CompilerOptions& options_;
  const Request request_;
  const std::atomic<bool>& is_cancelled_;
  Zone zone_{*this};
  Graph graph_{zone_};
};

}  // namespace

Refusal Compile(JavaThread& thread, CodeStore& store, const Request& request,
                const std::atomic<bool>& is_cancelled,
                absl::FunctionRef<void(Method&)> on_inlined) {
  return Compilation(thread, request, is_cancelled).Run(store, on_inlined);
}

}  // namespace gangway::jit
