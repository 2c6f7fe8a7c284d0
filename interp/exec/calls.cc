#include "interp/exec/calls.h"

#include <utility>

#include "interp/translate/translator.h"
#include "runtime/thread/stop/stop.h"
#include "runtime/vm/vm.h"

namespace gangway::interp {
namespace {

GW_INLINE bool SkipsPoll(const Slot* fp, JavaThread& thread) {
  return thread.stop() != nullptr && thread.stop()->SkipsPoll(fp);
}

// Null after throwing.
const Code* Select(GW_HANDLER_PARAMETERS, Method& resolved) {
  Anchor(pc, fp, thread);
  Method* method = SelectMethod(thread, thread.ClassOf(fp[pc->c].reference), resolved);
  return method == nullptr ? nullptr : CodeOf(thread, *method);
}

void CountMiss(const Instruction* call, JavaThread& thread, const Class& caller,
               const Method& target) {
  uint16_t misses = ReadShared(call->misses);
  if (InlineCache::IsSettled(misses)) return;
  InlineCache cache = ReadCache(call->wide);
  if (cache.receiver == 0 || &CachedCode(call, cache)->method() != &target)
    misses |= InlineCache::kManyTargets;
  Patch(call->misses, ++misses);
  if (!InlineCache::IsSettled(misses)) return;
  void* table = thread.vm().metaspace().Allocate(caller.owner->code_arena,
                                                 sizeof(uint64_t) << InlineCache::kMoreCachesBits);
  if (table != nullptr) Patch(call->more_caches, DistanceFrom(call, table));
}

}  // namespace

void PollAndJump(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  if (!SkipsPoll(fp, thread) && !thread.HandleLimit(fp, nullptr)) return Unwind(pc, fp, thread);
  return Dispatch(pc->After(pc->jump), fp, thread);
}

// What the call has read may be stale after a safepoint, so it is run again. If the limit word is
// still tripped then, it comes back here, and is let through.
void PollAndCall(GW_HANDLER_PARAMETERS, const Code* code) {
  Slot* frame = fp + pc->b;
  const bool has_polled = std::exchange(thread.frames.polled_call, nullptr) == pc;
  if (frame < thread.stack().java_limit() &&
      (has_polled || (!code->method().is_native() && SkipsPoll(fp, thread)))) {
    WriteHeader(frame, pc, code);
    return Dispatch(code->At(0), frame, thread);
  }
  Anchor(pc, fp, thread);
  if (!thread.HandleLimit(frame, &code->method())) return Unwind(pc, fp, thread);
  if (thread.IsBeyondLimit(frame)) thread.frames.polled_call = pc;
  return Dispatch(pc, fp, thread);
}

void GrowFrameAndGoOn(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  if (!thread.HandleLimit(fp + pc->a, &CodeOfFrame(fp)->method())) return Unwind(pc, fp, thread);
  return Dispatch(pc->After(InfoOf(Op::kCheckStack).size), fp, thread);
}

void CallUntranslated(GW_HANDLER_PARAMETERS, Method& method) {
  Anchor(pc, fp, thread);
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
  auto& resolved = thread.Metadata<Method>(pc->method);
  Class& receiver = thread.ClassOf(fp[pc->c].reference);
  const Method* method = FindSelectedMethod(receiver, resolved);
  const Code* code = method != nullptr ? method->code.get() : nullptr;
  if (code == nullptr) code = Select(pc, fp, thread, resolved);
  if (code == nullptr) return Unwind(pc, fp, thread);
  // A cache must not outlast the class, whose id could come back as another's.
  const Class& caller = *CodeOfFrame(fp)->method().holder;
  const uint64_t* entry = MoreCacheEntry(pc, receiver.id);
  if (entry == nullptr) entry = &pc->wide;
  if (ReadShared(*entry) == 0 && receiver.Outlives(caller)) {
    WriteCache(pc, *entry, receiver.id, code);
  } else if (entry == &pc->wide) {
    CountMiss(pc, thread, caller, code->method());
  }
  return Enter(pc, fp, thread, code);
}

}  // namespace gangway::interp
