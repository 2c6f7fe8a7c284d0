// gw_bind, and the glue through which a guest's native method calls a host function.
//
// The glue converts the argument slots to gw_values, leaves the running state for the call, and
// converts the result or throws the error. CallHost does that for any signature. A method with only
// a few primitive parameters and no reference result gets an instance of CallHostWithPrimitives
// instead, which has no loop and opens no scope unless the function uses the VM.
#include "runtime/jdk/natives/host_functions.h"

#include <alloca.h>

#include <array>
#include <memory>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/mutex.h"
#include "base/os/float_modes.h"
#include "runtime/api/calls/entry.h"
#include "runtime/api/calls/pending.h"
#include "runtime/api/user_data.h"
#include "runtime/api/values/values.h"
#include "runtime/thread/task/task.h"
#include "runtime/vm/capture.h"

namespace gangway {
namespace {

constexpr size_t kMaxPrimitives = 4;

// A host function, as bound to one native method. It lasts as long as the VM.
struct BoundFunction {
  struct Primitive {
    gw_type type;
    uint32_t slot;
  };

  HostSignature signature;
  gw_vm* vm;
  gw_host_function function;
  UserData data;
  // Code holds no address of one VM. It passes the glue this place in the metaspace, which holds
  // the address of this.
  const BoundFunction** cell;
  NativeFunction glue = nullptr;
  // For CallHostWithPrimitives: the tag of each argument, and the slot that holds it.
  std::array<Primitive, kMaxPrimitives> primitives = {};
};

const BoundFunction& FunctionIn(const void* cell) {
  return **static_cast<const BoundFunction* const*>(cell);
}

struct HostFunctions : HostFunctionTable {
  explicit HostFunctions(Vm& owner) : vm(owner) {}

  void Add(Method& method, gw_host_function function, UserData data, const BoundFunction*& cell)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex);
  void AddTo(Capture& capture) override;

  NativeBinding Find(const Method& method) override {
    ScopedLock lock(mutex);
    auto found = by_method.find(&method);
    if (found == by_method.end()) return {};
    return {found->second->glue, static_cast<const void*>(found->second->cell)};
  }

  Vm& vm;
  Mutex mutex{LockRank::kHostFunctions};
  std::unordered_map<const Method*, std::unique_ptr<BoundFunction>> by_method
      ABSL_GUARDED_BY(mutex);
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

// Waits for gw_complete or gw_fail. False once the thread is terminated.
bool Await(JavaThread& thread, const gw_pending& pending) {
  if (thread.host.task != nullptr) thread.host.task->awaits_host = true;
  bool alive = true;
  while (alive && !pending.answered.load(std::memory_order_acquire)) alive = thread.Block();
  if (thread.host.task != nullptr) thread.host.task->awaits_host = false;
  return alive;
}

// Everything after the host function has returned: waits if it called gw_suspend, and then gives
// its result or throws its error.
Slot Finish(CallbackScope& scope, const HostSignature& signature, gw_error* returned,
            const gw_value& result) {
  HostContext& context = scope.context;
  JavaThread& thread = context.thread;
  OwnedError error(returned);
  gw_pending::Waiter pending(scope.pending);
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

// One call of a host function. What is needed afterwards is kept together in the frame, so that the
// glue has few registers to save.
struct HostCall {
  explicit HostCall(const BoundFunction& of, gw_type result_type) : bound(of) {
    result.type = result_type;
    result.as.j = 0;
  }

  [[gnu::always_inline]] void Run(JavaThread& thread, std::span<const gw_value> arguments) {
    BlockingRegion region(thread);
    error = bound.function(bound.vm, bound.data.get(), arguments.data(), arguments.size(), &result);
    UseJavaFloatModes();
  }

  gw_value result;
  const BoundFunction& bound;
  gw_error* error;
};

[[gnu::noinline]] Slot CallHost(JavaThread& thread, Slot* slots, const void* data) {
  const BoundFunction& bound = FunctionIn(data);
  const HostSignature& signature = bound.signature;
  HostContext& context = HostContext::Of(thread);
  CallbackScope scope(context, /*for_host_function=*/true);
  auto* arguments = static_cast<gw_value*>(alloca(signature.count * sizeof(gw_value)));
  gw_value* next = arguments;
  for (const TypedPlace& parameter : signature.parameters) {
    ToValue(context.locals, parameter.type, *slots, *next++);
    slots += classfile::SlotCount(parameter.type);
  }
  HostCall call(bound, TagOf(signature.result.type));
  call.Run(thread, {arguments, next});
  return Finish(scope, signature, call.error, call.result);
}

[[gnu::cold, gnu::noinline]] Slot FinishInLazyScope(JavaThread& thread, const HostCall& call) {
  CallbackScope* scope = HostContext::Find(thread)->InnermostCallback();
  Slot slot = Finish(*scope, call.bound.signature, call.error, call.result);
  std::destroy_at(scope);
  return slot;
}

// A thread that the guest started has not entered its context, so it takes the general way.
template <gw_type kResult, size_t kCount>
Slot CallHostWithPrimitives(JavaThread& thread, Slot* slots, const void* data) {
  HostContext* context = HostContext::Find(thread);
  if (context == nullptr || !context->entered) [[unlikely]]
    return CallHost(thread, slots, data);
  const BoundFunction& bound = FunctionIn(data);
  std::array<gw_value, kCount> arguments;
  for (size_t i = 0; i < kCount; ++i) {
    arguments[i].type = bound.primitives[i].type;
    arguments[i].as.j = slots[bound.primitives[i].slot].template As<int64_t>();
  }
  alignas(CallbackScope) std::array<char, sizeof(CallbackScope)> scope_storage;
  context->lazy_scope_storage = scope_storage.data();
  HostCall call(bound, kResult);
  call.Run(thread, arguments);
  context = HostContext::Find(thread);
  if (call.error != nullptr || call.result.type != kResult ||
      context->lazy_scope_storage == nullptr || thread.IsRequested(JavaThread::kTerminateRequest))
      [[unlikely]] {
    return FinishInLazyScope(thread, call);
  }
  context->lazy_scope_storage = nullptr;
  return PrimitiveSlot(kResult, call.result);
}

template <size_t... kIndex>
constexpr auto PrimitiveGlue(std::index_sequence<kIndex...> /*indices*/) {
  constexpr size_t kCounts = kMaxPrimitives + 1;
  return std::array{
      CallHostWithPrimitives<static_cast<gw_type>(kIndex / kCounts), kIndex % kCounts>...};
}

NativeFunction ChooseGlue(BoundFunction& bound) {
  // The table is indexed by result type, and then by the count of arguments. GW_VOID and the
  // primitive types are the tags below GW_OBJECT.
  static constexpr auto kGlue =
      PrimitiveGlue(std::make_index_sequence<GW_OBJECT*(kMaxPrimitives + 1)>());
  gw_type result = TagOf(bound.signature.result.type);
  if (result == GW_OBJECT) return CallHost;
  size_t count = 0;
  uint32_t slot = 0;
  for (const TypedPlace& parameter : bound.signature.parameters) {
    if (count == kMaxPrimitives || parameter.type == BasicType::kReference) return CallHost;
    bound.primitives[count++] = {TagOf(parameter.type), slot};
    slot += classfile::SlotCount(parameter.type);
  }
  return kGlue[result * (kMaxPrimitives + 1) + count];
}

void HostFunctions::Add(Method& method, gw_host_function function, UserData data,
                        const BoundFunction*& cell) {
  std::unique_ptr<BoundFunction>& bound = by_method[&method];
  bound.reset(new BoundFunction{HostSignature(method), &vm.Part<gw_vm>(), function, std::move(data),
                                &cell});
  bound->glue = ChooseGlue(*bound);
  cell = bound.get();
}

void HostFunctions::AddTo(Capture& capture) {
  ScopedLock lock(mutex);
  for (const auto& [method, bound] : by_method) {
    capture.restoring_steps.emplace_back(
        [offset = vm.metaspace().OffsetOf(method), function = bound->function, data = bound->data,
         cell =
             vm.metaspace().OffsetOf(static_cast<const void*>(bound->cell))](JavaThread& tenant) {
          auto& functions = tenant.vm().Part<HostFunctions>();
          ScopedLock tenant_lock(functions.mutex);
          functions.Add(tenant.Metadata<Method>(offset), function, data,
                        tenant.Metadata<const BoundFunction*>(cell));
          return true;
        });
  }
}

}  // namespace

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
    ScopedLock lock(functions.mutex);
    if (functions.by_method.contains(method))
      return Misuse(method->Describe(), " is bound already");
    auto* cell = vm->core.metaspace().New<const BoundFunction*>(method->holder->owner->code_arena);
    if (cell == nullptr) return NoMemoryFor("a host function");
    functions.Add(*method, function, owned, *cell);
    return nullptr;
  });
}

}  // namespace gangway
