#include "runtime/jdk/invoke/upcalls.h"

#include "base/text.h"
#include "runtime/classfile/attributes.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/invoke/call_sites.h"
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

constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";

Object* MakeMethodType(JavaThread& thread, Class& from, std::string_view descriptor) {
  Signature signature;
  if (!ResolveSignature(thread, from, descriptor, signature)) return nullptr;
  Local parameters(thread, NewArrayOf(thread, *thread.universe().class_class,
                                      static_cast<int32_t>(signature.parameters.size())));
  if (!parameters) return nullptr;
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    SetElement(thread, *parameters, i, MirrorOf(thread, *signature.parameters[i]));
  }
  Local result(thread, MirrorOf(thread, *signature.result));
  return CallStatic(thread, kNatives, "findMethodHandleType",
                    "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;", result,
                    parameters)
      .reference;
}

// What every upcall is told about a member or a dynamic entry.
struct Request {
  explicit Request(JavaThread& thread) : caller(thread), name(thread), type(thread) {}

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

// The same with the bootstrap method and its arguments, in the order of JVMS 5.4.3.6.
struct BootstrapRequest : Request {
  explicit BootstrapRequest(JavaThread& thread)
      : Request(thread), method(thread), arguments(thread) {}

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

  Local method;
  Local arguments;
};

Object* MakeMethodHandle(JavaThread& thread, Class& from, uint16_t index) {
  const classfile::ConstantPool pool = from.pool();
  const uint16_t member = pool.MemberOfHandle(index);
  Class* named = ResolveClass(thread, from, pool.Owner(member));
  if (named == nullptr) return nullptr;
  // The VM's own resolution words its errors as the instructions do.
  if (pool.tag(member) == Tag::kFieldRef) {
    if (ResolveField(thread, from, member) == nullptr) return nullptr;
  } else if (ClassifyCall(from, member) == Polymorphic::kNo) {
    const Method* method = ResolveMethod(thread, from, member);
    if (method == nullptr || !CheckKind(thread, *method, pool.KindOfHandle(index))) return nullptr;
  }
  Request request(thread);
  if (!request.Fill(thread, from, member)) return nullptr;
  Local owner(thread, MirrorOf(thread, *named));
  return CallStatic(thread, kNatives, "linkMethodHandleConstant",
                    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
                    "Ljava/lang/invoke/MethodHandle;",
                    request.caller, static_cast<int32_t>(pool.KindOfHandle(index)), owner,
                    request.name, request.type)
      .reference;
}

Object* MakeDynamicConstant(JavaThread& thread, Class& from, uint16_t index) {
  BootstrapRequest request(thread);
  if (!request.Prepare(thread, from, index)) return nullptr;
  return CallStatic(thread, kNatives, "linkDynamicConstant",
                    "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                    "Ljava/lang/Object;)Ljava/lang/Object;",
                    request.caller, int32_t{index}, request.method, request.name, request.type,
                    request.arguments)
      .reference;
}

// Calls a linker, which returns a MemberName and leaves the appendix in an array.
template <typename... Args>
Method* CallLinker(JavaThread& thread, Class& from, Local& appendix, std::string_view name,
                   std::string_view descriptor, const Args&... args) {
  Local box(thread, NewArray(thread, BasicType::kReference, 1));
  if (!box) return nullptr;
  Local member(thread, CallStatic(thread, kNatives, name, descriptor, args..., box).reference);
  // The target may be in a hidden class that only the member keeps loaded.
  if (!member || !KeepAlive(thread, from, member)) return nullptr;
  appendix.set(GetElement(thread, *box, 0));
  return &TargetOfMember(thread, *member);
}

}  // namespace

bool CheckKind(JavaThread& thread, const Method& method, HandleKind kind) {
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
  BootstrapRequest request(thread);
  if (!request.Prepare(thread, from, index)) return nullptr;
  return CallLinker(thread, from, appendix, "linkCallSite",
                    "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                    "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
                    request.caller, int32_t{index}, request.method, request.name, request.type,
                    request.arguments);
}

Method* LinkPolymorphicInLibrary(JavaThread& thread, Class& from, uint16_t index, Local& appendix) {
  Class* named = ResolveClass(thread, from, from.pool().Owner(index));
  Request request(thread);
  if (named == nullptr || !request.Fill(thread, from, index)) return nullptr;
  Local owner(thread, MirrorOf(thread, *named));
  return CallLinker(thread, from, appendix, "linkMethod",
                    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                    "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
                    request.caller, static_cast<int32_t>(HandleKind::kInvokeVirtual), owner,
                    request.name, request.type);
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
