// The light handles (light_handles.h) behind Field.get and Field.set. These have no code of their
// own: each of the accessors' calls is linked to a leaf, which finds the field in the handle.
#include <atomic>

#include "base/text.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/light_handles.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/resolve/initialization.h"

namespace gangway {
namespace {

// The arguments of an accessor's call are the handle, the object unless the field is static, and
// the value if it is to be set.
class FieldAccess {
 public:
  FieldAccess(JavaThread& thread, const Slot* arguments)
      : thread_(thread),
        arguments_(arguments),
        field_(thread.Metadata<Field>(GetField(thread, member_name(), jdk::kMemberNameTarget))) {}

  const Field& field() const { return field_; }
  Object* holder() const {
    return field_.is_static() ? MirrorOf(thread_, *field_.holder) : arguments_[1].reference;
  }

  bool HolderFits() const {
    return field_.is_static() ||
           (holder() != nullptr && thread_.ClassOf(holder()).IsSubtypeOf(*field_.holder));
  }

  bool ValueFits() const {
    return field_.type != BasicType::kReference || value().reference == nullptr ||
           thread_.ClassOf(value().reference)
               .IsSubtypeOf(
                   ClassOfMirror(thread_, GetField(thread_, member_name(), jdk::kMemberNameType)));
  }

  Slot Get() const { return GetValue(thread_, holder(), field_.offset, field_.type); }

  Slot Set() const {
    SetValue(thread_, holder(), field_.offset, field_.type, value());
    if (field_.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
    return {};
  }

 private:
  Object* member_name() const {
    return GetField(thread_, arguments_[0].reference, jdk::kDirectMethodHandleMember);
  }
  Slot value() const { return arguments_[field_.is_static() ? 1 : 2]; }

  JavaThread& thread_;
  const Slot* arguments_;
  const Field& field_;
};

template <bool kSets>
LeafResult Access(JavaThread& thread, Slot* arguments) {
  const NoSafepointScope no_safepoint(thread);
  const FieldAccess access(thread, arguments);
  if ((access.field().is_static() && !access.field().holder->is_initialized()) ||
      !access.HolderFits() || (kSets && !access.ValueFits())) {
    return {};
  }
  return {kSets ? access.Set() : access.Get(), true};
}

// Runs when the leaf declines. It throws what a real handle would, and the accessor puts that into
// its own words.
template <bool kSets>
Slot AwaitClassOrThrow(JavaThread& thread, Slot* arguments, const void* /*method*/) {
  const FieldAccess access(thread, arguments);
  if (access.field().is_static() && !InitializeClass(thread, *access.field().holder)) return {};
  if (access.HolderFits() && (!kSets || access.ValueFits()))
    return kSets ? access.Set() : access.Get();
  Throw(thread, access.holder() == nullptr ? kNullPointerException : kClassCastException);
  return {};
}

jdk::ClassBinding AccessorClassFor(BasicType type) {
  static constexpr jdk::ClassBinding kFromBoolean[] = {
      jdk::kBooleanFieldAccessor, jdk::kByteFieldAccessor,    jdk::kCharacterFieldAccessor,
      jdk::kShortFieldAccessor,   jdk::kIntegerFieldAccessor, jdk::kLongFieldAccessor,
      jdk::kFloatFieldAccessor,   jdk::kDoubleFieldAccessor};
  if (type == BasicType::kReference) return jdk::kObjectFieldAccessor;
  return kFromBoolean[static_cast<size_t>(type) - static_cast<size_t>(BasicType::kBoolean)];
}

// One handle serves as both getter and setter. The classes for each type add no field of their own.
Object* NewAccessor(JavaThread& thread, Handle reflected, bool read_only) {
  const Field& field = FieldOfReflected(thread, *reflected);
  if (!InitializeClass(thread, *field.holder)) return nullptr;
  const Local type(thread, GetField(thread, *reflected, jdk::kFieldType));
  const Local handle(thread, NewLightHandle(thread, field, type));
  const Local accessor(thread,
                       handle ? NewLibraryObject(thread, AccessorClassFor(field.type)) : nullptr);
  if (!accessor) return nullptr;
  Call(thread, jdk::kNewHandleFieldAccessorOf, accessor, reflected, handle, handle, read_only,
       field.is_static());
  return thread.has_exception() ? nullptr : *accessor;
}

}  // namespace

Method* LinkReflectiveFieldAccess(JavaThread& thread, const SitePlace& place) {
  Class& from = *place.caller.holder;
  const auto [name, descriptor] = from.pool().Member(place.index);
  return NewSyntheticMethod(thread, from, name,
                            Cat("(L", jdk::kMethodHandle.name, ';', descriptor.substr(1)),
                            descriptor.ends_with(")V") ? "setField" : "getField");
}

NativeTable ReflectiveFieldNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<NewAccessor>("jdk/internal/reflect/MethodHandleAccessorFactory", "newFieldAccessor",
                          "(Ljava/lang/reflect/Field;Z)Ljdk/internal/reflect/FieldAccessorImpl;",
                          jdk::kOnlyIn25),
      {kSyntheticNatives, "getField", "", AwaitClassOrThrow<false>, Access<false>},
      {kSyntheticNatives, "setField", "", AwaitClassOrThrow<true>, Access<true>},
  };
  return kEntries;
}

}  // namespace gangway
