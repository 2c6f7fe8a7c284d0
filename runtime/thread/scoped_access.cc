#include "runtime/thread/scoped_access.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include "runtime/thread/thread_list.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {

bool IsInScopedAccess(const JavaThread& thread) {
  bool scoped = false;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int /*bci*/) {
    scoped = method.Has(Method::kScoped);
    return !scoped && method.holder->loader->is_library();  // None calls a guest.
  });
  return scoped;
}

// A thread that has once been seen outside an access will see the flag in its next, so it is not
// looked at again.
void AwaitScopedAccesses(JavaThread& self) {
  ThreadList& threads = self.vm().threads();
  std::vector<uint32_t> inside;
  for (bool first = true;; first = false) {
    std::vector<uint32_t> still_inside;
    threads.WhileStopped(self, [&] {
      threads.ForEach([&](JavaThread& thread) {
        bool suspect = first || std::ranges::count(inside, thread.id()) > 0;
        if (suspect && IsInScopedAccess(thread)) still_inside.push_back(thread.id());
      });
    });
    if (still_inside.empty()) return;
    inside = still_inside;
    BlockingRegion blocking(self);
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

}  // namespace gangway
