#include "runtime/jdk/natives/unsafe/unsupported_module.h"

#include <algorithm>

#include "base/text.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/natives/replaced_body.h"
#include "runtime/link/load/modules.h"
#include "runtime/sandbox/permissions.h"

namespace gangway {
namespace {

bool IsTrusted(JavaThread& thread) {
  return thread.vm().Part<Permissions>().Has(Permission::kTrusted);
}

Slot RefuseMethod(JavaThread& thread, Slot* /*arguments*/, const void* data) {
  const auto& method = *static_cast<const Method*>(data);
  RefuseUntrusted(thread, Cat(method.holder->JavaName(), "::", method.name()));
  return {};
}

// The library's initialiser still computes the constants. No other thread can read the field before
// this returns, and none ever can if the initialiser throws.
template <const jdk::StaticFieldBinding<Object*>& kInternal>
Slot InitializeWithout(JavaThread& thread, Slot* arguments, const void* initializer) {
  RunReplacedBody(thread, arguments, initializer);
  SetStatic(thread, kInternal, nullptr);
  return {};
}

// ReflectionFactory makes constructors that allocate one class and run a constructor of another.
// That is allowed wherever Unsafe.allocateInstance is. Null after an exception.
Object* FactoryFor(JavaThread& thread, Handle mirror) {
  if (!mirror) return Throw(thread, kNullPointerException);
  const Class& type = ClassOfMirror(thread, *mirror);
  if (type.is_array() || type.Is(classfile::kAccAbstract | classfile::kAccInterface) ||
      !MayStayUnconstructed(thread.universe(), type)) {
    return RefuseUntrusted(thread, Cat("Skipping the constructors of ", type.JavaName()));
  }
  return RequireInitialized(thread, jdk::kReflectionFactory) != nullptr
             ? GetStatic(thread, jdk::kReflectionFactoryInstance)
             : nullptr;
}

Object* SerialConstructor(JavaThread& thread, Handle /*self*/, Handle mirror) {
  const Local factory(thread, FactoryFor(thread, mirror));
  if (!factory) return nullptr;
  return Call(thread, jdk::kReflectionFactorySerialConstructor, factory, mirror).reference;
}

// The library checks neither that the guest may call the constructor nor, in 17, that it is one of
// a superclass.
Object* BorrowConstructor(JavaThread& thread, Handle /*self*/, Handle mirror, Handle constructor) {
  if (!constructor) return Throw(thread, kNullPointerException);
  const Local factory(thread, FactoryFor(thread, mirror));
  if (!factory) return nullptr;
  const Class& type = ClassOfMirror(thread, *mirror);
  const Class& holder = *ConstructorOfReflected(thread, *constructor).holder;
  if (!type.IsSubtypeOf(holder) || (holder.loader->is_library() && holder.super != nullptr)) {
    return RefuseUntrusted(
        thread, Cat("Running a constructor of ", holder.JavaName(), " on a ", type.JavaName()));
  }
  return Call(thread, jdk::kReflectionFactoryBorrowConstructor, factory, mirror, constructor)
      .reference;
}

}  // namespace

void AdaptToTrust(JavaThread& thread, Class& type) {
  if (!Is(type, jdk::kSunUnsafe) && !Is(type, jdk::kSunReflectionFactory)) return;
  if (IsTrusted(thread)) {
    for (Method& method : type.methods) method.native = method.leaf = 0;
    return;
  }
  const uint16_t of_access = NativeNumber(kRefusals, "access");
  const uint16_t of_method = NativeNumber(kRefusals, "method");
  for (Method& method : type.methods) {
    // The static methods only hand out the class's one instance.
    if (method.native == 0 && method.Is(classfile::kAccPublic) && !method.is_static())
      method.native = method.leaf != 0 ? of_access : of_method;
  }
}

bool CheckDefiningBeside(JavaThread& thread, const Class& lookup) {
  const std::string_view package = PackageNameOf(lookup.name());
  const bool is_open = package == PackageNameOf(jdk::kSunUnsafe) ||
                       package == PackageNameOf(jdk::kSunReflectionFactory);
  if (!is_open || !lookup.loader->is_library() || IsTrusted(thread)) return true;
  return RefuseUntrusted(thread, Cat("Defining a class beside ", lookup.JavaName()));
}

bool IsHiddenFromGuest(JavaThread& thread, const Field& field) {
  return Is(*field.holder, jdk::kBuffer) && !field.is_static() &&
         field.offset == OffsetOf(thread, jdk::kBufferAddress) && !IsTrusted(thread);
}

Thrown RefuseUntrusted(JavaThread& thread, std::string_view what) {
  return Throw(thread, kSecurityException,
               Cat(what, " would give up isolation, so the guest must be trusted"));
}

// The class must be the guest's own, and what it inherits from the library must be harmless with
// all its fields zero.
bool MayStayUnconstructed(const Universe& universe, const Class& type) {
  const Class* base = &type;
  while (!base->loader->is_library()) base = base->super;
  if (base == universe.object_class) return true;
  // The VM itself reads the fields of loaders, threads and references. It also reads those of some
  // classes that no guest is meant to extend, which are told by having no accessible constructor.
  if (base == &type || base->IsSubtypeOf(*universe.class_loader_class) ||
      base->IsSubtypeOf(*universe.thread_class) || base->IsSubtypeOf(*universe.reference_class)) {
    return false;
  }
  return std::ranges::any_of(base->methods, [](const Method& method) {
    return method.is_constructor() && method.Is(classfile::kAccPublic | classfile::kAccProtected);
  });
}

NativeTable UnsupportedModuleNatives() {
  constexpr std::string_view kFactory = jdk::kSunReflectionFactory;
  static constexpr NativeEntry kEntries[] = {
      {kRefusals, "method", "", RefuseMethod, nullptr},
      {jdk::kSunUnsafe, "<clinit>", "()V", InitializeWithout<jdk::kSunUnsafeInternal>, nullptr},
      {kFactory, "<clinit>", "()V", InitializeWithout<jdk::kSunReflectionFactoryInternal>, nullptr},
      Native<SerialConstructor>(kFactory, "newConstructorForSerialization",
                                "(Ljava/lang/Class;)Ljava/lang/reflect/Constructor;"),
      Native<BorrowConstructor>(
          kFactory, "newConstructorForSerialization",
          "(Ljava/lang/Class;Ljava/lang/reflect/Constructor;)Ljava/lang/reflect/Constructor;"),
  };
  return kEntries;
}

}  // namespace gangway
