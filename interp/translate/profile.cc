#include "interp/translate/profile.h"

namespace gangway::interp {
namespace {

void AddCache(JavaThread& thread, const Instruction* call, CallProfile& profile) {
  InlineCache cache = ReadCache(call->wide);
  if (uint16_t misses = ReadShared(call->misses); InlineCache::IsSettled(misses)) {
    profile.has_many_receivers = true;
    profile.has_many_targets |= (misses & InlineCache::kManyTargets) != 0;
  }
  if (cache.receiver == 0) return;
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
      if (site.bci != bci || code->scopes[site.scope].method != &method) continue;
      Op op = site.op.load(std::memory_order_acquire);
      profile.has_run |= IsCall(op);
      if (op == Op::kCallVirtual || op == Op::kCallInterface)
        AddCache(thread, code->At(site.offset), profile);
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
