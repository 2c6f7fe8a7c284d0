#include "runtime/natives/host_functions.h"

#include <alloca.h>

#include <unordered_map>
#include <utility>

#include "runtime/capi/entry.h"
#include "runtime/capi/pending.h"
#include "runtime/capi/user_data.h"
#include "runtime/capi/values.h"

namespace gangway {
namespace {

struct Binding {
  Signature signature;
  gw_host_function function;
  UserData data;
};

struct HostFunctions : VmPart {
  static constexpr PartId kId = PartId::kHostFunctions;

  explicit HostFunctions(Vm& /*vm*/) {}

  std::mutex mutex;
  std::unordered_map<const Method*, std::unique_ptr<Binding>> bindings;
};

gw_error* ConvertResult(HostContext& context, const Signature& signature, const gw_value& result,
                        Slot& out) {
  if (signature.result.type == BasicType::kVoid) return nullptr;
  bool has_span = result.type == GW_TEXT || result.type == GW_BYTES;
  gw_error* error =
      has_span && context.thread.stack().Contains(result.as.span.data)
          ? Misuse("it lay on the stack of a function that has returned; use gw_string_new")
          : ToSlot(context, result, signature.result, out);
  return error == nullptr ? nullptr
                          : InPlace(error, "The result of " + signature.method.Describe());
}

// For every outcome but a primitive result of the right type.
[[gnu::noinline]] Slot Finish(HostContext& context, const Signature& signature, gw_error* returned,
                              const gw_value& result) {
  JavaThread& thread = context.thread;
  OwnedError error(returned);
  gw_pending::Waiter pending(std::exchange(context.pending, nullptr));
  if (!context.held_arrays.empty()) {
    context.ReleaseArrays();
    error.reset(Misuse(signature.method.Describe(), " returned while it held an array"));
  }
  if (error == nullptr && pending != nullptr) {
    if (!pending->Await()) return {};
    error = std::move(pending->error);
  }
  Slot slot = {};
  if (error == nullptr && thread.Poll()) {
    error.reset(ConvertResult(context, signature, pending ? pending->value : result, slot));
  }
  if (error != nullptr) ThrowHostError(context, signature.method, std::move(error));
  return slot;
}

Slot CallHost(JavaThread& thread, Slot* slots, const void* data) {
  const auto& binding = *static_cast<const Binding*>(data);
  const Signature& signature = binding.signature;
  HostContext& context = HostContext::Of(thread);
  CallbackScope scope(context, /*is_host_function=*/true);
  // An outer function may have suspended and then called back in.
  gw_pending* outer_pending = std::exchange(context.pending, nullptr);

  size_t count = signature.parameters.size();
  auto* arguments = static_cast<gw_value*>(alloca(count * sizeof(gw_value)));
  gw_value* next = arguments;
  for (const TypedPlace& parameter : signature.parameters) {
    ToValue(context.locals, parameter.type, *slots, *next++);
    slots += classfile::SlotCount(parameter.type);
  }
  gw_type type = TagOf(signature.result.type);
  gw_value result;
  result.type = type;
  result.as.j = 0;

  thread.BeginBlocking();
  gw_error* error = binding.function(&context.vm, binding.data.get(), arguments, count, &result);
  thread.EndBlocking();

  bool plain = error == nullptr && result.type == type && type != GW_OBJECT &&
               context.pending == nullptr && thread.critical_depth == 0 &&
               !thread.IsRequested(JavaThread::kTerminateRequest);
  Slot returned = plain ? PrimitiveSlot(result) : Finish(context, signature, error, result);
  context.pending = outer_pending;
  return returned;
}

}  // namespace

NativeBinding FindHostFunction(JavaThread& thread, Method& method) {
  auto* functions = thread.vm().FindPart<HostFunctions>();
  if (functions == nullptr) return {};
  std::lock_guard lock(functions->mutex);
  auto found = functions->bindings.find(&method);
  if (found == functions->bindings.end()) return {};
  return {CallHost, found->second.get()};
}

GW_EXPORT gw_error* gw_bind(gw_vm* vm, const char* class_name, const char* declaration,
                            gw_host_function function, void* data, gw_destructor destroy) {
  UserData owned = TakeUserData(data, destroy);
  GW_REQUIRE(function);
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    Method* method = nullptr;
    GW_TRY(FindMethod(context, class_name, declaration, method));
    if (method == nullptr) return nullptr;
    if (method->holder->loader->is_library()) {
      return Misuse(method->Describe(), " belongs to the class library, and cannot be bound");
    }
    if (!method->is_native()) return Misuse(method->Describe(), " is not declared native");
    auto& functions = vm->core.Part<HostFunctions>();
    std::lock_guard lock(functions.mutex);
    std::unique_ptr<Binding>& binding = functions.bindings[method];
    if (binding != nullptr) return Misuse(method->Describe(), " is bound already");
    binding.reset(new Binding{Signature(*method), function, owned});
    return nullptr;
  });
}

}  // namespace gangway
