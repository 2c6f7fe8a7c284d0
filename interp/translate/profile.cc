#include "interp/translate/profile.h"

#include "interp/isa/inline_cache.h"

namespace gangway::interp {
namespace {

void AddCache(JavaThread& thread, const Instruction* call, CallProfile& profile) {
  InlineCache cache = ReadShared(call->Get(kInlineCache));
  if (uint16_t misses = ReadShared(call->Get(kCacheMisses)); HasReachedMissLimit(misses)) {
    profile.has_many_receivers = true;
    profile.has_many_targets |= (misses & kMissedToOtherMethod) != 0;
  }
  if (cache.is_empty()) return;
  Class* receiver = &thread.Metadata<Class>(cache.receiver);
  Method* target = &CachedCode(call, cache)->method();
  if (profile.receiver != nullptr) {
    profile.has_many_receivers |= profile.receiver != receiver;
    profile.has_many_targets |= profile.target != target;
  }
  profile.receiver = receiver;
  profile.target = target;
}

void AddCode(JavaThread& thread, const Code* code, const Method& method, uint32_t bci,
             CallProfile& profile) {
  for (; code != nullptr; code = code->previous) {
    for (const Site& site : code->sites) {
      if (site.bci != bci || code->ScopeOf(site).method != &method) continue;
      Op op = site.op.load(std::memory_order_acquire);
      profile.has_run |= IsCall(op);
      if (InfoOf(op).Has(kInlineCache)) AddCache(thread, code->At(site.offset), profile);
    }
  }
}

}  // namespace

CallProfile ProfileOfCall(JavaThread& thread, const Method& root, const Method& method,
                          uint32_t bci) {
  CallProfile profile;
  AddCode(thread, root.code, method, bci, profile);
  if (&root != &method) AddCode(thread, method.code, method, bci, profile);
  return profile;
}

}  // namespace gangway::interp
