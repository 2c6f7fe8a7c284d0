#include "runtime/link/resolve/initialization.h"

#include <algorithm>

#include "runtime/link/library_linking.h"
#include "runtime/link/load/loader_constraints.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/link/verifier/verifier.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/thread/sync/wait_queue.h"
#include "runtime/thread/task/task_holders.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using State = Class::State;

// This comes before initialisation begins, so that a full heap does not fail the class for good.
bool ResolveConstantStrings(JavaThread& thread, Class& type) {
  return std::ranges::all_of(type.fields, [&](const Field& field) {
    return field.constant_value == 0 || field.type != BasicType::kReference ||
           ResolveConstant(thread, type, field.constant_value) != nullptr;
  });
}

void SetConstantFields(JavaThread& thread, Class& type) {
  GW_ASSERT(type.state == State::kInitializing);
  classfile::ConstantPool pool = type.pool();
  for (const Field& field : type.fields) {
    if (field.constant_value == 0) continue;
    Slot value{};
    if (field.type == BasicType::kReference) {
      value.reference = ResolveConstant(thread, type, field.constant_value);
    } else {
      bool wide = classfile::SlotCount(field.type) == 2;
      value.bits = wide ? pool.Bits64(field.constant_value) : pool.Bits32(field.constant_value);
    }
    SetValue(thread, MirrorOf(thread, type), field.offset, field.type, value);
  }
}

// Initialises the superinterfaces that have default methods, each after its own superinterfaces.
bool InitializeInterfaces(JavaThread& thread, const Class& type) {
  if (!thread.stack().HasRoomToRecurse()) return ThrowStackOverflow(thread);
  for (const Rel<Class>& interface : type.interfaces) {
    // Looking ahead keeps a lattice of interfaces from being walked path by path.
    bool has_work = std::ranges::any_of(interface->itable, [&](const ItableEntry& entry) {
      const Class& each = type.Sibling(entry.interface_id);
      return each.Has(Class::kHasDefaultMethods) && !each.is_initialized() &&
             each.initializer != thread.id();
    });
    if (!has_work) continue;
    if (!InitializeInterfaces(thread, *interface)) return false;
    if (interface->Has(Class::kHasDefaultMethods) && !InitializeClass(thread, *interface))
      return false;
  }
  return true;
}

// Keeps a description of the failure, which later attempts name as their cause.
void RememberFailure(JavaThread& thread, Class& type) {
  if (thread.termination() != Termination::kNone) return;
  Local failure(thread, thread.TakeException());
  Object* self = ThreadObject(thread);
  std::string name =
      self == nullptr
          ? ""
          : ToUtf8(thread, GetField<Object*>(thread, self, thread.fields().thread_name));
  Throw(thread, kExceptionInInitializerError,
        Cat("Exception ", DescribeThrowable(thread, *failure), " [in thread \"", name, "\"]"));
  if (IsPending(thread, kExceptionInInitializerError)) {
    const KnownFields& fields = thread.fields();
    Object* record = thread.exception;
    SetField<Object*>(thread, record, fields.throwable_backtrace,
                      GetField<Object*>(thread, *failure, fields.throwable_backtrace));
    SetField<int32_t>(thread, record, fields.throwable_depth,
                      GetField<int32_t>(thread, *failure, fields.throwable_depth));
    SetField<Object*>(thread, MirrorOf(thread, type), fields.class_init_error, record);
  }
  thread.exception = *failure;
}

void WrapUnlessError(JavaThread& thread) {
  if (thread.termination() != Termination::kNone || IsPending(thread, "java/lang/Error")) return;
  Local cause(thread, thread.TakeException());
  Object* error = thread.vm().linking().NewInitializerError(thread, cause);
  if (error != nullptr) thread.exception = error;
}

bool RunInitializer(JavaThread& thread, Class& type) {
  SetConstantFields(thread, type);
  if (!type.is_interface()) {
    if (type.super != nullptr && !InitializeClass(thread, *type.super)) return false;
    if (!InitializeInterfaces(thread, type)) return false;
  }
  Method* initializer = type.FindMethod("<clinit>", "()V");
  if (initializer != nullptr && initializer->is_static()) Call(thread, initializer);
  return !thread.has_exception();
}

bool AwaitInitializer(JavaThread& thread, const Class& type) {
  ContendedWait wait(thread, "a class's initialisation", /*is_queued=*/false);
  auto initializes = [&](JavaThread& task) { return type.initializer == task.id(); };
  return thread.vm().initialization_ended().WaitUntil(
      thread, [&] { return type.state != State::kInitializing; },
      [&] { return wait.Block(initializes, kNoDeadline, {PollSite::kWait}); });
}

Thrown ThrowFailedEarlier(JavaThread& thread, const Class& type) {
  std::string message = Cat("Could not initialize class ", type.JavaName());
  thread.exception =
      GetField<Object*>(thread, MirrorOf(thread, type), thread.fields().class_init_error);
  return ThrowWithCause(thread, kNoClassDefFoundError, message);
}

}  // namespace

bool LinkClass(JavaThread& thread, Class& type) {
  if (type.state.load(std::memory_order_acquire) != State::kLoaded) return true;
  if (!thread.stack().HasRoomToRecurse()) return ThrowStackOverflow(thread);
  if (type.super != nullptr && !LinkClass(thread, *type.super)) return false;
  for (Class* interface : type.interfaces) {
    if (!LinkClass(thread, *interface)) return false;
  }
  // Threads that race here all verify, which changes nothing.
  bool verify =
      !type.Has(Class::kTrusted) || (thread.vm().options().verify_library &&
                                     !type.Has(Class::kPrivileged) && !type.bytes.empty());
  if (verify && !VerifyClass(thread, type)) return false;
  if (!CheckOverrideConstraints(thread, type)) return false;
  State loaded = State::kLoaded;
  type.state.compare_exchange_strong(loaded, State::kLinked);
  return true;
}

bool InitializeClass(JavaThread& thread, Class& type) {
  thread.MaybeSafepoint();
  if (type.is_initialized()) return true;
  if (!thread.stack().HasRoomToRecurse()) return ThrowStackOverflow(thread);
  if (!LinkClass(thread, type)) return false;
  for (Class* each = &type; each != nullptr && each->state == State::kLinked; each = each->super) {
    if (!ResolveConstantStrings(thread, *each)) return false;
  }
  if (State state = State::kLinked;
      !type.state.compare_exchange_strong(state, State::kInitializing)) {
    if (type.initializer == thread.id()) return true;
    if (!AwaitInitializer(thread, type)) return false;
    return type.is_initialized() || ThrowFailedEarlier(thread, type);
  }
  type.initializer = thread.id();
  ++thread.linking.depth;
  bool succeeded = RunInitializer(thread, type);
  // Left raised, it tells a termination's caller that an initialiser was cut short.
  if (succeeded || thread.termination() == Termination::kNone) --thread.linking.depth;
  if (!succeeded) RememberFailure(thread, type);
  GW_ASSERT(type.state == State::kInitializing && type.initializer == thread.id());
  type.initializer = 0;
  type.state = succeeded ? State::kInitialized : State::kFailed;
  thread.vm().initialization_ended().WakeAll();
  if (!succeeded) WrapUnlessError(thread);
  return succeeded;
}

}  // namespace gangway
