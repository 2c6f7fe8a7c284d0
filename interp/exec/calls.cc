// The slow paths of calls and polls.
#include "interp/exec/calls.h"

#include <utility>

#include "interp/exec/handlers.h"
#include "runtime/thread/stop/stop.h"
#include "runtime/vm/vm.h"

namespace gangway::interp {
namespace {

GW_INLINE bool SkipsPoll(const Slot* fp, JavaThread& thread) {
  return thread.stop() != nullptr && thread.stop()->SkipsPoll(fp);
}

// The code of the method that the call's receiver selects. Null after throwing.
const Code* Select(GW_HANDLER_PARAMETERS, Method& resolved) {
  SaveFrame(pc, fp, thread);
  Method* method =
      SelectMethod(thread, thread.ClassOf(SlotAt(fp, pc->first_argument()).reference), resolved);
  return method == nullptr ? nullptr : CodeOf(thread, *method);
}

// Racing threads may lose counts, or each allocate a table, which does no harm.
void CountMiss(const Instruction* call, JavaThread& thread, const Code& caller,
               const Method& target) {
  uint16_t misses = ReadShared(call->Get(kCacheMisses));
  if (HasReachedMissLimit(misses)) return;
  InlineCache cache = ReadShared(call->Get(kInlineCache));
  if (cache.is_empty() || &CachedCode(call, cache)->method() != &target)
    misses |= kMissedToOtherMethod;
  Patch(call->Get(kCacheMisses), ++misses);
  if (!HasReachedMissLimit(misses)) return;
  const NoSafepointScope no_safepoint(thread);  // The frame may not have been saved.
  const size_t bytes =
      caller.profiles ? sizeof(ProfiledCacheTable) : sizeof(InlineCache) * kCacheTableEntries;
  void* table = thread.vm().metaspace().Allocate(caller.method().holder->owner->code_arena, bytes);
  if (table != nullptr) Patch(call->Get(kCacheTable), call->DistanceTo(table));
}

}  // namespace

void PollAndJump(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  if (!SkipsPoll(fp, thread) && !thread.HandleLimit(fp, nullptr)) return Unwind(pc, fp, thread);
  return Dispatch(pc->Follow(pc->Get(kTarget)), fp, thread);
}

// What the call instruction has read may be stale after a safepoint, so it is run again from its
// start. If the limit word is still tripped then, it comes back here, and this time is let through.
void PollAndCall(GW_HANDLER_PARAMETERS, const Code* code) {
  Slot* frame = fp + pc->callee_frame();
  const bool has_polled = std::exchange(thread.frames.polled_call, nullptr) == pc;
  if (frame < thread.stack().java_limit() &&
      (has_polled || (!code->method().is_native() && SkipsPoll(fp, thread)))) {
    WriteHeader(frame, pc, code);
    return Dispatch(code->At(0), frame, thread);
  }
  SaveFrame(pc, fp, thread);
  if (!thread.HandleLimit(frame, &code->method())) return Unwind(pc, fp, thread);
  if (thread.IsBeyondLimit(frame)) thread.frames.polled_call = pc;
  return Dispatch(pc, fp, thread);
}

void GrowStackAndContinue(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  if (!thread.HandleLimit(fp + pc->a, &CodeOfFrame(fp)->method())) return Unwind(pc, fp, thread);
  return Dispatch(pc->After(InfoOf(Op::kCheckStack).size), fp, thread);
}

void CallUntranslated(GW_HANDLER_PARAMETERS, Method& method) {
  SaveFrame(pc, fp, thread);
  const Code* code = CodeOf(thread, method);
  if (code == nullptr) return Unwind(pc, fp, thread);
  return Enter(pc, fp, thread, code);
}

void CallSelected(GW_HANDLER_PARAMETERS, Method& resolved) {
  const Code* code = Select(pc, fp, thread, resolved);
  if (code == nullptr) return Unwind(pc, fp, thread);
  return Enter(pc, fp, thread, code);
}

void CallUncached(GW_HANDLER_PARAMETERS) {
  GW_ASSERT(InfoOf(CodeOfFrame(fp)->SiteAt(pc).op).Has(kInlineCache));
  auto& resolved = thread.Metadata<Method>(pc->Get(kCallee));
  Class& receiver = thread.ClassOf(SlotAt(fp, pc->first_argument()).reference);
  const Method* method = FindSelectedMethod(receiver, resolved);
  const Code* code = method != nullptr ? method->code.get() : nullptr;
  if (code == nullptr) code = Select(pc, fp, thread, resolved);
  if (code == nullptr) return Unwind(pc, fp, thread);
  // A class that could be unloaded before the caller is not cached, since another class could then
  // get its id.
  const Class& caller = *CodeOfFrame(fp)->method().holder;
  const InlineCache* entry = CacheTableEntry(pc, receiver.id);
  if (entry == nullptr) entry = &pc->Get(kInlineCache);
  if (ReadShared(*entry).is_empty() && receiver.Outlives(caller)) {
    WriteCache(pc, *entry, receiver.id, code);
  } else if (entry == &pc->Get(kInlineCache)) {
    CountMiss(pc, thread, *CodeOfFrame(fp), code->method());
  }
  return Enter(pc, fp, thread, code);
}

}  // namespace gangway::interp
