// The light handles (light_handles.h) behind Method.invoke and Constructor.newInstance.
//
// The code of such a handle is an "adapter": a few bytecodes that convert the arguments, make the
// call and box its result. An adapter takes the callee and the classes of the parameters from the
// handle, so one serves all methods that differ only in their reference types. Since it is
// bytecode, no frame of C++ lies between caller and callee, and a virtual thread can unmount inside
// a reflective call.
#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/boxing.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/light_handles.h"
#include "runtime/jdk/invoke/polymorphic_wrappers.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/natives/replaced_body.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/finalization.h"
#include "runtime/link/resolve/initialization.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::CodeBuilder;

constexpr BasicType kReference = BasicType::kReference;
constexpr std::string_view kAnyObject = "Ljava/lang/Object;";

// An accessor passes up to this many arguments one by one, and more of them in their array.
constexpr size_t kMostSeparateArguments = 3;
// An adapter's call also needs slots for the receiver and the MemberName, and can have 255 in all.
constexpr int kMostArgumentSlots = 250;

jdk::AnyMethodBinding UnboxerFor(BasicType type) {
  static constexpr jdk::AnyMethodBinding kFromBoolean[] = {
      jdk::kValueConversionsToBoolean,   jdk::kValueConversionsToByte,
      jdk::kValueConversionsToCharacter, jdk::kValueConversionsToShort,
      jdk::kValueConversionsToInteger,   jdk::kValueConversionsToLong,
      jdk::kValueConversionsToFloat,     jdk::kValueConversionsToDouble};
  return kFromBoolean[static_cast<size_t>(type) - static_cast<size_t>(BasicType::kBoolean)];
}

// The name of the method of MethodHandle that makes the call.
std::string_view LinkerFor(const Method& method) {
  jdk::AnyMethodBinding linker = jdk::kMethodHandleLinkToVirtual;
  if (method.is_static()) {
    linker = jdk::kMethodHandleLinkToStatic;
  } else if (IsStaticallyBound(method)) {
    linker = jdk::kMethodHandleLinkToSpecial;
  } else if (method.holder->is_interface()) {
    linker = jdk::kMethodHandleLinkToInterface;
  }
  return jdk::RowOf(linker.id).name;
}

std::string Erased(BasicType type) {
  return type == kReference ? std::string(kAnyObject) : std::string{classfile::DescriptorOf(type)};
}

// An adapter's parameters are the handle, the receiver unless it makes an object, and the
// arguments.
class Adapter {
 public:
  explicit Adapter(const Method& callee) : callee_(callee) {
    for (std::string_view parameter : classfile::Parameters(callee.descriptor()))
      parameters_.push_back(classfile::TypeOf(parameter.front()));
  }

  Method* FindOrDefine(JavaThread& thread) const {
    std::string name =
        Cat(jdk::kMethodHandle.name, "$reflect$", makes_object() ? "new" : LinkerFor(callee_), '$');
    std::string descriptor =
        Cat("(L", jdk::kDirectMethodHandle.name, ';', makes_object() ? "" : kAnyObject);
    for (const BasicType type : parameters_) {
      name += classfile::DescriptorOf(type);
      if (!spreads()) descriptor += kAnyObject;
    }
    if (spreads()) descriptor += Cat('[', kAnyObject);
    return FindOrDefineLinker(thread, name + classfile::DescriptorOf(callee_.type), "reflect",
                              Cat(descriptor, ')', kAnyObject),
                              [&](classfile::ClassWriter& writer) { return Write(writer); });
  }

 private:
  bool makes_object() const { return callee_.is_constructor(); }
  bool spreads() const { return parameters_.size() > kMostSeparateArguments; }

  static void LoadFromType(classfile::ClassWriter& writer, CodeBuilder& code,
                           jdk::FieldBinding<Object*> part) {
    code.Load(kReference, 0)
        .Op(Bytecode::kGetfield, FieldConstant(writer, jdk::kMethodHandleType.id));
    code.Op(Bytecode::kGetfield, FieldConstant(writer, part.id));
  }

  // The conversions are those of the library's own handles, so the accessor takes a failure of one
  // for a wrong argument, and not for an exception of the callee.
  void ConvertArgument(classfile::ClassWriter& writer, CodeBuilder& code, uint16_t i) const {
    const int first = makes_object() ? 1 : 2;
    if (parameters_[i] == kReference) {
      LoadFromType(writer, code, jdk::kMethodTypeParameters);
      code.Op(Bytecode::kSipush, i).Op(Bytecode::kAaload);
    }
    code.Load(kReference, spreads() ? first : first + i);
    if (spreads()) code.Op(Bytecode::kSipush, i).Op(Bytecode::kAaload);
    if (parameters_[i] == kReference) {
      code.Op(Bytecode::kInvokevirtual, MethodConstant(writer, jdk::kClassCast));
    } else {
      code.Op(Bytecode::kIconst0)
          .Op(Bytecode::kInvokestatic, MethodConstant(writer, UnboxerFor(parameters_[i])));
    }
  }

  CodeBuilder Write(classfile::ClassWriter& writer) const {
    constexpr int kSpareStack = 4;
    CodeBuilder code(callee_.argument_slots + kSpareStack, 2 + kMostSeparateArguments);
    if (makes_object()) {
      code.Op(Bytecode::kInvokestatic, MethodConstant(writer, jdk::kInternalUnsafeGet));
      LoadFromType(writer, code, jdk::kMethodTypeResult);
      code.Op(Bytecode::kInvokevirtual, MethodConstant(writer, jdk::kInternalUnsafeAllocate))
          .Op(Bytecode::kDup);
    } else if (!callee_.is_static()) {
      code.Load(kReference, 1);
    }
    std::string descriptor = Cat('(', callee_.is_static() ? "" : kAnyObject);
    for (size_t i = 0; i < parameters_.size(); ++i) {
      ConvertArgument(writer, code, static_cast<uint16_t>(i));
      descriptor += Erased(parameters_[i]);
    }
    descriptor += Cat('L', jdk::kMemberName.name, ";)", Erased(callee_.type));
    code.Load(kReference, 0)
        .Op(Bytecode::kGetfield, FieldConstant(writer, jdk::kDirectMethodHandleMember.id));
    code.Op(Bytecode::kInvokestatic,
            writer.MethodRef(jdk::kMethodHandle, LinkerFor(callee_), descriptor));
    if (callee_.type == BasicType::kVoid) {
      if (!makes_object()) code.Op(Bytecode::kAconstNull);
    } else if (callee_.type != kReference) {
      code.Op(Bytecode::kInvokestatic, MethodConstant(writer, BoxingOf(callee_.type).value_of));
    }
    return code.Return(kReference);
  }

  const Method& callee_;
  std::vector<BasicType> parameters_;
};

// The handle adapts its arguments as for `declared`, and calls `target`. `made` is the class of the
// object that a constructor's handle makes.
Object* NewCallingHandle(JavaThread& thread, const Method& declared, const Method& target,
                         Handle parameters, Handle made) {
  const Method* adapter = Adapter(declared).FindOrDefine(thread);
  const Local handle(thread, adapter == nullptr ? nullptr : NewLightHandle(thread, target, {}));
  const Local type(thread, handle ? NewLightPart(thread, jdk::kMethodType) : nullptr);
  const Local form(thread, type ? NewLightPart(thread, jdk::kLambdaForm) : nullptr);
  if (!form ||
      !FillField(thread, form, jdk::kLambdaFormEntry, NewLightMemberName(thread, *adapter)))
    return nullptr;
  SetField(thread, *type, jdk::kMethodTypeParameters, *parameters);
  SetField(thread, *type, jdk::kMethodTypeResult, *made);
  SetField(thread, *handle, jdk::kMethodHandleType, *type);
  SetField(thread, *handle, jdk::kMethodHandleForm, *form);
  return *handle;
}

// Two kinds of method are left to the library. A caller-sensitive one needs its caller bound to it.
// A static one whose class this thread is still initialising needs a handle that makes other
// threads wait.
Object* HandleForMethod(JavaThread& thread, Handle reflected, bool caller_sensitive) {
  const Method& method = MethodOfReflected(thread, *reflected);
  if (caller_sensitive || method.argument_slots > kMostArgumentSlots ||
      (method.is_static() && !method.holder->is_initialized())) {
    return nullptr;
  }
  const Local parameters(thread, GetField(thread, *reflected, jdk::kMethodParameters));
  return NewCallingHandle(thread, method, method, parameters, {});
}

// For deserialisation, `made` may be a subclass of the constructor's own class.
Object* AccessorThatMakes(JavaThread& thread, Handle made, Handle reflected) {
  Method& constructor = ConstructorOfReflected(thread, *reflected);
  Class& type = ClassOfMirror(thread, *made);
  if (type.is_interface() || type.is_array() || type.is_primitive() ||
      !type.IsSubtypeOf(*constructor.holder) || constructor.argument_slots > kMostArgumentSlots ||
      !InitializeClass(thread, type)) {
    return nullptr;
  }
  const Method* target = ConstructorToCall(thread, type, constructor);
  if (target == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  const Local parameters(thread, GetField(thread, *reflected, jdk::kConstructorParameters));
  const Local handle(thread, NewCallingHandle(thread, constructor, *target, parameters, made));
  return handle ? Construct(thread, jdk::kNewHandleConstructorAccessorOf, reflected, handle)
                : nullptr;
}

Object* AccessorForConstructor(JavaThread& thread, Handle reflected) {
  const Local made(thread, GetField(thread, *reflected, jdk::kConstructorClass));
  return AccessorThatMakes(thread, made, reflected);
}

}  // namespace

// An accessor's handle, light or not, always has the very type that the site gives it. So the call
// needs none of the checks of invokeExact.
Method* LinkReflectiveCall(JavaThread& thread, const SitePlace& place) {
  if (RequireClass(thread, jdk::kMethodHandle) == nullptr) return nullptr;
  return WrapPolymorphicMethod(thread, *FindLoadedMethod(thread, jdk::kMethodHandleInvokeBasic),
                               place.caller.holder->pool().Member(place.index).descriptor);
}

NativeTable ReflectiveCallNatives() {
  constexpr std::string_view kFactory = "jdk/internal/reflect/MethodHandleAccessorFactory";
  static constexpr NativeEntry kEntries[] = {
      NativeOrJava<HandleForMethod>(kFactory, "getDirectMethod",
                                    "(Ljava/lang/reflect/Method;Z)Ljava/lang/invoke/MethodHandle;",
                                    jdk::kOnlyIn25),
      NativeOrJava<AccessorForConstructor>(
          kFactory, "newConstructorAccessor",
          "(Ljava/lang/reflect/Constructor;)Ljdk/internal/reflect/ConstructorAccessorImpl;",
          jdk::kOnlyIn25),
      NativeOrJava<AccessorThatMakes>(kFactory, "newSerializableConstructorAccessor",
                                      "(Ljava/lang/Class;Ljava/lang/reflect/Constructor;)Ljdk/"
                                      "internal/reflect/ConstructorAccessorImpl;",
                                      jdk::kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
