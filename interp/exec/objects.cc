// The slow paths of allocation and of monitors, which may reach a safepoint or throw.
#include "interp/exec/objects.h"

#include <vector>

#include "runtime/thread/sync/virtual_monitors.h"

namespace gangway::interp {
namespace {

// Finishes an instruction that has made `object`, or has thrown if that is null.
GW_INLINE void Deliver(GW_HANDLER_PARAMETERS, Op op, Object* object) {
  GW_ASSERT((object == nullptr) == thread.has_exception());
  if (object == nullptr) return Unwind(pc, fp, thread);
  SlotAt(fp, pc->a).reference = object;
  return Dispatch(pc->After(InfoOf(op).size), fp, thread);
}

[[gnu::noinline]] Object* MakeMultiArray(GW_HANDLER_PARAMETERS) {
  std::vector<int32_t> lengths;
  for (Reg reg = pc->first_argument(); reg < pc->callee_frame(); ++reg)
    lengths.push_back(As<int32_t>(SlotAt(fp, reg)));
  return gangway::NewMultiArray(thread, thread.Metadata<Class>(pc->Get(kMultiArrayClass)), lengths);
}

}  // namespace

void NewSlowly(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  return Deliver(pc, fp, thread, Op::kNew,
                 NewObject(thread, thread.Metadata<Class>(pc->Get(kClassId))));
}

void NewArraySlowly(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  Object* array = gangway::NewArray(thread, thread.Metadata<Class>(pc->Get(kClassId)),
                                    As<int32_t>(SlotAt(fp, pc->b)));
  return Deliver(pc, fp, thread, Op::kNewArray, array);
}

void NewMultiArraySlowly(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  return Deliver(pc, fp, thread, Op::kNewMultiArray, MakeMultiArray(pc, fp, thread));
}

void EnterMonitorSlowly(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  if (!EnterMonitorOrUnmount(thread, Handle(&SlotAt(fp, pc->b).reference)))
    return Unwind(pc, fp, thread);
  return Dispatch(pc->After(InfoOf(Op::kMonitorEnter).size), fp, thread);
}

void ExitMonitorSlowly(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  if (!ExitMonitor(thread, SlotAt(fp, pc->b).reference)) return Unwind(pc, fp, thread);
  return Dispatch(pc->After(InfoOf(Op::kMonitorExit).size), fp, thread);
}

}  // namespace gangway::interp
