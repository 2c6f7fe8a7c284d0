#include "runtime/api/calls/method_calls.h"

#include <array>

#include "runtime/api/calls/entry.h"
#include "runtime/api/values/values.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/allocation.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/engine.h"

namespace gangway {
namespace {

[[gnu::cold, gnu::noinline]] gw_error* WrongCount(const HostSignature& signature, size_t count) {
  return Misuse(signature.method.Describe(), " takes ", signature.count, " argument(s)",
                signature.has_receiver ? ", the receiver first," : "", " but is given ", count);
}

[[gnu::cold, gnu::noinline]] gw_error* InArgument(gw_error* error, const HostSignature& signature,
                                                  size_t index) {
  return InPlace(error, Cat("arguments[", index, "] of ", signature.method.Describe()));
}

// Replaces the ids that PrepareArguments has left in the slots by raw references. No safepoint may
// come between this and the call.
void ReadLocals(HostContext& context, const HostSignature& signature, Slot* slots) {
  ForEachReference(signature, slots, [&](Slot& slot) {
    static_cast<void>(context.locals.Get({slot.bits}, slot.reference));
  });
}

[[gnu::noinline]] Slot Construct(HostContext& context, const HostSignature& signature,
                                 Slot* slots) {
  JavaThread& thread = context.thread;
  Method& constructor = signature.method;
  Local object(thread, NewObject(thread, *constructor.holder));
  if (!object) return {};
  ReadLocals(context, signature, slots);
  slots[0].reference = *object;
  Invoke(thread, constructor, {slots, constructor.argument_slots});
  return Slot::Of(*object);
}

// False if an argument is not of exactly its parameter's type.
bool LayOutPrimitives(const HostSignature& signature, const gw_value* arguments, Slot* slots) {
  for (const TypedPlace& parameter : signature.parameters) {
    if (arguments->type != TagOf(parameter.type)) return false;
    *slots = PrimitiveSlot(arguments->type, *arguments);
    ++arguments;
    slots += classfile::SlotCount(parameter.type);
  }
  return true;
}

// The fast path, for a static method of an initialised class whose arguments and result are
// primitive. It needs no locals and no dispatch.
gw_error* CallWithPrimitives(gw_vm* vm, const HostSignature& signature, const Slot* slots,
                             gw_value* result, const EntryOptions& options) {
  auto body = [&signature, slots, result](HostContext& context) -> gw_error* {
    Method& method = signature.method;
    Slot returned =
        context.vm.core.engine().Invoke(context.thread, method, {slots, method.argument_slots});
    context.locals.ReleaseUnscoped();
    if (result != nullptr) ToPrimitiveValue(signature.result.type, returned, *result);
    return nullptr;
  };
  return Enter(vm, body, options);
}

[[gnu::noinline]] __attribute__((flatten)) gw_error* CallWithAny(gw_vm* vm,
                                                                 const HostSignature* signature,
                                                                 const gw_value* arguments,
                                                                 gw_value* result,
                                                                 EntryOptions options) {
  auto body = [signature, arguments, result](HostContext& context)
                  __attribute__((flatten)) -> gw_error* {
    LocalTable& locals = context.locals;
    BasicType type = ResultType(*signature);
    LocalTable::Mark before = locals.mark();
    std::array<Slot, kMaxArgumentSlots> slots;
    gw_error* error = PrepareArguments(context, *signature, arguments, slots.data());
    Slot returned = {};
    if (error == nullptr && !context.thread.has_exception()) {
      returned = CallPrepared(context, *signature, slots.data());
    }
    locals.Restore(before);
    locals.ReleaseUnscoped();
    if (error != nullptr || result == nullptr || context.thread.has_exception()) return error;
    if (type == BasicType::kReference && locals.is_full()) return context.TooManyLocals();
    ToValue(locals, type, returned, *result);
    return nullptr;
  };
  return Enter(vm, body, options);
}

gw_error* CallFromHost(gw_vm* vm, gw_method method, const gw_value* arguments, size_t count,
                       gw_value* result, const EntryOptions& options) {
  const HostSignature* signature = nullptr;
  GW_TRY(FindSignature(vm, method, arguments, count, signature));
  std::array<Slot, kMaxArgumentSlots> slots;
  if (signature->has_only_primitives && signature->method.holder->is_initialized() &&
      LayOutPrimitives(*signature, arguments, slots.data())) {
    return CallWithPrimitives(vm, *signature, slots.data(), result, options);
  }
  return CallWithAny(vm, signature, arguments, result, options);
}

// The result may be one of the arguments, so it is not cleared before the call.
gw_error* ClearOnFailure(gw_error* error, gw_value* result) {
  if (error != nullptr && result != nullptr) *result = {};
  return error;
}

}  // namespace

gw_error* FindSignature(gw_vm* vm, gw_method method, const gw_value* arguments, size_t count,
                        const HostSignature*& out) {
  GW_REQUIRE(vm);
  out = vm->methods.Find(method.id);
  if (out == nullptr) return StaleHandle("gw_method");
  if (count != out->count) return WrongCount(*out, count);
  if (count != 0) GW_REQUIRE(arguments);
  return nullptr;
}

gw_error* PrepareArguments(HostContext& context, const HostSignature& signature,
                           const gw_value* arguments, Slot* slots) {
  Slot* slot = signature.is_constructor ? slots + 1 : slots;
  size_t index = 0;
  for (const TypedPlace& parameter : signature.parameters) {
    if (gw_error* error = ToSlot(context, arguments[index], parameter, *slot)) {
      return InArgument(error, signature, index);
    }
    if (parameter.type == BasicType::kReference) {
      if (context.thread.has_exception()) return nullptr;
      slot->bits = context.locals.Add(slot->reference).id;
    }
    slot += classfile::SlotCount(parameter.type);
    ++index;
  }
  if (signature.has_receiver && slots[0].bits == 0) {
    return InArgument(Misuse("the receiver is null"), signature, 0);
  }
  return nullptr;
}

Slot CallPrepared(HostContext& context, const HostSignature& signature, Slot* slots) {
  JavaThread& thread = context.thread;
  Method* method = &signature.method;
  if (!signature.has_receiver) {
    Class& holder = *method->holder;
    if (!holder.is_initialized() && !InitializeClass(thread, holder)) return {};
    if (signature.is_constructor) return Construct(context, signature, slots);
  } else if (!IsStaticallyBound(*method)) {
    Object* receiver = nullptr;
    static_cast<void>(context.locals.Get({slots[0].bits}, receiver));
    method = SelectMethod(thread, thread.ClassOf(receiver), *method);
    if (method == nullptr) return {};
  }
  ReadLocals(context, signature, slots);
  return context.vm.core.engine().Invoke(thread, *method, {slots, method->argument_slots});
}

GW_EXPORT __attribute__((flatten)) gw_error* gw_call(gw_vm* vm, gw_method method,
                                                     const gw_value* arguments, size_t count,
                                                     gw_value* result) {
  return ClearOnFailure(CallFromHost(vm, method, arguments, count, result, {}), result);
}

GW_EXPORT gw_error* gw_call_within(gw_vm* vm, uint64_t nanoseconds, gw_method method,
                                   const gw_value* arguments, size_t count, gw_value* result) {
  return ClearOnFailure(
      CallFromHost(vm, method, arguments, count, result, {.time_limit = nanoseconds}), result);
}

}  // namespace gangway
