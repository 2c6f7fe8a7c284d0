#include "runtime/jdk/invoke/upcalls.h"

#include "absl/functional/function_ref.h"
#include "base/text.h"
#include "runtime/classfile/attributes.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/releases/bootstrap_upcalls.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/access_checks.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

using classfile::HandleKind;
using classfile::Tag;

Object* MakeMethodType(JavaThread& thread, Class& from, std::string_view descriptor) {
  Signature signature;
  if (!ResolveSignature(thread, from, descriptor, signature)) return nullptr;
  const Local parameters(thread, NewClassArray(thread, signature.parameters));
  if (!parameters) return nullptr;
  Local result(thread, MirrorOf(thread, *signature.result));
  return Call(thread, jdk::kMethodHandleNativesFindMethodType, result, parameters).reference;
}

// The objects that describe a member, a dynamic constant or a call site to the library.
struct UpcallArguments {
  explicit UpcallArguments(JavaThread& thread) : caller(thread), name(thread), type(thread) {}

  [[nodiscard]] bool Fill(JavaThread& thread, Class& from, uint16_t index) {
    const classfile::NameAndType member = from.pool().Member(index);
    if (member.descriptor.front() == '(') {
      type.set(MakeMethodType(thread, from, member.descriptor));
    } else if (Class* field_type = ResolveType(thread, from, member.descriptor)) {
      type.set(MirrorOf(thread, *field_type));
    }
    if (!type) return false;
    name.set(NewInternedString(thread, member.name));
    caller.set(MirrorOf(thread, from));
    return static_cast<bool>(name);
  }

  Local caller;
  Local name;
  Local type;  // A MethodType or a Class.
};

// Adds the bootstrap method and its arguments, and resolves all in the order of JVMS 5.4.3.6.
struct BootstrapUpcallArguments : UpcallArguments {
  explicit BootstrapUpcallArguments(JavaThread& thread)
      : UpcallArguments(thread), method(thread), arguments(thread) {}

  [[nodiscard]] bool Prepare(JavaThread& thread, Class& from, uint16_t index) {
    // A dynamic constant may be its own argument.
    if (!thread.stack().HasRoomToRecurse()) return ThrowStackOverflow(thread);
    const classfile::BootstrapMethod bootstrap = from.BootstrapMethodOf(index);
    method.set(ResolveConstant(thread, from, bootstrap.handle));
    if (!method || !Fill(thread, from, index)) return false;
    if (bootstrap.arguments.empty()) return true;
    arguments.set(
        NewArray(thread, BasicType::kReference, static_cast<int32_t>(bootstrap.arguments.size())));
    for (size_t i = 0; i < bootstrap.arguments.size() && !thread.has_exception(); ++i) {
      Object* argument = ResolveConstant(thread, from, bootstrap.arguments[i]);
      SetElement(thread, *arguments, i, argument);
    }
    return !thread.has_exception();
  }

  BootstrapRequest Request(uint16_t index) const {
    return {caller, index, method, name, type, arguments};
  }

  Local method;
  Local arguments;
};

Object* MakeMethodHandle(JavaThread& thread, Class& from, uint16_t index) {
  const classfile::ConstantPool pool = from.pool();
  const uint16_t member = pool.MemberOfHandle(index);
  Class* named = ResolveClass(thread, from, pool.Owner(member));
  if (named == nullptr) return nullptr;
  // The library resolves the member too, but resolving it here first gives the same errors as an
  // instruction that names it would get.
  if (pool.tag(member) == Tag::kFieldRef) {
    if (ResolveField(thread, from, member) == nullptr) return nullptr;
  } else if (ClassifyCall(from, member) == Polymorphic::kNo) {
    const Method* method = ResolveMethod(thread, from, member);
    if (method == nullptr || !CheckHandleKind(thread, *method, pool.KindOfHandle(index)))
      return nullptr;
  }
  UpcallArguments upcall(thread);
  if (!upcall.Fill(thread, from, member)) return nullptr;
  Local owner(thread, MirrorOf(thread, *named));
  return Call(thread, jdk::kMethodHandleNativesLinkHandleConstant, upcall.caller,
              static_cast<int32_t>(pool.KindOfHandle(index)), owner, upcall.name, upcall.type)
      .reference;
}

Object* MakeDynamicConstant(JavaThread& thread, Class& from, uint16_t index) {
  BootstrapUpcallArguments upcall(thread);
  if (!upcall.Prepare(thread, from, index)) return nullptr;
  return BootstrapConstant(thread, upcall.Request(index));
}

// `link` calls a method of the library that returns the target as a MemberName, and leaves the
// appendix in the array that it is given.
Method* CallLinker(JavaThread& thread, Class& from, Local& appendix,
                   absl::FunctionRef<Object*(Handle)> link) {
  Local appendix_out(thread, NewArray(thread, BasicType::kReference, 1));
  if (!appendix_out) return nullptr;
  Local member(thread, link(appendix_out));
  // The target may be in a hidden class that only the member keeps loaded.
  if (!member || !KeepAlive(thread, from, member)) return nullptr;
  appendix.set(GetElement(thread, *appendix_out, 0));
  return &TargetOfMember(thread, *member);
}

}  // namespace

bool CheckHandleKind(JavaThread& thread, const Method& method, HandleKind kind) {
  return method.is_static() == (kind == HandleKind::kInvokeStatic) ||
         Throw(
             thread, kIncompatibleClassChangeError,
             Cat(method.is_static() ? "Expecting non-static method '" : "Expected static method '",
                 method.Describe(), '\''));
}

Class* ResolveType(JavaThread& thread, Class& from, std::string_view descriptor) {
  Class* type = RequireType(thread, *from.loader, descriptor);
  if (type == nullptr || type->is_primitive()) return type;
  return CheckClassAccess(thread, from, *type, Effort::kFull) ? type : nullptr;
}

bool ResolveSignature(JavaThread& thread, Class& from, std::string_view descriptor,
                      Signature& signature) {
  for (std::string_view parameter : classfile::Parameters(descriptor)) {
    signature.parameters.push_back(ResolveType(thread, from, parameter));
    if (signature.parameters.back() == nullptr) return false;
  }
  signature.result = ResolveType(thread, from, classfile::ReturnDescriptor(descriptor));
  return signature.result != nullptr;
}

Method* LinkDynamicInLibrary(JavaThread& thread, Class& from, uint16_t index, Local& appendix) {
  BootstrapUpcallArguments upcall(thread);
  if (!upcall.Prepare(thread, from, index)) return nullptr;
  return CallLinker(thread, from, appendix, [&](Handle appendix_out) {
    return BootstrapCallSite(thread, upcall.Request(index), appendix_out);
  });
}

Method* LinkPolymorphicInLibrary(JavaThread& thread, Class& from, uint16_t index, Local& appendix) {
  Class* named = ResolveClass(thread, from, from.pool().Owner(index));
  UpcallArguments upcall(thread);
  if (named == nullptr || !upcall.Fill(thread, from, index)) return nullptr;
  Local owner(thread, MirrorOf(thread, *named));
  return CallLinker(thread, from, appendix, [&](Handle appendix_out) {
    return Call(thread, jdk::kMethodHandleNativesLinkMethod, upcall.caller,
                static_cast<int32_t>(HandleKind::kInvokeVirtual), owner, upcall.name, upcall.type,
                appendix_out)
        .reference;
  });
}

Object* MakeInvokeConstant(JavaThread& thread, Class& from, uint16_t index) {
  switch (from.pool().tag(index)) {
    case Tag::kMethodType:
      return MakeMethodType(thread, from, from.pool().Text(index));
    case Tag::kMethodHandle:
      return MakeMethodHandle(thread, from, index);
    default:
      return MakeDynamicConstant(thread, from, index);
  }
}

}  // namespace gangway
