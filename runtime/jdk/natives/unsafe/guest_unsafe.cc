#include "runtime/jdk/natives/unsafe/guest_unsafe.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/class_writer.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

using classfile::Bytecode;

constexpr std::string_view kAllocate = "allocateInstance";
constexpr std::string_view kAllocateDescriptor = "(Ljava/lang/Class;)Ljava/lang/Object;";

std::vector<uint8_t> WriteClass() {
  constexpr std::string_view kType = "Lsun/misc/Unsafe;";
  classfile::ClassWriter writer(
      kGuestUnsafe, jdk::kObject,
      classfile::kAccPublic | classfile::kAccFinal | classfile::kAccSuper);
  writer.AddField(classfile::kAccPrivate | classfile::kAccStatic | classfile::kAccFinal,
                  "theUnsafe", kType);
  writer.DeclareMethod(classfile::kAccPublic | classfile::kAccNative, kAllocate,
                       kAllocateDescriptor);
  writer.AddMethod(
      classfile::kAccPrivate, "<init>", "()V",
      classfile::CodeBuilder(1, 1)
          .Load(BasicType::kReference, 0)
          .Op(Bytecode::kInvokespecial, writer.MethodRef(jdk::kObject, "<init>", "()V"))
          .Return(BasicType::kVoid));
  writer.AddMethod(
      classfile::kAccStatic, "<clinit>", "()V",
      classfile::CodeBuilder(2, 0)
          .Op(Bytecode::kNew, writer.Class(kGuestUnsafe))
          .Op(Bytecode::kDup)
          .Op(Bytecode::kInvokespecial, writer.MethodRef(kGuestUnsafe, "<init>", "()V"))
          .Op(Bytecode::kPutstatic, writer.FieldRef(kGuestUnsafe, "theUnsafe", kType))
          .Return(BasicType::kVoid));
  return writer.Finish();
}

// Whether an instance of `type` may exist without any constructor having run. The class must be the
// guest's own, and what it inherits from the library must be harmless with all its fields zero.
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

Object* AllocateGuestInstance(JavaThread& thread, Handle self, Handle mirror) {
  if (mirror && !MayStayUnconstructed(thread.universe(), ClassOfMirror(thread, *mirror))) {
    return Throw(thread, kInstantiationException,
                 Cat(ClassOfMirror(thread, *mirror).JavaName(),
                     ": only an application's own classes may skip their constructors"));
  }
  return AllocateInstance(thread, self, mirror);
}

}  // namespace

Class* LoadGuestUnsafe(JavaThread& thread) {
  thread.MaybeSafepoint();
  LoaderData& boot = *thread.universe().boot_loader;
  if (Class* loaded = FindLoadedClass(thread, boot, kGuestUnsafe)) return loaded;
  std::vector<uint8_t> bytes = WriteClass();
  Local mirror(thread);
  if (Class* defined =
          DefineClass(thread, boot, {.bytes = bytes, .flags = Class::kTrusted}, mirror))
    return defined;
  // Another thread may have been first.
  if (IsPending(thread, kLinkageError)) thread.TakeException();
  return thread.has_exception() ? nullptr : FindLoadedClass(thread, boot, kGuestUnsafe);
}

NativeTable GuestUnsafeNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<AllocateGuestInstance>(kGuestUnsafe, kAllocate, kAllocateDescriptor),
  };
  return kEntries;
}

}  // namespace gangway
