// The short cut for VarHandle accesses to int, long and reference values, in instance fields and
// array elements.
//
// A site's descriptor shows the type of the value, whether it is in a field or an element, and how
// many operands there are. That picks one of 18 leaves (runtime/jdk/natives/native.h), which run
// without a frame. The handle itself is known only when the site runs, so on every call the leaf
// makes the checks that the handle's own Java code would. If one fails, or the handle is of another
// class, the leaf declines with nothing changed. The call then goes to the library's link of the
// same site, which does the access or throws.
#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

// What an access mode does. A mode that asks for a weaker memory ordering gets that of one of
// these, which costs the same. The order matters: they are sorted by their number of operands.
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

// What a leaf must know of the library's classes and of its site. It is stored in a byte array,
// which is the site's appendix and so the leaf's last argument.
struct Plan {
  gc::ShapeId handle_class;
  gc::ShapeId read_only_class;  // For a final field. For an element it is `handle_class`.
  gc::ShapeId result_class;     // What the site casts a reference result to.
  // The offsets of the handle's own fields.
  uint32_t exact;
  uint32_t field_offset;
  uint32_t holder_type;
  uint32_t value_type;
  Operation operation;
};

template <typename T>
constexpr bool kIsReference = std::is_same_v<T, Object*>;

[[gnu::always_inline]] inline bool IsNullOr(JavaThread& thread, const Object* object,
                                            const Class& type) {
  return object == nullptr || object->shape_id() == type.id ||
         thread.ClassOf(object).IsSubtypeOf(type);
}

// The class in a field of the handle.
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

// Does the access. It declines, having changed nothing, if the result would fail the cast to the
// site's type.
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

// The leaf. Its arguments are the handle, the object or array, an index for an array, `kValues`
// operands and the Plan.
template <typename T, Place kPlace, int kValues>
LeafResult Access(JavaThread& thread, Slot* arguments) {
  const NoSafepointScope no_safepoint(thread);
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

// Empty if VarHandle has no access mode of this name.
std::optional<Operation> OperationOf(std::string_view name) {
  static constexpr std::pair<jdk::AnyMethodBinding, Operation> kModes[] = {
      {jdk::kVarHandleGet, Operation::kGet},
      {jdk::kVarHandleGetVolatile, Operation::kGet},
      {jdk::kVarHandleGetAcquire, Operation::kGet},
      {jdk::kVarHandleGetOpaque, Operation::kGet},
      {jdk::kVarHandleSet, Operation::kSetRelease},
      {jdk::kVarHandleSetOpaque, Operation::kSetRelease},
      {jdk::kVarHandleSetRelease, Operation::kSetRelease},
      {jdk::kVarHandleSetVolatile, Operation::kSetVolatile},
      {jdk::kVarHandleCompareAndSet, Operation::kCompareAndSet},
      {jdk::kVarHandleWeakCompareAndSet, Operation::kCompareAndSet},
      {jdk::kVarHandleWeakCompareAndSetPlain, Operation::kCompareAndSet},
      {jdk::kVarHandleWeakCompareAndSetAcquire, Operation::kCompareAndSet},
      {jdk::kVarHandleWeakCompareAndSetRelease, Operation::kCompareAndSet},
      {jdk::kVarHandleCompareAndExchange, Operation::kCompareAndExchange},
      {jdk::kVarHandleCompareAndExchangeAcquire, Operation::kCompareAndExchange},
      {jdk::kVarHandleCompareAndExchangeRelease, Operation::kCompareAndExchange},
      {jdk::kVarHandleGetAndSet, Operation::kExchange},
      {jdk::kVarHandleGetAndSetAcquire, Operation::kExchange},
      {jdk::kVarHandleGetAndSetRelease, Operation::kExchange},
      {jdk::kVarHandleGetAndAdd, Operation::kAdd},
      {jdk::kVarHandleGetAndAddAcquire, Operation::kAdd},
      {jdk::kVarHandleGetAndAddRelease, Operation::kAdd},
      {jdk::kVarHandleGetAndBitwiseOr, Operation::kOr},
      {jdk::kVarHandleGetAndBitwiseOrAcquire, Operation::kOr},
      {jdk::kVarHandleGetAndBitwiseOrRelease, Operation::kOr},
      {jdk::kVarHandleGetAndBitwiseAnd, Operation::kAnd},
      {jdk::kVarHandleGetAndBitwiseAndAcquire, Operation::kAnd},
      {jdk::kVarHandleGetAndBitwiseAndRelease, Operation::kAnd},
      {jdk::kVarHandleGetAndBitwiseXor, Operation::kXor},
      {jdk::kVarHandleGetAndBitwiseXorAcquire, Operation::kXor},
      {jdk::kVarHandleGetAndBitwiseXorRelease, Operation::kXor},
  };
  for (const auto& [mode, operation] : kModes) {
    if (jdk::RowOf(mode.id).name == name) return operation;
  }
  return std::nullopt;
}

// What picks the leaf.
struct AccessKind {
  BasicType type;
  Place place;
  size_t values;
};

// Empty unless a leaf fits the site's descriptor without converting any value.
std::optional<AccessKind> KindOfAccess(Operation operation, std::string_view descriptor) {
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
  return AccessKind{type, place, values};
}

// The library has classes like these for each type of value.
struct HandleClasses {
  jdk::ClassBinding for_field;
  jdk::ClassBinding for_element;
  jdk::FieldBinding<int64_t> field_offset;
  jdk::FieldBinding<Object*> receiver_type;
};

HandleClasses HandleClassesFor(BasicType type) {
  if (type == BasicType::kInt) {
    return {jdk::kIntFieldHandle, jdk::kIntArrayHandle, jdk::kReadOnlyIntHandleOffset,
            jdk::kReadOnlyIntHandleReceiverType};
  }
  if (type == BasicType::kLong) {
    return {jdk::kLongFieldHandle, jdk::kLongArrayHandle, jdk::kReadOnlyLongHandleOffset,
            jdk::kReadOnlyLongHandleReceiverType};
  }
  return {jdk::kReferenceFieldHandle, jdk::kReferenceArrayHandle,
          jdk::kReadOnlyReferenceHandleOffset, jdk::kReadOnlyReferenceHandleReceiverType};
}

// `result` is the descriptor of the site's result.
bool MakePlan(JavaThread& thread, Class& from, const AccessKind& kind, std::string_view result,
              Plan& plan) {
  const bool is_reference = kind.type == BasicType::kReference;
  const bool is_field = kind.place == Place::kField;
  const HandleClasses classes = HandleClassesFor(kind.type);
  const Class* handle = RequireClass(thread, is_field ? classes.for_field : classes.for_element);
  if (handle == nullptr) return false;
  plan.handle_class = handle->id;
  plan.read_only_class = is_field ? handle->super->id : handle->id;
  plan.exact = OffsetOf(thread, jdk::kVarHandleExact);
  if (is_field) {
    plan.field_offset = OffsetOf(thread, classes.field_offset);
    plan.holder_type = OffsetOf(thread, classes.receiver_type);
    if (is_reference) plan.value_type = OffsetOf(thread, jdk::kReadOnlyReferenceHandleFieldType);
  } else if (is_reference) {
    plan.holder_type = OffsetOf(thread, jdk::kReferenceArrayHandleArrayType);
  }
  const Class* result_class = classfile::TypeOf(result.front()) == BasicType::kReference
                                  ? ResolveType(thread, from, result)
                                  : thread.universe().object_class.get();
  if (result_class == nullptr) return false;
  plan.result_class = result_class->id;
  return true;
}

template <typename T, Place kPlace, int kValues>
constexpr NativeEntry Entry(std::string_view name) {
  return {kSyntheticNatives, name, "", CallInLibrary, Access<T, kPlace, kValues>};
}

}  // namespace

bool IsAccessMode(std::string_view name) { return OperationOf(name).has_value(); }

Method* LinkVarHandleAccess(JavaThread& thread, const SitePlace& place, Local& appendix) {
  Class& from = *place.caller.holder;
  if (from.pool().Text(from.pool().Owner(place.index)) != jdk::kVarHandle.name) return nullptr;
  const auto [mode, descriptor] = from.pool().Member(place.index);
  const std::string_view result = classfile::ReturnDescriptor(descriptor);
  const std::optional<Operation> operation = OperationOf(mode);
  if (!operation) return nullptr;
  Plan plan = {.operation = *operation};
  const std::optional<AccessKind> kind = KindOfAccess(plan.operation, descriptor);
  if (!kind || !MakePlan(thread, from, *kind, result, plan)) return nullptr;

  const std::string_view parameters = descriptor.substr(1, descriptor.size() - result.size() - 2);
  Method* access = NewDecliningTarget(
      thread, place, Cat("(L", jdk::kVarHandle.name, ';', parameters, "[B)", result),
      Cat(kind->place == Place::kField ? "field" : "element", classfile::DescriptorOf(kind->type),
          kind->values));
  if (access == nullptr) return nullptr;
  appendix.set(NewByteArray(thread, {reinterpret_cast<const uint8_t*>(&plan), sizeof plan}));
  return appendix ? access : nullptr;
}

// An entry's name gives its place, its type and its number of operands. LinkVarHandleAccess finds
// it by that.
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
