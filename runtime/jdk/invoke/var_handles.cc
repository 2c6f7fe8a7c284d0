// VarHandle accesses to int, long and reference fields and array elements, as leaves. A site's
// descriptor picks the leaf, which makes the handle's own checks on every call. When one fails,
// or the handle is of another kind, the call goes to the library's link of the same site.
#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

// Weaker orderings than these cost the same, so they are given these.
enum class Operation : uint8_t {
  kGet,
  kSetRelease,
  kSetVolatile,
  kExchange,
  kAdd,
  kOr,
  kAnd,
  kXor,
  kCompareAndSet,
  kCompareAndExchange,
};

enum class Place : uint8_t { kField, kElement };

// What a leaf must know of the library's classes and of its site. It is the site's appendix, in
// the form of a byte array.
struct Plan {
  gc::ShapeId handle_class;
  gc::ShapeId read_only_class;  // Or the same again.
  gc::ShapeId result_class;     // What a reference is cast to.
  // Offsets of the handle's fields.
  uint32_t exact;
  uint32_t field_offset;
  uint32_t holder_type;
  uint32_t value_type;
  Operation operation;
};

struct AccessMethod : Method {
  Rel<Method> caller;
  uint32_t bci = 0;
  uint16_t index = 0;
};

template <typename T>
constexpr bool kIsReference = std::is_same_v<T, Object*>;

[[gnu::always_inline]] inline bool IsNullOr(JavaThread& thread, const Object* object,
                                            const Class& type) {
  return object == nullptr || object->shape_id() == type.id ||
         thread.ClassOf(object).IsSubtypeOf(type);
}

const Class& TypeIn(JavaThread& thread, Object* handle, uint32_t offset) {
  return ClassOfMirror(thread, GetField<Object*>(thread, handle, offset));
}

template <typename T>
T CompareAndExchange(JavaThread& thread, Object* holder, size_t offset, T expected, T value) {
  if constexpr (kIsReference<T>) {
    return gc::WithPolicy(thread.collector, [&]<typename P>(P) {
      return P::CompareAndExchange(thread, holder, holder->At<typename P::Field>(offset), expected,
                                   value);
    });
  } else {
    std::atomic_ref(*holder->At<T>(offset)).compare_exchange_strong(expected, value);
    return expected;
  }
}

template <typename T>
T Combine(Operation operation, T old, T operand) {
  if constexpr (!kIsReference<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    if (operation == Operation::kAdd) return static_cast<T>(Unsigned(old) + Unsigned(operand));
    if (operation == Operation::kOr) return old | operand;
    if (operation == Operation::kAnd) return old & operand;
    if (operation == Operation::kXor) return old ^ operand;
  }
  return operand;
}

// Changes nothing if it declines, which it does when the result would fail its cast.
template <typename T, int kValues>
[[gnu::always_inline]] inline LeafResult Operate(JavaThread& thread, const Plan& plan,
                                                 Object* holder, size_t offset,
                                                 const Slot* values) {
  const T operand = kValues == 0 ? T{} : values[(kValues - 1) * kSlotsOf<T>].template As<T>();
  if (kValues == 1 && plan.operation <= Operation::kSetVolatile) {
    SetField<T>(thread, holder, offset, operand);
    if (plan.operation == Operation::kSetVolatile)
      std::atomic_thread_fence(std::memory_order_seq_cst);
    return {{}, true};
  }
  if (kValues == 2 && plan.operation == Operation::kCompareAndSet) {
    const T expected = values[0].As<T>();
    return {Slot::Of(CompareAndExchange(thread, holder, offset, expected, operand) == expected),
            true};
  }
  T old = GetField<T>(thread, holder, offset);
  while (true) {
    if constexpr (kIsReference<T>) {
      if (!IsNullOr(thread, old, thread.Metadata<Class>(plan.result_class))) return {};
    }
    if (kValues == 0 || (kValues == 2 && old != values[0].As<T>())) return {Slot::Of(old), true};
    const T found =
        CompareAndExchange(thread, holder, offset, old, Combine(plan.operation, old, operand));
    if (found == old) return {Slot::Of(old), true};
    old = found;
  }
}

// The arguments are the handle, the holder, an element's index, the values and the plan.
template <typename T, Place kPlace, int kValues>
LeafResult Access(JavaThread& thread, Slot* arguments) {
  Object* handle = arguments[0].reference;
  Object* holder = arguments[1].reference;
  const Slot* values = arguments + (kPlace == Place::kField ? 2 : 3);
  const Plan& plan = *values[kValues * kSlotsOf<T>].reference->template elements<Plan>();
  if (handle == nullptr || holder == nullptr) return {};
  const gc::ShapeId kind = handle->shape_id();
  if ((kind != plan.handle_class && (kValues > 0 || kind != plan.read_only_class)) ||
      *handle->At<bool>(plan.exact)) {
    return {};
  }
  // The verifier has checked the type of a primitive array.
  if ((kPlace == Place::kField || kIsReference<T>) &&
      !IsNullOr(thread, holder, TypeIn(thread, handle, plan.holder_type))) {
    return {};
  }
  size_t offset = 0;
  if constexpr (kPlace == Place::kField) {
    offset = *handle->At<int64_t>(plan.field_offset);
  } else {
    const auto index = arguments[2].As<uint32_t>();
    if (index >= static_cast<uint32_t>(holder->length())) return {};
    offset = kIsReference<T> ? ElementOffset(thread, index)
                             : gc::kArrayDataOffset +
                                   index * sizeof(std::conditional_t<kIsReference<T>, int, T>);
  }
  if constexpr (kIsReference<T> && kValues > 0) {
    const Class& type = kPlace == Place::kField ? TypeIn(thread, handle, plan.value_type)
                                                : *thread.ClassOf(holder).component;
    for (int i = 0; i < kValues; ++i) {
      if (!IsNullOr(thread, values[i].reference, type)) return {};
    }
  }
  return Operate<T, kValues>(thread, plan, holder, offset, values);
}

Slot AccessInLibrary(JavaThread& thread, Slot* arguments, const void* method) {
  const auto& access = static_cast<const AccessMethod&>(*static_cast<const Method*>(method));
  const LinkedSite* site = LinkFallback(thread, *access.caller, access.bci, access.index);
  if (site == nullptr) return {};
  arguments[access.argument_slots - 1] = Slot::Of(GetRoot(thread, site->appendix));
  return Invoke(thread, *site->target, {arguments, access.argument_slots});
}

Operation OperationOf(std::string_view mode) {
  if (mode.starts_with("compareAndExchange")) return Operation::kCompareAndExchange;
  if (mode.starts_with("compare") || mode.starts_with("weak")) return Operation::kCompareAndSet;
  if (mode == "setVolatile") return Operation::kSetVolatile;
  if (mode.starts_with("set")) return Operation::kSetRelease;
  if (mode.starts_with("getAndSet")) return Operation::kExchange;
  if (mode.starts_with("getAndAdd")) return Operation::kAdd;
  if (mode.starts_with("getAndBitwiseOr")) return Operation::kOr;
  if (mode.starts_with("getAndBitwiseAnd")) return Operation::kAnd;
  return mode.starts_with("getAndBitwiseXor") ? Operation::kXor : Operation::kGet;
}

struct Form {
  BasicType type;
  Place place;
  size_t values;
};

// Empty unless the site's types are such that no value is converted.
std::optional<Form> FormOf(Operation operation, std::string_view descriptor) {
  std::vector<std::string_view> parameters;
  for (std::string_view each : classfile::Parameters(descriptor)) parameters.push_back(each);
  const size_t values = operation == Operation::kGet            ? 0
                        : operation < Operation::kCompareAndSet ? 1
                                                                : 2;
  if (parameters.size() != values + 1 && parameters.size() != values + 2) return {};
  auto type_of = [](std::string_view each) { return classfile::TypeOf(each.front()); };
  const BasicType result = type_of(classfile::ReturnDescriptor(descriptor));
  const BasicType type = values == 0 ? result : type_of(parameters.back());
  const Place place = parameters.size() == values + 1 ? Place::kField : Place::kElement;
  const bool is_number = type == BasicType::kInt || type == BasicType::kLong;
  const bool is_arithmetic = operation >= Operation::kAdd && operation <= Operation::kXor;
  const bool is_store = operation == Operation::kSetRelease || operation == Operation::kSetVolatile;
  const bool result_fits = operation == Operation::kCompareAndSet
                               ? result == BasicType::kBoolean
                               : result == BasicType::kVoid || (result == type && !is_store);
  const std::string_view holder = parameters.front();
  const bool holder_fits =
      place == Place::kField
          ? type_of(holder) == BasicType::kReference
          : holder.front() == '[' && type_of(holder.substr(1)) == type && parameters[1] == "I";
  if ((!is_number && (type != BasicType::kReference || is_arithmetic)) || !result_fits ||
      !holder_fits || (values == 2 && type_of(parameters[parameters.size() - 2]) != type)) {
    return {};
  }
  return Form{type, place, values};
}

bool MakePlan(JavaThread& thread, Class& from, const Form& form, std::string_view result,
              Plan& plan) {
  const bool is_reference = form.type == BasicType::kReference;
  const bool is_field = form.place == Place::kField;
  const std::string_view family = is_reference                   ? "References"
                                  : form.type == BasicType::kInt ? "Ints"
                                                                 : "Longs";
  const Class* handle = RequireBootClass(
      thread, Cat(kVarHandleName, family, is_field ? "$FieldInstanceReadWrite" : "$Array"));
  if (handle == nullptr) return false;
  plan.handle_class = handle->id;
  plan.read_only_class = is_field ? handle->super->id : handle->id;
  plan.exact = LibraryField(*handle, "exact").offset;
  if (is_field) plan.field_offset = LibraryField(*handle, "fieldOffset").offset;
  if (is_field || is_reference) {
    plan.holder_type = LibraryField(*handle, is_field ? "receiverType" : "arrayType").offset;
  }
  if (is_field && is_reference) plan.value_type = LibraryField(*handle, "fieldType").offset;
  const Class* result_class = classfile::TypeOf(result.front()) == BasicType::kReference
                                  ? ResolveType(thread, from, result)
                                  : thread.universe().object_class.get();
  if (result_class == nullptr) return false;
  plan.result_class = result_class->id;
  return true;
}

template <typename T, Place kPlace, int kValues>
constexpr NativeEntry Entry(std::string_view name) {
  return {kSyntheticNatives, name, "", AccessInLibrary, Access<T, kPlace, kValues>};
}

}  // namespace

Method* LinkVarHandleAccess(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index,
                            Local& appendix) {
  Class& from = *caller.holder;
  if (from.pool().Text(from.pool().Owner(index)) != kVarHandleName) return nullptr;
  const auto [mode, descriptor] = from.pool().Member(index);
  const std::string_view result = classfile::ReturnDescriptor(descriptor);
  Plan plan = {.operation = OperationOf(mode)};
  const std::optional<Form> form = FormOf(plan.operation, descriptor);
  if (!form || !MakePlan(thread, from, *form, result, plan)) return nullptr;

  auto* access = thread.vm().metaspace().New<AccessMethod>(from.owner->arena);
  if (access == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  const std::string_view parameters = descriptor.substr(1, descriptor.size() - result.size() - 2);
  const std::string extended = Cat("(L", kVarHandleName, ';', parameters, "[B)", result);
  const char* copy = thread.vm().metaspace().Copy<char>(from.owner->arena, extended);
  if (copy == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  InitSyntheticMethod(*access, from, mode, {copy, extended.size()});
  access->native = access->leaf =
      NativeNumber(kSyntheticNatives, Cat(form->place == Place::kField ? "field" : "element",
                                          classfile::DescriptorOf(form->type), form->values));
  access->caller = &caller;
  access->bci = bci;
  access->index = index;
  appendix.set(NewByteArray(thread, {reinterpret_cast<const uint8_t*>(&plan), sizeof plan}));
  return appendix ? access : nullptr;
}

// Named by place, type and number of values.
NativeTable VarHandleNatives() {
  using enum Place;
  static constexpr std::array kTable = {
      Entry<int32_t, kField, 0>("fieldI0"), Entry<int32_t, kElement, 0>("elementI0"),
      Entry<int32_t, kField, 1>("fieldI1"), Entry<int32_t, kElement, 1>("elementI1"),
      Entry<int32_t, kField, 2>("fieldI2"), Entry<int32_t, kElement, 2>("elementI2"),
      Entry<int64_t, kField, 0>("fieldJ0"), Entry<int64_t, kElement, 0>("elementJ0"),
      Entry<int64_t, kField, 1>("fieldJ1"), Entry<int64_t, kElement, 1>("elementJ1"),
      Entry<int64_t, kField, 2>("fieldJ2"), Entry<int64_t, kElement, 2>("elementJ2"),
      Entry<Object*, kField, 0>("fieldL0"), Entry<Object*, kElement, 0>("elementL0"),
      Entry<Object*, kField, 1>("fieldL1"), Entry<Object*, kElement, 1>("elementL1"),
      Entry<Object*, kField, 2>("fieldL2"), Entry<Object*, kElement, 2>("elementL2"),
  };
  return kTable;
}

}  // namespace gangway
