// Instantiates the handlers: one for every op and every superinstruction, for each collector.
#include "interp/exec/handlers.h"

#include <utility>

#include "gc/select/access.h"
#include "interp/exec/profiling.h"
#include "interp/exec/steps.h"

namespace gangway::interp {
namespace {

// Chains the steps of the handler at `kIndex` of the table, from step `kFrom` on.
template <typename P, size_t kIndex, size_t kFrom = 0>
constexpr auto ChainSteps() {
  constexpr Superinstruction kSteps = HandlerTable::StepsAt(kIndex);
  if constexpr (kFrom == LengthOf(kSteps)) {
    return DispatchNext{};
  } else {
    return StepOf<P, kSteps[kFrom].op, kSteps[kFrom].forwarded,
                  decltype(ChainSteps<P, kIndex, kFrom + 1>())>{};
  }
}

template <typename Steps>
void Execute(GW_HANDLER_PARAMETERS) {
  return Steps::Run(pc, fp, thread, 0);
}

template <typename P, size_t... kIndex, size_t... kOp>
constexpr HandlerTable MakeHandlers(std::index_sequence<kIndex...> /*indices*/,
                                    std::index_sequence<kOp...> /*ops*/) {
  return HandlerTable({Execute<decltype(ChainSteps<P, kIndex>())>...},
                      {Execute<decltype(ProfilingStepOf<P, static_cast<Op>(kOp)>())>...});
}

}  // namespace

const HandlerTable& HandlersFor(gc::Collector collector) {
  return *gc::WithPolicy(collector, []<typename P>(P) {
    static constexpr HandlerTable kHandlers = MakeHandlers<P>(
        std::make_index_sequence<HandlerTable::kSize>(), std::make_index_sequence<kOpCount>());
    return &kHandlers;
  });
}

}  // namespace gangway::interp
