// The threads that compile in the background. All VMs of a process share them, so a thousand VMs
// need no more than one does. They start on demand, and leave when they have long had no work.

#ifndef GANGWAY_JIT_TIER_COMPILER_THREADS_H_
#define GANGWAY_JIT_TIER_COMPILER_THREADS_H_

#include <cstdint>

namespace gangway::jit {

class CompilerClient {
 public:
  // Compiles one method, on a compiler thread. True if it has more. Clients take turns.
  virtual bool CompileNext() = 0;
  // Frees what CompileNext keeps from one method to the next, once no more have come for a while.
  virtual void Rest() = 0;

  // Has CompileNext called soon, and never by two threads at once. False if the system has no
  // thread to give.
  [[nodiscard]] bool AskForThread();
  // Returns once neither of the two above is running or will be called again. The last client to
  // leave ends the threads.
  void Leave();

 protected:
  ~CompilerClient() = default;

 private:
  friend class CompilerThreads;

  // These are guarded by the lock of the threads.
  bool has_joined_ = false;
  bool has_left_ = false;
  bool has_work_ = false;
  bool is_being_served_ = false;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_COMPILER_THREADS_H_
