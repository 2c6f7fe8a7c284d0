#include "runtime/thread/scoped_access.h"

#include <chrono>
#include <thread>

#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Far more calls than any scoped method makes on its way to the memory. It bounds the work on a
// stack that is deep in the library's own recursion.
constexpr int kDeepestAccess = 128;
constexpr std::chrono::microseconds kTimeBetweenLooks{50};

// A thread that has once been seen outside an access will see the flag in its next.
bool AwaitHandshake(JavaThread& self, bool may_stop) {
  self.MaybeSafepoint();
  ThreadList& threads = self.vm().threads();
  const uint64_t handshake = threads.BeginHandshake(self);
  while (!threads.IsHandshakeOver(handshake)) {
    if (may_stop && !self.Poll()) return false;
    const BlockingRegion blocking(self);
    std::this_thread::sleep_for(kTimeBetweenLooks);
  }
  return true;
}

}  // namespace

bool IsInScopedAccess(const JavaThread& thread) {
  bool scoped = false;
  int depth = 0;
  thread.vm().engine().WalkFrames(
      thread,
      [&](Method& method, int /*bci*/) {
        scoped = method.Has(Method::kScoped);
        return !scoped && method.holder->loader->is_library() && ++depth < kDeepestAccess;
      },
      Engine::Whose::kBoth);
  return scoped;
}

void AwaitScopedAccesses(JavaThread& self) { AwaitHandshake(self, /*may_stop=*/false); }

bool AwaitScopedAccessesOrStop(JavaThread& self) { return AwaitHandshake(self, /*may_stop=*/true); }

}  // namespace gangway
