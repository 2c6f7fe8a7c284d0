// The C API's tasks: calls that are Java threads of their own, and that the host resumes.
//
// Suspending a thread's stack is the job of runtime/thread/task. This file adds the handles, the
// time limits and the passing of values. Arguments and results cross between two Java threads,
// which cannot share locals, so they wait in strong roots.
//
// Whoever has claimed a task (Task::Claim) is alone in running it. Other threads may still poll or
// cancel it, under the VM's mutex.
#include <memory>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "base/os/float_modes.h"
#include "runtime/api/calls/entry.h"
#include "runtime/api/calls/method_calls.h"
#include "runtime/api/user_data.h"
#include "runtime/api/values/values.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/object/fields.h"
#include "runtime/thread/task/task.h"
#include "runtime/thread/thread_list.h"

namespace gangway {

struct HostTask {
  HostTask(gw_vm& owner, const HostSignature& called) : vm(owner), signature(called) {}
  HostTask(const HostTask&) = delete;
  HostTask& operator=(const HostTask&) = delete;
  ~HostTask() {
    for (gc::RootId root : roots) vm.core.heap().roots().Remove(root);
  }

  // Puts the id of a new root in place of a raw reference. False when out of memory.
  bool Keep(JavaThread& thread, Slot& slot) {
    slot.bits = AddRoot(thread, gc::RootKind::kStrong, slot.reference);
    if (slot.bits != 0) roots.push_back(static_cast<gc::RootId>(slot.bits));
    return slot.bits != 0;
  }
  // Reads the root whose id Keep has put in the slot, and clears it.
  static Object* Take(JavaThread& thread, Slot slot) {
    Object* object = GetRoot(thread, static_cast<gc::RootId>(slot.bits));
    SetRoot(thread, static_cast<gc::RootId>(slot.bits), nullptr);
    return object;
  }

  gw_vm& vm;
  const HostSignature& signature;
  std::vector<Slot> arguments;
  std::vector<gc::RootId> roots;
  Slot result = {};
  OwnedError error;
  // Null once the call has ended. Whoever holds the claim may use it freely, but takes gw_vm::mutex
  // to clear it while others can find it. They read it only under that mutex.
  std::unique_ptr<Task> task;
};

namespace {

// All that the task's own thread does.
void RunCall(HostTask& call, JavaThread& thread) {
  HostContext& context = HostContext::Of(thread);
  StopBoundary boundary(thread, nullptr);
  ForEachReference(call.signature, call.arguments.data(), [&](Slot& slot) {
    slot.bits = context.locals.Add(HostTask::Take(thread, slot)).id;
  });
  if (thread.Poll() && CreateThreadObject(thread, Cat("Task-", thread.id()), /*daemon=*/false)) {
    // Making and ending a thread take monitors that all threads need, so no slice ends there.
    thread.host.task->may_yield = true;
    call.result = CallPrepared(context, call.signature, call.arguments.data());
  }
  gw_error* error = nullptr;
  if (!thread.has_exception() && ResultType(call.signature) == BasicType::kReference &&
      !call.Keep(thread, call.result)) {
    error = NoMemoryFor("the task's result");
  }
  call.error.reset(FinishCall(context, boundary, error));
  if (call.error != nullptr) call.error->exception = {};
  thread.host.task->may_yield = false;
  thread.ClearTermination();
  FinishThread(thread);
}

// Finds a task by its handle, and runs `action` on it under the VM's mutex.
template <typename Action>
gw_error* WithLockedTask(gw_vm* vm, gw_task handle, Action action) {
  GW_TRY(CheckVm(vm));
  ScopedLock lock(vm->mutex);
  std::shared_ptr<HostTask>* call = vm->tasks.Find(handle.id);
  return call == nullptr ? StaleHandle("gw_task") : action(*call);
}

gw_error* Claim(Task& task) {
  return task.Claim() ? nullptr : Misuse("This task is running, on this thread or another");
}

// Runs the task until it ends or is suspended. As its Task::Driver, this is also how a thread that
// needs one of its locks runs it.
[[gnu::always_inline]] inline bool RunInContext(Task& task) {
  HostContext& context = *HostContext::Find(task.thread());
  context.BecomeInnermost();
  const bool ended = task.Run();
  context.CeaseInnermost();
  return ended;
}

// Runs a claimed task. True if it has ended; it then stays claimed.
[[gnu::always_inline]] inline bool RunClaimed(Task& task, Alarm& timeout, Alarm& slice) {
  JavaThread& thread = task.thread();
  HostContext& context = *HostContext::Find(thread);
  GW_ASSERT(!thread.host.in_call && context.resume_alarm == nullptr);
  thread.host.in_call.store(true, std::memory_order_relaxed);
  context.resume_alarm = &timeout;
  bool ended = RunInContext(task);
  context.resume_alarm = nullptr;
  timeout.Cancel();
  slice.Cancel();
  thread.host.in_call.store(false, std::memory_order_relaxed);
  return ended;
}

void FreeThread(gw_vm& vm, std::unique_ptr<Task> task) { vm.core.threads().Remove(task->thread()); }

// Cancels a claimed task that nobody else can find any more, and runs it to its end.
void Unwind(HostTask& call) {
  JavaThread& thread = call.task->thread();
  Alarm never(thread, Alarm::Effect::kTimeout);
  thread.Withdraw(JavaThread::kStandStillRequest);  // Its end runs Java, even in a paused VM.
  do {
    thread.Terminate(Termination::kCancelled);
  } while (!RunClaimed(*call.task, never, never));
  FreeThread(call.vm, std::move(call.task));
}

gw_task_state StateOf(const Task::Wait& wait) {
  if (!wait.blocked) return GW_TASK_READY;
  return wait.for_host ? GW_TASK_WAITING : GW_TASK_BLOCKED;
}

// Frees the thread of a task that has ended, and gives its result or its error to the caller.
gw_error* Deliver(HostContext& caller, HostTask& call, gw_value* result) {
  ScopedLock lock(call.vm.mutex);
  std::unique_ptr<Task> ended = std::move(call.task);
  OwnedError error = std::move(call.error);
  BasicType type = ResultType(call.signature);
  lock.Unlock();
  FreeThread(call.vm, std::move(ended));
  return WhileRunning(caller, [&](HostContext& context) {
    const NoSafepointScope no_safepoint(context.thread);
    context.locals.ReleaseUnscoped();
    if (error != nullptr) return error.release();
    Slot slot = call.result;
    if (type == BasicType::kReference) slot.reference = HostTask::Take(context.thread, slot);
    if (context.locals.is_full()) return context.TooManyLocals();
    if (result != nullptr) ToValue(context.locals, type, slot, *result);
    return error.release();
  });
}

// Checks and converts the arguments on the caller's thread, and puts the references in roots.
gw_error* Prepare(HostContext& context, HostTask& call, const gw_value* arguments) {
  JavaThread& thread = context.thread;
  LocalTable::Mark before = context.locals.mark();
  call.arguments.resize(call.signature.method.argument_slots);
  OwnedError error(PrepareArguments(context, call.signature, arguments, call.arguments.data()));
  ForEachReference(call.signature, call.arguments.data(), [&](Slot& slot) {
    if (error != nullptr || thread.has_exception()) return;
    static_cast<void>(context.locals.Get({slot.bits}, slot.reference));
    if (!call.Keep(thread, slot)) error.reset(NoMemoryFor("the task's arguments"));
  });
  context.locals.Restore(before);
  return error.release();
}

}  // namespace

void FreeAllTasks(gw_vm& vm) {
  // A host function that is being unwound may free other tasks.
  ScopedLock lock(vm.mutex);
  for (uint64_t id : vm.tasks.ids()) {
    std::shared_ptr<HostTask>* entry = vm.tasks.Remove(id);
    std::shared_ptr<HostTask> call = entry == nullptr ? nullptr : std::move(*entry);
    lock.Unlock();
    if (call != nullptr && call->task != nullptr && call->task->Claim()) Unwind(*call);
    call.reset();
    lock.Lock();
  }
}

GW_EXPORT gw_error* gw_task_new(gw_vm* vm, gw_method method, const gw_value* arguments,
                                size_t count, gw_task* out) {
  GW_CLEAR(out);
  const HostSignature* signature = nullptr;
  GW_TRY(FindSignature(vm, method, arguments, count, signature));
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    auto call = std::make_shared<HostTask>(*vm, *signature);
    GW_TRY(Prepare(context, *call, arguments));
    if (context.thread.has_exception()) return nullptr;

    BlockingRegion blocking(context.thread);
    JavaThread* thread = vm->core.threads().Add();
    if (thread == nullptr) return ExplainRefusedThread(*vm);
    HostContext::OfStopped(*thread);
    call->task = std::make_unique<Task>(
        *thread, [&call = *call, thread] { RunCall(call, *thread); }, RunInContext);
    if (ScopedLock lock(vm->mutex); auto* entry = vm->tasks.Add(out->id)) {
      *entry = call;
      return nullptr;
    }
    FreeThread(*vm, std::move(call->task));
    return NoMemoryInProcess();
  });
}

GW_EXPORT gw_error* gw_task_resume(gw_vm* vm, gw_task task, uint64_t slice, gw_task_state* state,
                                   gw_value* result) {
  if (result != nullptr) *result = {};
  GW_CLEAR(state);
  HostContext* caller = nullptr;
  GW_TRY(HostContext::Find(vm, caller));
  GW_TRY(caller->CheckUnrestricted());
  if (vm->is_rationed.load(std::memory_order_relaxed)) GW_TRY(entry::Admit(*caller));
  HostCallScope scope(*caller);
  std::shared_ptr<HostTask> call;
  GW_TRY(WithLockedTask(vm, task, [&](const std::shared_ptr<HostTask>& found) {
    call = found;
    return call->task == nullptr ? Misuse("This task has ended") : Claim(*call->task);
  }));

  Task& claimed = *call->task;
  Alarm timeout(claimed.thread(), Alarm::Effect::kTimeout);
  Alarm yield(claimed.thread(), Alarm::Effect::kYield);
  gw_error* no_timer = timeout.Set(vm->time_limit.load(std::memory_order_relaxed),
                                   vm->call_budget.load(std::memory_order_relaxed));
  if (no_timer == nullptr) no_timer = yield.Set(slice);
  if (no_timer == nullptr && RunClaimed(claimed, timeout, yield))
    return Deliver(*caller, *call, result);
  *state = StateOf(claimed.Release());
  return no_timer;
}

GW_EXPORT gw_error* gw_task_poll(gw_vm* vm, gw_task task, gw_task_state* state, uint64_t* wait) {
  if (state != nullptr) *state = GW_TASK_DONE;
  if (wait != nullptr) *wait = 0;
  return WithLockedTask(vm, task, [&](const std::shared_ptr<HostTask>& call) -> gw_error* {
    if (call->task == nullptr) return nullptr;
    Task::Wait current = call->task->CurrentWait();
    if (state != nullptr) *state = StateOf(current);
    if (wait != nullptr && current.blocked) *wait = current.nanoseconds;
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_task_on_wake(gw_vm* vm, gw_task task, gw_wake_function function, void* data,
                                    gw_destructor destroy) {
  std::function<void()> notify = [=, owned = TakeUserData(data, destroy)] {
    // The thread that causes the wake may be running Java, and then needs Java's floating-point
    // modes back. If it is in the host's code, the modes are the host's business.
    const bool had_java_modes = HasJavaFloatModes();
    if (function != nullptr) function(owned.get(), task);
    if (had_java_modes) UseJavaFloatModes();
  };
  return WithLockedTask(vm, task, [&](const std::shared_ptr<HostTask>& call) -> gw_error* {
    if (call->task != nullptr) call->task->SwapWakeFunction(notify);
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_task_cancel(gw_vm* vm, gw_task task) {
  return WithLockedTask(vm, task, [&](const std::shared_ptr<HostTask>& call) -> gw_error* {
    if (call->task != nullptr) call->task->thread().Terminate(Termination::kCancelled);
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_task_free(gw_vm* vm, gw_task task) {
  if (task.id == 0) return nullptr;
  HostContext* caller = nullptr;
  GW_TRY(HostContext::Find(vm, caller));
  GW_TRY(caller->CheckUnrestricted());
  HostCallScope scope(*caller);
  std::shared_ptr<HostTask> call;
  GW_TRY(WithLockedTask(vm, task, [&](std::shared_ptr<HostTask>& found) -> gw_error* {
    vm->mutex.AssertHeld();
    if (found->task != nullptr) GW_TRY(Claim(*found->task));
    call = std::move(*vm->tasks.Remove(task.id));
    return nullptr;
  }));
  if (call->task == nullptr) return nullptr;
  bool was_usable = call->task->thread().requested_termination() < Termination::kExit;
  Unwind(*call);
  return was_usable && gw_error_is_fatal(call->error.get()) ? call->error.release() : nullptr;
}

}  // namespace gangway
