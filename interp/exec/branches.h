#ifndef GANGWAY_INTERP_EXEC_BRANCHES_H_
#define GANGWAY_INTERP_EXEC_BRANCHES_H_

#include <functional>

#include "interp/exec/arithmetic.h"

namespace gangway::interp {

using Equal = std::equal_to<>;
using Less = std::less<>;
using LessOrEqual = std::less_equal<>;

template <typename T, typename Relation>
struct Test {
  GW_INLINE static bool Holds(auto at) { return Relation()(As<T>(at.a()), As<T>(at.b())); }
};

template <typename T, typename Relation>
struct TestConstant {
  GW_INLINE static bool Holds(auto at) { return Relation()(As<T>(at.a()), T{at.pc->k}); }
};

struct IsNull {
  GW_INLINE static bool Holds(auto at) { return at.a().bits == 0; }
};

template <typename Property>
struct TestObject {
  GW_INLINE static bool Holds(auto at) {
    const auto* object = As<Object*>(at.a());
    return object != nullptr && Property::Holds(at.pc, object, at.thread);
  }
};

template <typename Condition, bool kWhen>
struct Branch {
  GW_RUN {
    if (Condition::Holds(at) != kWhen) return at.Next();
    // Keeps the two ways apart: as a conditional move, the choice would stall
    // every later instruction instead of being predicted.
    asm volatile("");
    return at.JumpBy(at.pc->jump);
  }
};

// A loop mostly goes round. Its frame was within the limit when it was entered,
// so only a request fails the poll.
template <typename Condition, bool kWhen>
struct Loop {
  GW_RUN {
    if (Condition::Holds(at) != kWhen) [[unlikely]]
      return at.Next();
    if (at.thread.IsBeyondLimit(at.fp)) [[unlikely]]
      return at.Leave(PollAndJump);
    return at.JumpBy(at.pc->jump);
  }
};

struct Always {
  static bool Holds(auto /*at*/) { return true; }
};

inline const int32_t* SwitchTable(const Instruction* pc) {
  return reinterpret_cast<const int32_t*>(pc->After(InfoOf(Op::kTableSwitch).size));
}

// k is the first key, and l the number of cases.
struct TableSwitch {
  GW_RUN {
    uint32_t index = As<uint32_t>(at.a()) - static_cast<uint32_t>(at.pc->k);
    if (index >= static_cast<uint32_t>(at.pc->l)) return at.JumpBy(at.pc->jump);
    return at.JumpBy(SwitchTable(at.pc)[index]);
  }
};

// l pairs of key and distance, in order of key.
struct LookupSwitch {
  GW_RUN {
    auto key = As<int32_t>(at.a());
    const int32_t* pair = SwitchTable(at.pc);
    for (size_t count = at.pc->l; count > 1; count -= count / 2)
      pair += pair[count / 2 * 2] <= key ? count / 2 * 2 : 0;
    if (at.pc->l == 0 || pair[0] != key) return at.JumpBy(at.pc->jump);
    return at.JumpBy(pair[1]);
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_BRANCHES_H_
