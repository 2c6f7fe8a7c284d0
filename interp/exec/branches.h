#ifndef GANGWAY_INTERP_EXEC_BRANCHES_H_
#define GANGWAY_INTERP_EXEC_BRANCHES_H_

#include <functional>

#include "interp/exec/arithmetic.h"

namespace gangway::interp {

using Equal = std::equal_to<>;
using Less = std::less<>;
using LessOrEqual = std::less_equal<>;

// A condition has `static bool Holds(pc, fp, thread)`.
template <typename T, typename Relation>
struct Test {
  static bool Holds(GW_HANDLER_PARAMETERS) {
    return Relation()(Read<T>(fp, pc->a), Read<T>(fp, pc->b));
  }
};

template <typename T, typename Relation>
struct TestConstant {
  static bool Holds(GW_HANDLER_PARAMETERS) { return Relation()(Read<T>(fp, pc->a), T{pc->k}); }
};

struct IsNull {
  static bool Holds(GW_HANDLER_PARAMETERS) { return fp[pc->a].reference == nullptr; }
};

template <typename Property>
struct TestObject {
  [[gnu::always_inline]] static bool Holds(GW_HANDLER_PARAMETERS) {
    const Object* object = fp[pc->a].reference;
    return object != nullptr && Property::Holds(pc, object, thread);
  }
};

template <typename Condition, bool kWhen>
struct Branch {
  GW_RUN {
    if (Condition::Holds(pc, fp, thread) != kWhen) return Then::Next(pc, fp, thread);
    // Keeps the two ways apart: as a conditional move, the choice would stall
    // every later instruction instead of being predicted.
    asm volatile("");
    return Dispatch(pc->After(pc->jump), fp, thread);
  }
};

struct Jump {
  GW_RUN { return Dispatch(pc->After(pc->jump), fp, thread); }
};

// The frame was within the limit when it was entered, so only a request fails this.
template <typename Semantics>
struct Polling {
  GW_RUN {
    if (thread.IsBeyondLimit(fp)) [[unlikely]]
      return PollAndRetry(pc, fp, thread);
    return Semantics::template Run<Then>(pc, fp, thread);
  }
};

inline const int32_t* SwitchTable(const Instruction* pc) {
  return reinterpret_cast<const int32_t*>(pc->After(InfoOf(Op::kTableSwitch).size));
}

// k is the first key, and l the number of cases.
struct TableSwitch {
  GW_RUN {
    uint32_t index = Read<uint32_t>(fp, pc->a) - static_cast<uint32_t>(pc->k);
    if (index >= static_cast<uint32_t>(pc->l)) return Dispatch(pc->After(pc->jump), fp, thread);
    return Dispatch(pc->After(SwitchTable(pc)[index]), fp, thread);
  }
};

// l pairs of key and distance, in order of key.
struct LookupSwitch {
  GW_RUN {
    auto key = Read<int32_t>(fp, pc->a);
    const int32_t* pair = SwitchTable(pc);
    for (ptrdiff_t count = pc->l; count > 1; count -= count / 2)
      pair += pair[count / 2 * 2] <= key ? count / 2 * 2 : 0;
    if (pc->l == 0 || pair[0] != key) return Dispatch(pc->After(pc->jump), fp, thread);
    return Dispatch(pc->After(pair[1]), fp, thread);
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_BRANCHES_H_
