#include "interp/exec/calls.h"

#include "interp/translate/translator.h"

namespace gangway::interp {
namespace {

[[gnu::always_inline]] inline void RetryOnceWithin(GW_HANDLER_PARAMETERS, const Slot* needed) {
  Anchor(pc, fp, thread);
  if (!thread.HandleLimit(needed)) return Unwind(pc, fp, thread);
  return Dispatch(pc, fp, thread);
}

// Null after throwing.
const Code* Select(GW_HANDLER_PARAMETERS, Method& resolved) {
  Anchor(pc, fp, thread);
  Method* method = SelectMethod(thread, thread.ClassOf(fp[pc->c].reference), resolved);
  return method == nullptr ? nullptr : CodeOf(thread, *method);
}

}  // namespace

void PollAndRetry(GW_HANDLER_PARAMETERS) { return RetryOnceWithin(pc, fp, thread, fp); }

void MakeRoomAndRetry(GW_HANDLER_PARAMETERS) { return RetryOnceWithin(pc, fp, thread, fp + pc->b); }

void GrowFrameAndRetry(GW_HANDLER_PARAMETERS) {
  return RetryOnceWithin(pc, fp, thread, fp + pc->a);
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
  const Code* code = Select(pc, fp, thread, MethodOf(pc));
  if (code == nullptr) return Unwind(pc, fp, thread);
  const Class& receiver = thread.ClassOf(fp[pc->c].reference);
  InlineCache cache = ReadCache(pc);
  // The cache must not outlast the class, whose id could come back as another's.
  if (cache.receiver == 0 && receiver.Outlives(*CodeOfFrame(fp)->method().holder)) {
    WriteCache(pc, receiver.id, code);
  } else if (uint16_t misses = ReadShared(pc->misses); !InlineCache::IsSettled(misses)) {
    bool differs = cache.receiver == 0 || &CachedCode(pc, cache)->method() != &code->method();
    Patch(pc->misses,
          static_cast<uint16_t>((misses + 1) | (differs ? InlineCache::kManyTargets : 0)));
  }
  return Enter(pc, fp, thread, code);
}

}  // namespace gangway::interp
