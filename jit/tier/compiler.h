// One compilation, from a hot method to its installed code.

#ifndef GANGWAY_JIT_TIER_COMPILER_H_
#define GANGWAY_JIT_TIER_COMPILER_H_

#include <atomic>

#include "jit/tier/code_store.h"

namespace gangway::jit {

// The thread is running, and keeps the method's class loaded. It counts as stopped for most of the
// time. It gives up once `is_cancelled` is set, or the thread is to stop or yield. If it succeeds,
// it calls `on_inlined` for the other methods that are part of the code.
Refusal Compile(JavaThread& thread, CodeStore& store, const Request& request,
                const std::atomic<bool>& is_cancelled, absl::FunctionRef<void(Method&)> on_inlined);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_COMPILER_H_
