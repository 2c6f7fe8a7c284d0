#include "runtime/natives/host_functions.h"

#include <alloca.h>

#include <array>
#include <unordered_map>
#include <utility>

#include "runtime/capi/entry.h"
#include "runtime/capi/pending.h"
#include "runtime/capi/user_data.h"
#include "runtime/capi/values.h"
#include "runtime/thread/task.h"

namespace gangway {
namespace {

constexpr size_t kMaxPrimitives = 4;

struct Binding {
  struct Primitive {
    gw_type type;
    uint32_t slot;
  };

  HostSignature signature;
  gw_host_function function;
  UserData data;
  NativeFunction glue = nullptr;
  std::array<Primitive, kMaxPrimitives> primitives = {};
};

struct HostFunctions : VmPart {
  static constexpr PartId kId = PartId::kHostFunctions;

  explicit HostFunctions(Vm& /*vm*/) {}

  std::mutex mutex;
  std::unordered_map<const Method*, std::unique_ptr<Binding>> bindings;
};

gw_error* ConvertResult(HostContext& context, const HostSignature& signature,
                        const gw_value& result, Slot& out) {
  if (signature.result.type == BasicType::kVoid) return nullptr;
  bool has_span = result.type == GW_TEXT || result.type == GW_BYTES;
  gw_error* error =
      has_span && context.thread.stack().Contains(result.as.span.data)
          ? Misuse("it lay on the stack of a function that has returned; use gw_string_new")
          : ToSlot(context, result, signature.result, out);
  return error == nullptr ? nullptr
                          : InPlace(error, "The result of " + signature.method.Describe());
}

// False once the thread is terminated.
bool Await(JavaThread& thread, const gw_pending& pending) {
  if (thread.task != nullptr) thread.task->awaits_host = true;
  bool alive = true;
  while (alive && !pending.answered.load(std::memory_order_acquire)) alive = thread.Block();
  if (thread.task != nullptr) thread.task->awaits_host = false;
  return alive;
}

// For every outcome but a primitive result of the right type.
[[gnu::noinline]] Slot Finish(HostContext& context, const HostSignature& signature,
                              gw_error* returned, const gw_value& result) {
  JavaThread& thread = context.thread;
  OwnedError error(returned);
  context.callback->Use();
  gw_pending::Waiter pending(context.callback->pending);
  if (!context.held_arrays.empty()) {
    context.ReleaseArrays();
    error.reset(Misuse(signature.method.Describe(), " returned while it held an array"));
  }
  if (error == nullptr && pending != nullptr) {
    if (!Await(thread, *pending)) return {};
    error = std::move(pending->error);
  }
  Slot slot = {};
  if (error == nullptr && thread.Poll()) {
    error.reset(ConvertResult(context, signature, pending ? pending->value : result, slot));
  }
  if (error != nullptr) ThrowHostError(context, signature.method, std::move(error));
  return slot;
}

[[gnu::always_inline]] inline Slot Run(JavaThread& thread, CallbackScope& scope,
                                       const Binding& binding, const gw_value* arguments,
                                       size_t count) {
  HostContext& context = scope.context;
  gw_type type = TagOf(binding.signature.result.type);
  gw_value result;
  result.type = type;
  result.as.j = 0;
  thread.BeginBlocking();
  gw_error* error = binding.function(&context.vm, binding.data.get(), arguments, count, &result);
  thread.EndBlocking();
  if (error == nullptr && result.type == type && type != GW_OBJECT && !scope.used &&
      !thread.IsRequested(JavaThread::kTerminateRequest)) [[likely]] {
    return PrimitiveSlot(result);
  }
  return Finish(context, binding.signature, error, result);
}

Slot CallHost(JavaThread& thread, Slot* slots, const void* data) {
  const auto& binding = *static_cast<const Binding*>(data);
  CallbackScope scope(HostContext::Of(thread), /*for_host_function=*/true);
  scope.Use();
  size_t count = binding.signature.count;
  auto* arguments = static_cast<gw_value*>(alloca(count * sizeof(gw_value)));
  gw_value* next = arguments;
  for (const TypedPlace& parameter : binding.signature.parameters) {
    ToValue(scope.context.locals, parameter.type, *slots, *next++);
    slots += classfile::SlotCount(parameter.type);
  }
  return Run(thread, scope, binding, arguments, count);
}

// For a few primitive arguments, which need no locals and no loop.
template <size_t Count>
Slot CallHostWithPrimitives(JavaThread& thread, Slot* slots, const void* data) {
  HostContext* context = thread.host_context.get();
  if (context == nullptr) [[unlikely]]
    return CallHost(thread, slots, data);
  const auto& binding = *static_cast<const Binding*>(data);
  CallbackScope scope(*context, /*for_host_function=*/true);
  std::array<gw_value, Count> arguments;
  for (size_t i = 0; i < Count; ++i) {
    arguments[i].type = binding.primitives[i].type;
    arguments[i].as.j = slots[binding.primitives[i].slot].template As<int64_t>();
  }
  return Run(thread, scope, binding, arguments.data(), Count);
}

NativeFunction ChooseGlue(Binding& binding) {
  constexpr std::array<NativeFunction, kMaxPrimitives + 1> kByCount = {
      CallHostWithPrimitives<0>, CallHostWithPrimitives<1>, CallHostWithPrimitives<2>,
      CallHostWithPrimitives<3>, CallHostWithPrimitives<4>};
  size_t count = 0;
  uint32_t slot = 0;
  for (const TypedPlace& parameter : binding.signature.parameters) {
    if (count == kMaxPrimitives || parameter.type == BasicType::kReference) return CallHost;
    binding.primitives[count++] = {TagOf(parameter.type), slot};
    slot += classfile::SlotCount(parameter.type);
  }
  return kByCount[count];
}

}  // namespace

NativeBinding FindHostFunction(JavaThread& thread, Method& method) {
  auto* functions = thread.vm().FindPart<HostFunctions>();
  if (functions == nullptr) return {};
  std::lock_guard lock(functions->mutex);
  auto found = functions->bindings.find(&method);
  if (found == functions->bindings.end()) return {};
  return {found->second->glue, found->second.get()};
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
    binding.reset(new Binding{HostSignature(*method), function, owned});
    binding->glue = ChooseGlue(*binding);
    return nullptr;
  });
}

}  // namespace gangway
