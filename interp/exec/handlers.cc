// Instantiates the handlers: every op and every superinstruction, for each collector.
#include <utility>

#include "gc/select/access.h"
#include "interp/exec/steps.h"
#include "interp/translate/translator.h"

namespace gangway::interp {
namespace {

// The steps of handler `kIndex`, from its `kFrom`th on.
template <typename P, size_t kIndex, size_t kFrom = 0>
constexpr auto StepsOf() {
  constexpr Run kRun = RunOf(kIndex);
  if constexpr (kFrom == LengthOf(kRun)) {
    return DispatchNext{};
  } else {
    return StepOf<P, kRun[kFrom].op, kRun[kFrom].forwarded,
                  decltype(StepsOf<P, kIndex, kFrom + 1>())>{};
  }
}

template <typename Steps>
void Execute(GW_HANDLER_PARAMETERS) {
  return Steps::Run(pc, fp, thread, 0);
}

template <typename P, size_t... kIndex>
constexpr std::array<Handler, kHandlerCount> MakeHandlers(
    std::index_sequence<kIndex...> /*indices*/) {
  return {Execute<decltype(StepsOf<P, kIndex>())>...};
}

}  // namespace

std::span<const Handler> HandlersFor(gc::Collector collector) {
  return gc::WithPolicy(collector, []<typename P>(P) {
    static constexpr auto kHandlers = MakeHandlers<P>(std::make_index_sequence<kHandlerCount>());
    return std::span<const Handler>(kHandlers);
  });
}

}  // namespace gangway::interp
