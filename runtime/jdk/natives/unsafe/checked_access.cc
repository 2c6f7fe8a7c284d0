// Each load, store and update of the checked Unsafe is a leaf, which declines an access that it
// cannot show to be allowed. The call then comes to RetryOrRefuse.
#include "runtime/jdk/natives/unsafe/checked_access.h"

#include <string_view>

#include "base/text.h"
#include "runtime/jdk/intrinsics/operations.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/unsafe/accessors.h"
#include "runtime/jdk/natives/unsafe/unsupported_module.h"
#include "runtime/link/load/class_loading.h"

namespace gangway {
namespace {

using namespace accessors;  // NOLINT(google-build-using-namespace)

// The slots of an access: the receiver, the base, two for the offset, and then any values.
constexpr int kBaseSlot = 1;
constexpr int kOffsetSlot = 2;
constexpr int kValueSlot = 4;

struct Access {
  BasicType type;
  int64_t bytes;
  bool must_be_aligned;  // An atomic access that is not may be a fault of the processor.
  bool writes;
  Object* stored;  // The reference that it may store, if any.
};

bool LiesInElements(const Class& type, Object* array, int64_t offset, int64_t bytes) {
  constexpr auto kStart = static_cast<int64_t>(gc::kArrayDataOffset);
  const int64_t end = kStart + (int64_t{array->length()} << type.shape.element_shift);
  return offset >= kStart && bytes >= 0 && offset <= end && bytes <= end - offset;
}

bool MayAccessElement(JavaThread& thread, Object* array, int64_t offset, const Access& access) {
  const Class& type = thread.ClassOf(array);
  const Class& element = *type.component;
  const bool is_aligned = (offset & (access.bytes - 1)) == 0;
  if (access.type != BasicType::kReference && AreBytesOfArray(thread, array, offset, access.bytes))
    return is_aligned || !access.must_be_aligned;
  return element.type == access.type && is_aligned &&
         LiesInElements(type, array, offset, access.bytes) &&
         (access.stored == nullptr || thread.ClassOf(access.stored).IsSubtypeOf(element));
}

// The field that begins at `offset` in an object that is no array, or null. A mirror's static
// fields count, but not those that it has as an instance of java.lang.Class.
const Field* FieldAt(JavaThread& thread, Object* base, int64_t offset) {
  const Class* holder = &thread.ClassOf(base);
  const bool is_static = holder == thread.universe().class_class;
  if (is_static) {
    holder = &ClassOfMirror(thread, base);
  } else {
    while (holder->super != nullptr && offset < holder->super->fields_end) holder = holder->super;
  }
  for (const Field& field : holder->fields) {
    if (field.offset == offset && field.is_static() == is_static) return &field;
  }
  return nullptr;
}

// False also if the holder's loader has not been asked for the field's type yet.
bool IsKnownToFit(JavaThread& thread, Object* value, const Field& field) {
  std::string_view name = field.descriptor();
  if (name.starts_with('L')) name = name.substr(1, name.size() - 2);
  if (name == std::string_view(jdk::kObject)) return true;
  const LoaderData* loader = field.holder->loader;
  // A name can mean nothing else to the loader that has defined it. This needs no lock.
  for (const Class* type = &thread.ClassOf(value); type != nullptr; type = type->super) {
    if (type->loader == loader && type->name() == name && !type->Has(Class::kHidden) &&
        !type->is_array()) {
      return true;
    }
  }
  const Class* declared = FindLoadedClass(thread, *loader, name);
  return declared != nullptr && thread.ClassOf(value).IsSubtypeOf(*declared);
}

// Compiled code relies on these keeping their values, and leaves out checks because of it.
bool IsConstant(const Field& field) {
  return field.Is(classfile::kAccFinal) && (field.is_static() || IsStable(field));
}

bool MayAccess(JavaThread& thread, Object* base, int64_t offset, const Access& access) {
  if (base == nullptr) return false;
  if (thread.ClassOf(base).is_array()) return MayAccessElement(thread, base, offset, access);
  const Field* field = FieldAt(thread, base, offset);
  return field != nullptr && field->type == access.type && IsOpenToGuest(thread, *field) &&
         !(access.writes && IsConstant(*field)) &&
         (access.stored == nullptr || IsKnownToFit(thread, access.stored, *field));
}

// `kLetter` is the descriptor of T. An accessor takes `kValues` values, and stores the last.
template <auto kAccessor, typename T, char kLetter, int kValues, bool kIsAtomic>
LeafResult AccessIfAllowed(JavaThread& thread, Slot* arguments) {
  const NoSafepointScope no_safepoint(thread);
  Access access = {classfile::TypeOf(kLetter), 0, kIsAtomic, kValues > 0, nullptr};
  if constexpr (kIsReference<T>) {
    access.bytes = ReferenceSize(thread);
    if constexpr (kValues > 0) access.stored = arguments[kValueSlot + kValues - 1].reference;
  } else {
    access.bytes = sizeof(T);
  }
  if (!MayAccess(thread, arguments[kBaseSlot].reference, arguments[kOffsetSlot].As<int64_t>(),
                 access)) {
    return {{}, false};
  }
  return glue::RunLeaf<kAccessor>(thread, arguments);
}

// A leaf cannot load the type of a field, so this does that and lets the leaf try again.
Slot RetryOrRefuse(JavaThread& thread, Slot* arguments, const void* data) {
  const auto& method = *static_cast<const Method*>(data);
  const Handle base(&arguments[kBaseSlot].reference);
  const auto offset = arguments[kOffsetSlot].As<int64_t>();
  if (base && !thread.ClassOf(*base).is_array()) {
    const Field* field = FieldAt(thread, *base, offset);
    if (field != nullptr && IsOpenToGuest(thread, *field) &&
        RequireType(thread, *field->holder->loader, field->descriptor()) == nullptr) {
      return {};
    }
  }
  if (const LeafResult result = LeafOf(method)(thread, arguments); result.done) return result.value;
  RefuseUntrusted(thread,
                  Cat("sun.misc.Unsafe::", method.name(),
                      base ? Cat(" at offset ", offset, " of a ", thread.ClassOf(*base).TypeName())
                           : " at an address"));
  return {};
}

template <auto kAccessor, typename T, char kLetter, int kValues, bool kIsAtomic>
constexpr NativeEntry CheckedLeaf(std::string_view name, std::string_view descriptor) {
  NativeEntry entry = Leaf<kAccessor>(jdk::kSunUnsafe, name, descriptor);
  entry.leaf = AccessIfAllowed<kAccessor, T, kLetter, kValues, kIsAtomic>;
  return entry;
}

}  // namespace

bool IsOpenToGuest(JavaThread& thread, const Field& field) {
  const Class& holder = *field.holder;
  if (!holder.loader->is_library())
    return !holder.Has(Class::kHidden) && !holder.Has(Class::kPrivileged);
  // Libraries with striped counters share ThreadLocalRandom's state, and any value there is valid.
  return &holder == thread.universe().thread_class && !field.is_static() &&
         (field.offset == OffsetOf(thread, jdk::kThreadRandomProbe) ||
          field.offset == OffsetOf(thread, jdk::kThreadRandomSeed) ||
          field.offset == OffsetOf(thread, jdk::kThreadRandomSecondarySeed));
}

bool AreBytesOfArray(JavaThread& thread, Object* base, int64_t offset, int64_t bytes) {
  if (base == nullptr) return false;
  const Class& type = thread.ClassOf(base);
  return type.is_array() && type.component->is_primitive() &&
         type.component->type != BasicType::kBoolean && LiesInElements(type, base, offset, bytes);
}

#define GW_AT "(Ljava/lang/Object;J"
#define GW_CHECKED_ACCESS(Name, T, D)                                                         \
  CheckedLeaf<Get<T, kPlain>, T, (D)[0], 0, false>("get" Name, GW_AT ")" D),                  \
      CheckedLeaf<Put<T, kPlain>, T, (D)[0], 1, false>("put" Name, GW_AT D ")V"),             \
      CheckedLeaf<Get<T, kVolatile>, T, (D)[0], 0, true>("get" Name "Volatile", GW_AT ")" D), \
      CheckedLeaf<Put<T, kVolatile>, T, (D)[0], 1, true>("put" Name "Volatile", GW_AT D ")V")
#define GW_CHECKED_ATOMIC(Name, T, D)                                                           \
  CheckedLeaf<Put<T, kRelease>, T, (D)[0], 1, true>("putOrdered" Name, GW_AT D ")V"),           \
      CheckedLeaf<CompareAndSet<T>, T, (D)[0], 2, true>("compareAndSwap" Name, GW_AT D D ")Z"), \
      CheckedLeaf<GetAndSet<T>, T, (D)[0], 1, true>("getAndSet" Name, GW_AT D ")" D)

NativeTable CheckedAccessNatives() {
  static constexpr NativeEntry kEntries[] = {
      {kRefusals, "access", "", RetryOrRefuse, nullptr},
      GW_CHECKED_ACCESS("Boolean", bool, "Z"),
      GW_CHECKED_ACCESS("Byte", int8_t, "B"),
      GW_CHECKED_ACCESS("Char", char16_t, "C"),
      GW_CHECKED_ACCESS("Short", int16_t, "S"),
      GW_CHECKED_ACCESS("Int", int32_t, "I"),
      GW_CHECKED_ACCESS("Long", int64_t, "J"),
      GW_CHECKED_ACCESS("Float", float, "F"),
      GW_CHECKED_ACCESS("Double", double, "D"),
      GW_CHECKED_ACCESS("Object", Object*, "Ljava/lang/Object;"),
      GW_CHECKED_ATOMIC("Int", int32_t, "I"),
      GW_CHECKED_ATOMIC("Long", int64_t, "J"),
      GW_CHECKED_ATOMIC("Object", Object*, "Ljava/lang/Object;"),
      CheckedLeaf<GetAndAdd<int32_t>, int32_t, 'I', 1, true>("getAndAddInt", GW_AT "I)I"),
      CheckedLeaf<GetAndAdd<int64_t>, int64_t, 'J', 1, true>("getAndAddLong", GW_AT "J)J"),
  };
  return kEntries;
}

}  // namespace gangway
