// Instantiates the handlers: every op and every superinstruction, for each
// collector. Those that touch no reference are shared.
#include <utility>

#include "gc/access.h"
#include "interp/exec/arithmetic.h"
#include "interp/exec/branches.h"
#include "interp/exec/calls.h"
#include "interp/exec/heap_access.h"
#include "interp/exec/objects.h"
#include "interp/exec/patching.h"
#include "interp/isa/superinstructions.h"
#include "interp/translate/translator.h"

namespace gangway::interp {
namespace {

template <typename P, Op kOp>
struct SemanticsOf;
#define GW_SEMANTICS(name, operands, traits, ...) \
  template <typename P>                           \
  struct SemanticsOf<P, Op::k##name> {            \
    using Type = __VA_ARGS__;                     \
  };
GW_OPS(GW_SEMANTICS)
#undef GW_SEMANTICS

struct DispatchNext {
  [[gnu::always_inline]] static void Run(GW_HANDLER_PARAMETERS) { return Dispatch(pc, fp, thread); }
};

// One instruction, and what follows it.
template <typename Semantics, size_t kBytes, typename Rest>
struct Step {
  static constexpr size_t kSize = kBytes;

  [[gnu::always_inline]] static void Run(GW_HANDLER_PARAMETERS) {
    return Semantics::template Run<Step>(pc, fp, thread);
  }
  [[gnu::always_inline]] static void Next(GW_HANDLER_PARAMETERS) {
    return Rest::Run(pc->After(kSize), fp, thread);
  }
};

template <typename Steps>
void Execute(GW_HANDLER_PARAMETERS) {
  return Steps::Run(pc, fp, thread);
}

// The steps of handler `kIndex`, from its `kFrom`th on.
template <typename P, size_t kIndex, size_t kFrom = 0>
constexpr auto StepsOf() {
  constexpr Run kRun = kIndex < kOpCount ? Run(static_cast<Op>(kIndex))
                                         : kRuns[kIndex < kOpCount ? 0 : kIndex - kOpCount];
  if constexpr (kFrom == kRun.length) {
    return DispatchNext{};
  } else {
    constexpr Op kOp = kRun.ops[kFrom];
    return Step<typename SemanticsOf<P, kOp>::Type, InfoOf(kOp).size,
                decltype(StepsOf<P, kIndex, kFrom + 1>())>{};
  }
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
