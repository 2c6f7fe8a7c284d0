#include "runtime/thread/vm_stack.h"

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <cfenv>
#include <utility>

#include "base/memory/reservation.h"
#include "base/os/sanitizer_fiber.h"
#include "base/os/stack_switch.h"
#include "runtime/thread/os_thread_pool.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using boost::context::detail::make_fcontext;

constexpr size_t kStepBytes = 16 * kKiB;
constexpr size_t kSlackBytes = VmStack::kSlackSlots * sizeof(Slot);
// What a native or a host function may use beyond the last check.
constexpr size_t kReserveBytes = 256 * kKiB;
constexpr size_t kRecursionBytes = 768 * kKiB;
constexpr size_t kGuardBytes = 64 * kKiB;
// The two stacks start in one page, which is all that a shallow call touches.
constexpr size_t kMiddle = kGuardBytes + kReserveBytes + kRecursionBytes + kPageBytes * 3 / 4;

// Lies at the far end of the reserve, where only a sanitized build touches it.
SanitizerFiber& FiberOf(char* mapping) {
  return *reinterpret_cast<SanitizerFiber*>(mapping + kGuardBytes);
}

// From the caller's stack to the one in `mapping`, until that switches out.
[[gnu::always_inline]] inline transfer_t SwitchIn(char* mapping, void* to, void* data) {
  FiberOf(mapping).BeforeEntering();
  transfer_t back = SwitchStack(to, data);
  FiberOf(mapping).AfterLeaving();
  return back;
}

// From the stack in `mapping` back to the caller's. Gives the context of whoever switches in next.
[[gnu::always_inline]] inline void* SwitchOut(char* mapping, void* to, void* data) {
  FiberOf(mapping).BeforeLeaving();
  transfer_t back = SwitchStack(to, data);
  FiberOf(mapping).AfterEntering();
  return back.fctx;
}

// The word at the C stack's base names the stack's thread. This finds it from any address in that
// page.
JavaThread** OwnerSlot(uintptr_t address) {
  return reinterpret_cast<JavaThread**>(address - address % kPageBytes + kMiddle % kPageBytes) - 1;
}

}  // namespace

VmStack::~VmStack() {
  if (own_context_ != nullptr) FiberOf(mapping_).Destroy();
  // A spare stack is not charged, so only one that never grew may become one. A thread from a
  // template may end on an OS thread that is not the pool's.
  bool kept = thread_.identity.counts_as_guest && !thread_.identity.is_carried_over &&
              charged_bytes_ == 2 * kStepBytes &&
              thread_.vm().os_threads().KeepStack({mapping_, mapping_bytes_});
  if (mapping_ != nullptr && !kept) UnmapPages(mapping_, mapping_bytes_);
  account_.Release(charged_bytes_, MemoryUse::kStacks);
}

bool VmStack::Charge(size_t bytes) {
  if (!account_.TryCharge(bytes, MemoryUse::kStacks)) return false;
  charged_bytes_ += bytes;
  return true;
}

bool VmStack::Reserve(size_t java_bytes) {
  charged_bytes_ = 2 * kStepBytes;
  account_.Charge(charged_bytes_, MemoryUse::kStacks);
  mapping_bytes_ = AlignUp(kMiddle + std::max(java_bytes, kStepBytes) + kSlackBytes, kPageBytes);
  mapping_ = thread_.vm().os_threads().TakeStack(mapping_bytes_);
  if (mapping_ == nullptr) {
    mapping_ = ReservePages(mapping_bytes_);
    if (mapping_ == nullptr) return false;
    if (!CommitStackPages(mapping_, mapping_bytes_, kGuardBytes)) return false;
  }

  char* middle = mapping_ + kMiddle;
  java_base_ = reinterpret_cast<Slot*>(middle);
  java_limit_ = java_base_ + (kStepBytes - kSlackBytes) / sizeof(Slot);
  c_limit_ = reinterpret_cast<uintptr_t>(middle) - kStepBytes;
  *OwnerSlot(reinterpret_cast<uintptr_t>(middle)) = &thread_;
  FiberOf(mapping_).Create(mapping_ + kGuardBytes, kMiddle - kGuardBytes);
  own_context_ = make_fcontext(middle - sizeof(void*), kMiddle - kGuardBytes, RunJobs);
  return true;
}

void VmStack::RunJobs(transfer_t first) {
  auto& stack = *static_cast<VmStack*>(first.data);
  FiberOf(stack.mapping_).AfterEntering();
  stack.caller_context_ = first.fctx;
  // Each stack keeps its own rounding and flush-to-zero modes, and Java needs the standard ones.
  std::fesetenv(FE_DFL_ENV);
  for (;;) {
    (*stack.job_)();
    stack.job_ = nullptr;
    stack.caller_context_ = SwitchOut(stack.mapping_, stack.caller_context_, nullptr);
  }
}

JavaThread* VmStack::OwnerOfFrame(uintptr_t function, uintptr_t stack_pointer) {
  return function == reinterpret_cast<uintptr_t>(&RunJobs) ? *OwnerSlot(stack_pointer) : nullptr;
}

bool VmStack::GrowJavaStack(const Slot* needed) {
  if (needed < java_limit_) return true;
  Slot* end = java_end();
  if (needed >= end) return false;
  size_t slots = std::min<size_t>(AlignUp(needed + 1 - java_limit_, kStepBytes / sizeof(Slot)),
                                  end - java_limit_);
  if (!Charge(slots * sizeof(Slot))) return false;
  java_limit_ += slots;
  return true;
}

bool VmStack::GrowCStack(uintptr_t needed) {
  if (lender_ != nullptr) return lender_->HasRoomToRecurse();
  if (needed < reinterpret_cast<uintptr_t>(mapping_) + kGuardBytes + kReserveBytes) return false;
  size_t bytes = AlignUp(c_limit_ + 1 - needed, kStepBytes);
  ReclaimMemorySoon(thread_);
  if (!Charge(bytes)) return false;
  c_limit_ -= bytes;
  return true;
}

bool VmStack::Run(absl::FunctionRef<void()> job) {
  GW_ASSERT(job_ == nullptr && "the last job has ended");
  job_ = &job;
  return Resume();
}

bool VmStack::Resume() {
  GW_ASSERT(job_ != nullptr && !IsCurrent());
  const MeterScope metered(thread_.cpu.meter);
  transfer_t back = SwitchIn(mapping_, own_context_, this);
  for (; back.data != nullptr; back = SwitchIn(mapping_, back.fctx, this)) {
    (*static_cast<absl::FunctionRef<void()>*>(back.data))();
  }
  own_context_ = back.fctx;
  return job_ == nullptr;
}

void VmStack::RunOnCaller(absl::FunctionRef<void()> errand) {
  caller_context_ = SwitchOut(mapping_, caller_context_, &errand);
}

void VmStack::RunOn(VmStack& lender, absl::FunctionRef<void()> job) {
  uintptr_t own_limit = std::exchange(c_limit_, UINTPTR_MAX);
  VmStack* earlier_lender = std::exchange(lender_, &lender);
  {
    const MeterScope metered(thread_.cpu.meter);
    job();
  }
  lender_ = earlier_lender;
  c_limit_ = own_limit;
}

void VmStack::Suspend() { caller_context_ = SwitchOut(mapping_, caller_context_, nullptr); }

}  // namespace gangway
