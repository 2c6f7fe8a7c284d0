// The semantics of branches, loops and switches. A condition is a type with a function Holds.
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
  GW_INLINE static bool Holds(auto at) { return Relation()(As<T>(at.a()), T{at.Get(kConstant32)}); }
};

struct IsNull {
  GW_INLINE static bool Holds(auto at) { return at.a().bits == 0; }
};

// Holds if the object is not null and has the property; see objects.h.
template <typename Property>
struct TestObject {
  GW_INLINE static bool Holds(auto at) {
    const auto* object = As<Object*>(at.a());
    return object != nullptr && Property::Holds(at, object);
  }
};

// Jumps if the condition is `kWhen`.
template <typename Condition, bool kWhen>
struct Branch {
  GW_RUN {
    if (Condition::Holds(at) != kWhen) return at.Next();
    // This keeps the compiler from using a conditional move, which would stall every later
    // instruction where a branch is predicted.
    asm volatile("");
    return at.JumpBy(at.Get(kTarget));
  }
};

// The back edge of a loop, which is usually taken, and polls when it is. The frame was within the
// stack's limit when it was entered, so the comparison fails only if the thread has a request.
template <typename Condition, bool kWhen>
struct Loop {
  GW_RUN {
    if (Condition::Holds(at) != kWhen) [[unlikely]]
      return at.Next();
    if (at.thread.IsBeyondLimit(at.fp)) [[unlikely]]
      return at.SlowPath(PollAndJump);
    return at.JumpBy(at.Get(kTarget));
  }
};

struct Always {
  static bool Holds(auto /*at*/) { return true; }
};

// The table of cases that follows a switch.
template <Op kSwitch, typename Case>
const Case* CasesAfter(const Instruction* pc) {
  return reinterpret_cast<const Case*>(pc->After(InfoOf(kSwitch).size));
}

// Its table has a target for each key from kFirstKey on.
struct TableSwitch {
  GW_RUN {
    uint32_t index = As<uint32_t>(at.a()) - static_cast<uint32_t>(at.Get(kFirstKey));
    if (index >= at.Get(kCaseCount)) return at.JumpBy(at.Get(kTarget));
    return at.JumpBy(CasesAfter<Op::kTableSwitch, Distance>(at.pc)[index]);
  }
};

// Its table is in order of key.
struct LookupSwitch {
  GW_RUN {
    auto key = As<int32_t>(at.a());
    const LookupCase* found = CasesAfter<Op::kLookupSwitch, LookupCase>(at.pc);
    for (size_t count = at.Get(kCaseCount); count > 1; count -= count / 2)
      found += found[count / 2].key <= key ? count / 2 : 0;
    if (at.Get(kCaseCount) == 0 || found->key != key) return at.JumpBy(at.Get(kTarget));
    return at.JumpBy(found->target);
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_BRANCHES_H_
