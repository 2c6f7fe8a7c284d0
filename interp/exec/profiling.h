// The forms of branches and calls that gather a profile for the upper tier. Only a first
// translation uses them. Threads may lose each other's counts, which does no harm.

#ifndef GANGWAY_INTERP_EXEC_PROFILING_H_
#define GANGWAY_INTERP_EXEC_PROFILING_H_

#include "interp/exec/steps.h"
#include "interp/isa/inline_cache.h"

namespace gangway::interp {

template <typename T>
GW_INLINE void CountUpToMost(const T& count) {
  const T before = ReadShared(count);
  Patch(count, static_cast<T>(before + (before != std::numeric_limits<T>::max() ? 1 : 0)));
}

template <typename Condition, bool kWhen>
struct Counted {
  GW_INLINE static bool Holds(auto at) {
    if (Condition::Holds(at) != kWhen) {
      CountUpToMost(at.Get(kPassedCount));
      return !kWhen;
    }
    CountUpToMost(at.Get(kTakenCount));
    return kWhen;
  }
};

// A call that has met only one receiver, or few others, has no table and counts nothing.
struct CountedCall {
  GW_RUN {
    const auto* receiver = As<Object*>(at.c());
    const Distance distance = ReadShared(at.Get(kCacheTable));
    if (distance != Distance{} && receiver != nullptr) {
      const auto& table = *at.pc->template Follow<ProfiledCacheTable>(distance);
      const InlineCache* entry = CacheTableEntry(at.pc, receiver->shape_id());
      const bool is_listed = ReadShared(*entry).receiver == receiver->shape_id();
      CountUpToMost(table.counts[is_listed ? entry - table.entries.data() : kCacheTableEntries]);
      // The receiver in the instruction's own cache needs an entry too, in order to be counted.
      if (ReadShared(*entry).is_empty()) [[unlikely]]
        return at.SlowPath(CallUncached);
    }
    return CallDispatched::Run(at);
  }
};

template <typename Semantics>
struct ProfilingFormOf;
template <typename Condition, bool kWhen>
struct ProfilingFormOf<Branch<Condition, kWhen>> {
  using Type = Branch<Counted<Condition, kWhen>, kWhen>;
};
template <typename Condition, bool kWhen>
struct ProfilingFormOf<Loop<Condition, kWhen>> {
  using Type = Loop<Counted<Condition, kWhen>, kWhen>;
};
template <>
struct ProfilingFormOf<CallDispatched> {
  using Type = CountedCall;
};

// The step that executes an op in code that gathers a profile.
template <typename P, Op kOp>
constexpr auto ProfilingStepOf() {
  if constexpr (kHasUpperTier && (InfoOf(kOp).Has(kTakenCount) || InfoOf(kOp).Has(kInlineCache))) {
    using Semantics = typename ProfilingFormOf<typename SemanticsOf<P, kOp>::Type>::Type;
    return BoundStep<Semantics, Cursor<LayoutOf<kOp>>>{};
  } else {
    return StepOf<P, kOp>{};
  }
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_PROFILING_H_
