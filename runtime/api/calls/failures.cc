#include "runtime/api/calls/failures.h"

#include "runtime/jdk/bindings/access.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/thread/stop/stop.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/task/task.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

constexpr int kMaxCauses = 16;
constexpr size_t kMaxErrorBytes = size_t{2} << 20;

// Calls one of Throwable's getters, which a guest may have overridden. If the call fails, as it can
// in a full heap, the field behind the getter answers instead. Throwable stores itself as its cause
// to mean "none".
Object* ReadProperty(JavaThread& thread, Handle throwable,
                     jdk::MethodBinding<jdk::RowKind::kVirtualMethod, 1> getter,
                     jdk::FieldBinding<Object*> field) {
  if (!thread.has_exception()) {
    Object* answer = Call(thread, getter, throwable).reference;
    if (!thread.has_exception()) return answer;
    if (thread.termination() == Termination::kNone) thread.TakeException();
  }
  Object* value = GetField(thread, *throwable, field);
  return value == *throwable ? nullptr : value;
}

void Describe(JavaThread& thread, Handle throwable, gw_error& error) {
  error.kind = GW_ERROR_EXCEPTION;
  if (IsInstance(thread, *throwable, jdk::kOutOfMemoryError)) error.kind = GW_ERROR_OUT_OF_MEMORY;
  if (IsInstance(thread, *throwable, jdk::kSecurityException)) error.kind = GW_ERROR_DENIED;
  error.text = error.exception_class = thread.ClassOf(*throwable).JavaName();
  if (Object* message =
          ReadProperty(thread, throwable, jdk::kThrowableGetMessage, jdk::kThrowableMessage)) {
    error.message = ToUtf8(thread, message);
    error.text += ": " + error.message;
  }
  if (const char* refusal = error.kind == GW_ERROR_OUT_OF_MEMORY ? TakePageRefusal() : nullptr)
    error.text += std::string(" (") + refusal + ")";
  const NoSafepointScope no_safepoint(thread);
  Object* backtrace = GetField(thread, *throwable, jdk::kThrowableBacktrace);
  for (StackFrame frame : FramesOfBacktrace(thread, backtrace)) {
    error.trace +=
        Cat("\tat ", DescribeFrame(thread.Metadata<Method>(frame.method), frame.bci), "\n");
  }
}

// Describes the pending exception and its causes. Null if the thread is terminated meanwhile.
OwnedError TakeException(HostContext& context) {
  JavaThread& thread = context.thread;
  auto first = std::make_unique<gw_error>();
  Local exception(thread, thread.TakeException());
  Local current(thread, *exception);
  gw_error* error = first.get();
  size_t bytes = 0;
  for (int causes = 0;; ++causes) {
    Describe(thread, current, *error);
    bytes += error->text.size() + error->message.size() + error->trace.size();
    current.set(ReadProperty(thread, current, jdk::kThrowableGetCause, jdk::kThrowableCause));
    if (!current || causes == kMaxCauses || bytes > kMaxErrorBytes) break;
    error = (error->cause = std::make_unique<gw_error>()).get();
  }
  if (thread.has_exception()) return nullptr;
  first->exception = context.locals.AddException(*exception);
  return first;
}

// Ends a termination that has unwound the call. `before` is what the thread held as the call began.
gw_error* TakeTermination(HostContext& context, const Holdings& before) {
  JavaThread& thread = context.thread;
  gw_vm& vm = context.vm;
  Termination reason = thread.termination();
  thread.TakeException();
  const char* damage = reason < Termination::kExit ? thread.stop()->Finish(before) : nullptr;
  if (damage != nullptr) {
    // The other threads are terminated before the monitors are released, so that none goes on with
    // the state that they guarded.
    vm.damage.store(damage);
    vm.core.threads().TerminateAll(Termination::kShutdown);
  }
  ReleaseMonitors(thread, before.monitors);
  if (vm.core.exit_code() || vm.budget.reason_for_end() != nullptr) return ExplainUnusable(vm);

  const char* overrun = context.is_over_budget ? "The call used up its budget of processor time"
                                               : "The call ran past its time limit";
  gw_error* error = reason == Termination::kTimeout
                        ? Error(GW_ERROR_TIMEOUT, overrun)
                        : Error(GW_ERROR_INTERRUPTED, "The call was interrupted");
  error->fatal = thread.termination() == Termination::kShutdown;
  if (damage = vm.damage.load(); damage != nullptr) {
    error->text +=
        Cat(". A stopped thread ", damage, ", so the VM can only be inspected and freed");
  } else if (error->fatal) {
    error->text += ", since the VM is being freed";
  }
  return error;
}

// The constructor that takes a message, of the exception class `name`. Null with nothing pending if
// there is no such class or constructor.
Method* ConstructorOf(JavaThread& thread, LoaderData& loader, const std::string& name) {
  Class* type = LoadClass(thread, loader, classfile::InternalName(name));
  if (IsPending(thread, kClassNotFoundException)) thread.TakeException();
  if (type == nullptr || !type->IsSubtypeOf(*thread.universe().throwable_class) ||
      type->Is(classfile::kAccAbstract) || !InitializeClass(thread, *type)) {
    return nullptr;
  }
  return type->FindMethod("<init>", "(Ljava/lang/String;)V");
}

void ThrowByName(JavaThread& thread, LoaderData& loader, const gw_error& error) {
  Method* constructor = ConstructorOf(thread, loader, error.exception_class);
  if (thread.has_exception()) return;
  if (constructor == nullptr) {
    Throw(thread, jdk::kRuntimeException, error.text);
    return;
  }
  Local message(thread, error.message.empty() ? nullptr : NewString(thread, error.message));
  Local throwable(thread,
                  thread.has_exception() ? nullptr : NewObject(thread, *constructor->holder));
  if (throwable) Call(thread, constructor, throwable, message);
  if (!thread.has_exception()) thread.exception = *throwable;
}

}  // namespace

gw_error* FinishCall(HostContext& context, const StopBoundary& call, gw_error* error) {
  JavaThread& thread = context.thread;
  OwnedError outcome(error);
  if (thread.has_exception() && !call.was_stopped && thread.termination() == Termination::kNone)
    outcome = TakeException(context);
  if (call.was_stopped) thread.ResumeUnwinding();
  if (thread.has_exception()) outcome.reset(TakeTermination(context, call.before()));
  if (thread.host.task != nullptr) thread.host.task->ReturnIfBorrowed();
  return outcome.release();
}

gw_error* ExplainUnusable(gw_vm& vm) {
  gw_error* error = nullptr;
  if (std::optional<int> code = vm.core.exit_code()) {
    error = Error(GW_ERROR_EXIT, "The guest has exited with code ", *code);
    error->exit_code = *code;
  } else if (const char* reason = vm.budget.reason_for_end()) {
    error = Error(GW_ERROR_TIMEOUT, reason, ", so the VM can only be inspected and freed");
  } else if (const char* damage = vm.damage.load()) {
    error = Misuse("The VM can only be inspected and freed, since a stopped thread ", damage);
  }
  if (error != nullptr) error->fatal = true;
  return error;
}

gw_error* ExplainRefusedThread(gw_vm& vm) {
  GW_TRY(ExplainUnusable(vm));
  return NoMemoryFor("a thread's stack");
}

void ThrowHostError(HostContext& context, const Method& from, OwnedError error) {
  JavaThread& thread = context.thread;
  if (!thread.Poll()) return;
  Object* original = nullptr;
  if (context.locals.Get(error->exception, original) && original != nullptr) {
    thread.exception = original;
  } else if (!error->exception_class.empty()) {
    ThrowByName(thread, *from.holder->loader, *error);
  } else if (error->kind == GW_ERROR_OUT_OF_MEMORY) {
    ThrowOutOfMemory(thread, error->text);
  } else {
    Throw(thread, kIllegalStateException, error->text);
  }
}

}  // namespace gangway
