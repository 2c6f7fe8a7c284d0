#include "interp/exec/objects.h"

#include <vector>

namespace gangway::interp {
namespace {

// Goes on after an instruction that has made an object, or has thrown.
GW_INLINE void Deliver(GW_HANDLER_PARAMETERS, Op op, Object* object) {
  if (object == nullptr) return Unwind(pc, fp, thread);
  fp[pc->a].reference = object;
  return Dispatch(pc->After(InfoOf(op).size), fp, thread);
}

[[gnu::noinline]] Object* MakeMultiArray(GW_HANDLER_PARAMETERS) {
  std::vector<int32_t> lengths;
  for (Reg reg = pc->c; reg < pc->b; ++reg) lengths.push_back(As<int32_t>(fp[reg]));
  return gangway::NewMultiArray(thread, thread.Metadata<Class>(pc->l), lengths);
}

}  // namespace

void NewSlowly(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  return Deliver(pc, fp, thread, Op::kNew, NewObject(thread, thread.Metadata<Class>(pc->k)));
}

void NewArraySlowly(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  Object* array = gangway::NewArray(thread, thread.Metadata<Class>(pc->k), As<int32_t>(fp[pc->b]));
  return Deliver(pc, fp, thread, Op::kNewArray, array);
}

void NewMultiArraySlowly(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  return Deliver(pc, fp, thread, Op::kNewMultiArray, MakeMultiArray(pc, fp, thread));
}

void EnterMonitorSlowly(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  if (!EnterMonitor(thread, Handle(&fp[pc->b].reference))) return Unwind(pc, fp, thread);
  return Dispatch(pc->After(InfoOf(Op::kMonitorEnter).size), fp, thread);
}

void ExitMonitorSlowly(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  if (!ExitMonitor(thread, fp[pc->b].reference)) return Unwind(pc, fp, thread);
  return Dispatch(pc->After(InfoOf(Op::kMonitorExit).size), fp, thread);
}

}  // namespace gangway::interp
