// Handlers that record what a program runs, for choose.cc. They count each stretch, which is a
// sequence of instructions that ran one after the other without a jump.
//
// At exit the counts are written to a file in the folder that GANGWAY_TRACE names. A line is a
// count and then, for each instruction, `Op:forwardable`, where the number is its
// ForwardableOperands.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "interp/exec/handlers.h"
#include "interp/exec/steps.h"

namespace gangway::interp {
namespace {

// Each element is an op, shifted left to make room for its forwardable operands.
using Stretch = std::vector<uint16_t>;
constexpr int kForwardedBits = 3;
constexpr size_t kLongestStretch = 40;

struct Tracer {
  void Record(const Instruction* pc, Op op) {
    if (pc != expected || stretch.size() == kLongestStretch) {
      ++counts[stretch];
      stretch.clear();
      written = kNoReg;
    }
    stretch.push_back(static_cast<uint16_t>(static_cast<int>(op) << kForwardedBits |
                                            ForwardableOperands(op, *pc, written)));
    if (InfoOf(op).writes()) written = pc->a;
    expected = pc->After(InfoOf(op).size);
  }

  absl::flat_hash_map<Stretch, uint64_t> counts;
  Stretch stretch;
  const Instruction* expected = nullptr;
  Reg written = kNoReg;
};

// Never freed, since threads may still run at exit.
std::mutex tracers_mutex;
auto& tracers = *new std::vector<Tracer*>;

void WriteTrace() {
  const char* folder = std::getenv("GANGWAY_TRACE");
  FILE* file = folder == nullptr ? nullptr : std::fopen(Cat(folder, "/", getpid()).c_str(), "w");
  if (file == nullptr) return;
  std::lock_guard lock(tracers_mutex);
  for (const Tracer* tracer : tracers) {
    for (const auto& [stretch, count] : tracer->counts) {
      std::string line = Cat(count);
      for (uint16_t step : stretch)
        line += Cat(" ", InfoOf(static_cast<Op>(step >> kForwardedBits)).name, ":",
                    step % (1 << kForwardedBits));
      std::fprintf(file, "%s\n", line.c_str());
    }
  }
  std::fclose(file);
}

[[gnu::noinline]] void Record(const Instruction* pc, Op op) {
  thread_local Tracer* tracer = [] {
    std::lock_guard lock(tracers_mutex);
    if (tracers.empty()) std::at_quick_exit(WriteTrace);
    return tracers.emplace_back(new Tracer);
  }();
  tracer->Record(pc, op);
}

template <Op kOp>
void Trace(GW_HANDLER_PARAMETERS) {
  Record(pc, kOp);
  return StepOf<gc::G1Barrier, kOp>::Run(pc, fp, thread, 0);
}

}  // namespace

// These handlers work only with G1, and gather no profile. A superinstruction gets the handler of
// its first op.
const HandlerTable& HandlersFor(gc::Collector /*collector*/) {
  static constexpr auto kHandlers = []<size_t... kIndex, size_t... kOp>(
                                        std::index_sequence<kIndex...>,
                                        std::index_sequence<kOp...>) {
    return HandlerTable({Trace<HandlerTable::StepsAt(kIndex)[0].op>...},
                        {Trace<static_cast<Op>(kOp)>...});
  }(std::make_index_sequence<HandlerTable::kSize>(), std::make_index_sequence<kOpCount>());
  return kHandlers;
}

}  // namespace gangway::interp
