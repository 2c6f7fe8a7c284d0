// The two stacks of a Java thread: one for Java's frames, and a C stack for the VM's own code and
// the host's functions. A thread runs on this C stack and not on its OS thread's, so a task can be
// suspended anywhere, and resumed on another OS thread.
//
// Both lie in one mapping. They grow apart from the middle, so a shallow call touches a single
// page, and are charged to the VM step by step as they grow:
//
//   | guard | reserve | <-- C stack | Java stack --> | slack |
//
// No signal handler catches an overflow. The engine tests the Java stack at every call, and C++
// that recurses calls HasRoomToRecurse. The reserve is what natives may use beyond the last such
// test.
#ifndef GANGWAY_RUNTIME_THREAD_VM_STACK_H_
#define GANGWAY_RUNTIME_THREAD_VM_STACK_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "base/memory/memory_account.h"
#include "runtime/object/slot.h"

namespace boost::context::detail {
struct transfer_t;
}

namespace gangway {

class JavaThread;

class VmStack {
 public:
  // Slots that may be used beyond the limit, so that most frames need no
  // check of their own size.
  static constexpr size_t kSlackSlots = 640;

  VmStack(JavaThread& thread, MemoryAccount& account) : thread_(thread), account_(account) {}
  VmStack(const VmStack&) = delete;
  VmStack& operator=(const VmStack&) = delete;
  ~VmStack();

  // Charges its first pages whatever the memory limit, which the caller then checks.
  [[nodiscard]] bool Reserve(size_t java_bytes);

  Slot* java_base() const { return java_base_; }
  Slot* java_limit() const { return java_limit_; }
  // The most that java_limit() can become.
  Slot* java_end() const {
    return reinterpret_cast<Slot*>(mapping_ + mapping_bytes_) - kSlackSlots;
  }
  // Raises java_limit() above `needed`. False on overflow or at the memory limit.
  [[nodiscard]] bool GrowJavaStack(const Slot* needed);
  // Whether the C stack, which must be the current one, has room to call Java again.
  [[nodiscard]] bool HasRoomToRecurse() {
    auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    return here > c_limit_ || GrowCStack(here);
  }

  // Runs `job` on the C stack, until it ends (true) or calls Suspend (false).
  bool Run(absl::FunctionRef<void()> job);
  // Goes on with a suspended job, from any OS thread. Returns as Run does.
  bool Resume();
  void Suspend();
  // Runs `job` without changing stacks, for a caller that is on the C stack of `lender`. Meanwhile
  // HasRoomToRecurse asks that stack.
  void RunOn(VmStack& lender, absl::FunctionRef<void()> job);

  bool Contains(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(mapping_) <
           mapping_bytes_;
  }
  bool IsCurrent() const { return Contains(__builtin_frame_address(0)); }

  // For a crash report. If a native frame is the oldest on one of these C stacks, gives the thread
  // that owns it.
  static JavaThread* OwnerOfFrame(uintptr_t function, uintptr_t stack_pointer);
  // Runs `errand` on the stack that called Run or Resume, and comes back.
  void RunOnCaller(absl::FunctionRef<void()> errand);

 private:
  [[noreturn]] static void RunJobs(boost::context::detail::transfer_t first);
  bool GrowCStack(uintptr_t needed);
  bool Charge(size_t bytes);

  JavaThread& thread_;
  MemoryAccount& account_;
  char* mapping_ = nullptr;
  size_t mapping_bytes_ = 0;
  size_t charged_bytes_ = 0;
  Slot* java_base_ = nullptr;
  Slot* java_limit_ = nullptr;
  uintptr_t c_limit_ = 0;
  VmStack* lender_ = nullptr;
  void* own_context_ = nullptr;
  void* caller_context_ = nullptr;
  const absl::FunctionRef<void()>* job_ = nullptr;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_VM_STACK_H_
