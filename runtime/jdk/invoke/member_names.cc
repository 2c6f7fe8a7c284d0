// The natives of MethodHandleNatives, which mostly resolve a java.lang.invoke.MemberName: the
// library's description of a field, a method or a constructor.
//
// A resolved MemberName holds the MetaOffset of its Method or Field, in a field that the VM
// injects. Its `clazz` field keeps the class that has that member loaded.
#include <array>
#include <atomic>
#include <string>

#include "base/text.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boxing.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/member_flags.h"
#include "runtime/jdk/invoke/polymorphic_wrappers.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/access_checks.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

using classfile::HandleKind;

int32_t FlagsOf(JavaThread& thread, Object* member) {
  return GetField(thread, member, jdk::kMemberNameFlags);
}

HandleKind KindOf(int32_t flags) { return static_cast<HandleKind>(flags >> kKindShift & 15); }

// Null if it is not resolved.
const Member* TargetOf(JavaThread& thread, Object* member) {
  const auto target =
      GetField<MetaOffset>(thread, member, OffsetOf(thread, jdk::kMemberNameTarget));
  return target == 0 ? nullptr : &thread.Metadata<Member>(target);
}

void SetResolved(JavaThread& thread, Object* member, const Member& target, const Class& holder,
                 int32_t flags, HandleKind kind) {
  const NoSafepointScope no_safepoint(thread);
  SetField(thread, member, jdk::kMemberNameClass, MirrorOf(thread, holder));
  SetField(thread, member, jdk::kMemberNameFlags, flags | static_cast<int32_t>(kind) << kKindShift);
  SetField<MetaOffset>(thread, member, OffsetOf(thread, jdk::kMemberNameTarget),
                       thread.OffsetOf(&target));
}

// A method that needs no selection is reported as special, so that its handle calls it directly.
void SetResolvedMethod(JavaThread& thread, Object* member, const Method& method, const Class& named,
                       bool special) {
  const Class* holder = method.holder;
  HandleKind kind = HandleKind::kInvokeVirtual;
  if (method.is_static()) {
    kind = HandleKind::kInvokeStatic;
  } else if (special || IsStaticallyBound(method)) {
    kind = HandleKind::kInvokeSpecial;
  } else if (holder->is_interface() && named.is_interface()) {
    kind = HandleKind::kInvokeInterface;
  } else if (holder->is_interface()) {
    holder = &named;
  }
  SetResolved(thread, member, method, *holder, MemberFlagsOf(method), kind);
}

void SetResolvedField(JavaThread& thread, Object* member, const Field& field, bool setter) {
  const HandleKind get = field.is_static() ? HandleKind::kGetStatic : HandleKind::kGetField;
  const HandleKind put = field.is_static() ? HandleKind::kPutStatic : HandleKind::kPutField;
  SetResolved(thread, member, field, *field.holder,
              field.access | kIsField | (IsTrustedFinal(field) ? kIsTrustedFinal : 0),
              setter ? put : get);
}

// Whether it is signature-polymorphic, by the rule of JVMS 2.9.3.
bool IsPolymorphic(const Method& method) {
  return (Is(*method.holder, jdk::kMethodHandle) || Is(*method.holder, jdk::kVarHandle)) &&
         method.Is(classfile::kAccNative) && method.Is(classfile::kAccVarargs);
}

// `type` is that of a MemberName: a Class, a MethodType, or a String that holds a descriptor.
std::string DescriptorOfType(JavaThread& thread, Object* type) {
  const NoSafepointScope no_safepoint(thread);
  const Class* kind = &thread.ClassOf(type);
  if (kind == thread.universe().string_class) return ToModifiedUtf8(thread, type);
  if (kind == thread.universe().class_class) return DescriptorOfClass(ClassOfMirror(thread, type));
  std::string descriptor = "(";
  Object* parameters = GetField(thread, type, jdk::kMethodTypeParameters);
  for (int32_t i = 0; i < parameters->length(); ++i) {
    descriptor += DescriptorOfClass(ClassOfMirror(thread, GetElement(thread, parameters, i)));
  }
  return Cat(
      descriptor, ')',
      DescriptorOfClass(ClassOfMirror(thread, GetField(thread, type, jdk::kMethodTypeResult))));
}

bool ResolveToWrapper(JavaThread& thread, Handle member, const Method& polymorphic,
                      std::string_view descriptor) {
  const Method* wrapper = WrapPolymorphicMethod(thread, polymorphic, descriptor);
  if (wrapper == nullptr) return false;
  SetResolved(thread, *member, *wrapper, *polymorphic.holder,
              (polymorphic.access & ~classfile::kAccVarargs) | classfile::kAccSynthetic | kIsMethod,
              polymorphic.is_static() ? HandleKind::kInvokeStatic : HandleKind::kInvokeSpecial);
  return true;
}

std::string Describe(const Class& named, std::string_view name, std::string_view descriptor) {
  std::string parameters;
  for (std::string_view parameter : classfile::Parameters(descriptor)) {
    parameters += Cat(parameters.empty() ? "" : ", ", classfile::JavaTypeName(parameter));
  }
  return Cat('\'', classfile::JavaTypeName(classfile::ReturnDescriptor(descriptor)), ' ',
             named.JavaName(), '.', name, '(', parameters, ")'");
}

bool ResolveMethodMember(JavaThread& thread, Handle member, Class& named, Class* caller,
                         std::string_view name, std::string_view descriptor) {
  const int32_t flags = FlagsOf(thread, *member);
  const HandleKind kind = KindOf(flags);
  const bool wants_constructor = (flags & kIsConstructor) != 0;
  if (!wants_constructor &&
      (kind == HandleKind::kInvokeVirtual || kind == HandleKind::kInvokeInterface) &&
      named.is_interface() != (kind == HandleKind::kInvokeInterface)) {
    return Throw(thread, kIncompatibleClassChangeError,
                 named.is_interface()
                     ? Cat("Found interface ", named.JavaName(), ", but class was expected")
                     : Cat("Found class ", named.JavaName(), ", but interface was expected"));
  }
  // The signature-polymorphic methods that are not public are invokeBasic and the linkTo methods.
  const Method* polymorphic =
      !Is(named, jdk::kMethodHandle)
          ? nullptr
          : named.FindMethod(name, jdk::RowOf(jdk::kMethodHandleInvokeBasic.id).descriptor);
  if (polymorphic != nullptr && IsPolymorphic(*polymorphic) &&
      !polymorphic->Is(classfile::kAccPublic)) {
    return ResolveToWrapper(thread, member, *polymorphic, descriptor);
  }
  Method* method = wants_constructor ? named.FindMethod(name, descriptor)
                                     : LookUpMethod(named, name, descriptor);
  if (method == nullptr || name.starts_with('<') != wants_constructor || IsPolymorphic(*method)) {
    return Throw(thread, kNoSuchMethodError, Describe(named, name, descriptor));
  }
  if (caller != nullptr && !CheckMethodAccess(thread, *caller, named, *method, Effort::kFull)) {
    return false;
  }
  if (!CheckHandleKind(thread, *method, kind)) return false;
  const bool special = kind == HandleKind::kInvokeSpecial;
  if (special && method->is_abstract()) {
    return Throw(thread, kAbstractMethodError, Cat('\'', method->Describe(), '\''));
  }
  SetResolvedMethod(thread, *member, *method, named, special);
  return true;
}

bool ResolveMember(JavaThread& thread, Handle member, Handle caller) {
  auto get = [&](jdk::FieldBinding<Object*> field) { return GetField(thread, *member, field); };
  if (get(jdk::kMemberNameClass) == nullptr || get(jdk::kMemberNameName) == nullptr ||
      get(jdk::kMemberNameType) == nullptr) {
    return Throw(thread, kIllegalArgumentException, "nothing to resolve");
  }
  const std::string name = ToModifiedUtf8(thread, get(jdk::kMemberNameName));
  const std::string descriptor = DescriptorOfType(thread, get(jdk::kMemberNameType));
  const int32_t flags = FlagsOf(thread, *member);
  const bool is_field = (flags & kIsField) != 0;
  Class* named = &ClassOfMirror(thread, get(jdk::kMemberNameClass));
  if (named->is_primitive()) {
    return Throw(thread, is_field ? kNoSuchFieldError : kNoSuchMethodError, name);
  }
  if (named->is_array()) named = thread.universe().object_class;
  if (!LinkClass(thread, *named)) return false;
  if (!is_field) {
    return ResolveMethodMember(thread, member, *named,
                               caller ? &ClassOfMirror(thread, *caller) : nullptr, name,
                               descriptor);
  }
  const Field* field = LookUpField(*named, name, descriptor);
  if (field == nullptr || field->injected) return Throw(thread, kNoSuchFieldError, name);
  SetResolvedField(thread, *member, *field, KindOf(flags) >= HandleKind::kPutField);
  return true;
}

// A `speculative` call asks whether the member exists, and gets null in place of a LinkageError.
Object* Resolve(JavaThread& thread, Handle member, Handle caller, int32_t /*lookup_mode*/,
                bool speculative) {
  if (TargetOf(thread, *member) != nullptr || ResolveMember(thread, member, caller)) return *member;
  if (speculative && IsPending(thread, kLinkageError)) thread.TakeException();
  return nullptr;
}

// Resolves a MemberName to a java.lang.reflect.Field, Method or Constructor. The library deals with
// a signature-polymorphic method itself.
void Init(JavaThread& thread, Handle member, Handle reflected) {
  if (Is(thread.ClassOf(*reflected), jdk::kField)) {
    SetResolvedField(thread, *member, FieldOfReflected(thread, *reflected), false);
    SetField(thread, *member, jdk::kMemberNameName, GetField(thread, *reflected, jdk::kFieldName));
    SetField(thread, *member, jdk::kMemberNameType, GetField(thread, *reflected, jdk::kFieldType));
  } else if (const Method& method = MethodOfExecutable(thread, *reflected);
             !IsPolymorphic(method)) {
    SetResolvedMethod(thread, *member, method, *method.holder, false);
  }
}

// Fills in the name and the type of a resolved MemberName, where they are missing.
void Expand(JavaThread& thread, Handle member) {
  const Member* target = TargetOf(thread, *member);
  if (target == nullptr) return;
  for (const auto& [part, text] : {std::pair(jdk::kMemberNameName, target->name()),
                                   {jdk::kMemberNameType, target->descriptor()}}) {
    if (GetField(thread, *member, part) != nullptr) continue;
    Object* string = NewInternedString(thread, text);
    if (string == nullptr) return;
    SetField(thread, *member, part, string);
  }
}

int64_t FieldOffset(JavaThread& thread, Handle member) {
  return static_cast<const Field*>(TargetOf(thread, *member))->offset;
}

Object* StaticFieldBase(JavaThread& thread, Handle member) {
  return MirrorOf(thread, *TargetOf(thread, *member)->holder);
}

// Only the library's assertions call this. It gives a pair: a field's offset and its class, or a
// method's dispatch index and the MemberName. The index is negative if a call selects nothing.
Object* MemberVmInfo(JavaThread& thread, Handle member) {
  const int32_t flags = FlagsOf(thread, *member);
  const bool is_field = (flags & kIsField) != 0;
  int64_t index = -1;
  if (is_field) {
    index = FieldOffset(thread, member);
  } else if (KindOf(flags) == HandleKind::kInvokeVirtual ||
             KindOf(flags) == HandleKind::kInvokeInterface) {
    index = TargetOfMember(thread, *member).dispatch_index;
  }
  const Local boxed(thread, Box(thread, BasicType::kLong, Slot::Of(index)));
  Object* info = boxed ? NewArray(thread, BasicType::kReference, 2) : nullptr;
  if (info == nullptr) return nullptr;
  SetElement(thread, info, 0, *boxed);
  SetElement(thread, info, 1, is_field ? StaticFieldBase(thread, member) : *member);
  return info;
}

// Nothing is compiled against a site's target, so there is nothing to invalidate.
void SetCallSiteTarget(JavaThread& thread, Handle site, Handle target) {
  SetField(thread, *site, jdk::kCallSiteTarget, *target);
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

// The library never lists members through the VM, and has no need to fetch bootstrap arguments,
// since upcalls.cc hands them all over.
void NeverCalled(JavaThread& thread) {
  Throw(thread, kInternalError, "this part of MethodHandleNatives is not used by this VM");
}

}  // namespace

#define GW_MEMBER "Ljava/lang/invoke/MemberName;"
#define GW_TYPE "Ljava/lang/invoke/MethodType;"
#define GW_SITE_AND_TARGET "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V"
#define GW_LAMBDA "(Ljava/lang/Class;Ljava/lang/String;" GW_TYPE GW_TYPE GW_MEMBER GW_TYPE

NativeTable MemberNameNatives() {
  constexpr std::string_view kType = jdk::kMethodHandleNatives;
  constexpr std::string_view kArchive = "java/lang/invoke/LambdaProxyClassArchive";
  static constexpr std::array kTable = {
      Native<Init>(kType, "init", "(" GW_MEMBER "Ljava/lang/Object;)V"),
      Native<Expand>(kType, "expand", "(" GW_MEMBER ")V"),
      Native<Resolve>(kType, "resolve", "(" GW_MEMBER "Ljava/lang/Class;IZ)" GW_MEMBER),
      Native<FieldOffset>(kType, "objectFieldOffset", "(" GW_MEMBER ")J"),
      Native<FieldOffset>(kType, "staticFieldOffset", "(" GW_MEMBER ")J"),
      Native<StaticFieldBase>(kType, "staticFieldBase", "(" GW_MEMBER ")Ljava/lang/Object;"),
      Native<MemberVmInfo>(kType, "getMemberVMInfo", "(" GW_MEMBER ")Ljava/lang/Object;"),
      Native<SetCallSiteTarget>(kType, "setCallSiteTargetNormal", GW_SITE_AND_TARGET),
      Native<SetCallSiteTarget>(kType, "setCallSiteTargetVolatile", GW_SITE_AND_TARGET),
      Native<NeverCalled>(kType, "getMembers",
                          "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;I"
                          "Ljava/lang/Class;I[" GW_MEMBER ")I",
                          jdk::kOnlyIn17),
      Native<NeverCalled>(kType, "copyOutBootstrapArguments",
                          "(Ljava/lang/Class;[III[Ljava/lang/Object;IZLjava/lang/Object;)V"),
      NoOp(kType, "getNamedCon", "(I[Ljava/lang/Object;)I"),
      NoOp(kType, "clearCallSiteContext",
           "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", jdk::kOnlyIn17),
      // A context only tracks compiled code, and making one would start the cleaner's thread.
      NoOp("java/lang/invoke/MethodHandleNatives$CallSiteContext", "make",
           "(Ljava/lang/invoke/CallSite;)Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;",
           jdk::kOnlyIn17),
      NoOp(kArchive, "addToArchive", GW_LAMBDA "Ljava/lang/Class;)V"),
      NoOp(kArchive, "findFromArchive", GW_LAMBDA ")Ljava/lang/Class;"),
  };
  return kTable;
}

}  // namespace gangway
