// The short cut for lambdas and method references. It generates a class of this form, and the
// site's target is the factory:
//
//   final class Host$$Lambda$1 implements Interface {
//     private final A arg$1;                     // A field for each captured value.
//     static Interface get$Lambda(A a) { ... }   // The factory.
//     public R method(B b) { return Host.implementation(arg$1, b); }   // A "forwarder".
//   }
//
// Three signatures are in play, as in LambdaMetafactory. The "erased" one is that of the
// interface's method. The "dynamic" one is the same with the type arguments filled in, and
// arguments are cast to it. The third is that of the implementation, the method that holds the
// lambda's body.
//
// The checks here accept no more than LambdaMetafactory does, and the verifier then checks the
// code.
#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/attributes.h"
#include "runtime/classfile/versions.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/invoke/conversions.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/loader_constraints.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/allocation.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::CodeBuilder;
using classfile::HandleKind;
using classfile::SlotCount;
using classfile::Tag;

// The positions of the bootstrap arguments. Only altMetafactory has kFlags.
enum Argument : uint8_t { kErasedType, kImplementation, kDynamicType, kFlags };
// The bits of altMetafactory's kFlags.
enum Flag : uint8_t { kSerializable = 1, kMarkers = 2, kBridges = 4 };

// The first version of class file that can call an interface's static methods, and the last in
// which any method of a class may set its final fields.
constexpr uint16_t kVersion = classfile::kJava8;
constexpr size_t kMostArguments = 64;
// More than any generated method needs for its own temporary values.
constexpr int kSpareStack = 16;
constexpr std::string_view kFactoryName = "get$Lambda";

// Each function that returns a bool gives false to decline the site.
class LambdaClass {
 public:
  LambdaClass(JavaThread& thread, const DynamicSite& site)
      : thread_(thread),
        site_(site),
        pool_(site.from.pool()),
        out_(thread, site.from, "Lambda", kVersion) {}

  // Reads what altMetafactory takes beyond metafactory.
  bool ReadFlags();
  Method* Link();

 private:
  std::string_view TypeArgument(size_t i) const { return pool_.Text(site_.arguments[i]); }
  bool ReadList(size_t& next, Tag tag, std::vector<uint16_t>& list) const;
  bool ResolveImplementation();
  bool AddInterfaces();
  void AddFieldsAndFactory();
  bool AddForwarder(std::string_view descriptor);
  void AddWriteReplace();
  void RefuseSerialization();
  void LoadCaptured(CodeBuilder& code, size_t i);
  bool ConvertResult(CodeBuilder& code, const Class& to);

  JavaThread& thread_;
  const DynamicSite& site_;
  classfile::ConstantPool pool_;
  GeneratedClass out_;
  bool serializable_ = false;
  std::vector<uint16_t> markers_;  // The constants of further interfaces to implement.
  std::vector<uint16_t> bridges_;  // The constants of further descriptors to forward.
  std::vector<Class*> interfaces_;
  std::vector<uint16_t> captured_fields_;
  Signature factory_;  // From the captured values to the interface.
  Signature dynamic_;
  // The receiver, if any, counts as the first parameter. The result of a constructor is its class.
  Signature implementation_;
  HandleKind kind_ = HandleKind::kInvokeStatic;
  Class* named_ = nullptr;  // The class that the implementation's constant names.
  Method* method_ = nullptr;
};

// Reads a count and that many constants from the arguments, and moves `next` past them.
bool LambdaClass::ReadList(size_t& next, Tag tag, std::vector<uint16_t>& list) const {
  if (!site_.HasArgument(next, Tag::kInteger)) return false;
  for (uint32_t count = pool_.Bits32(site_.arguments[next++]); count > 0; --count) {
    if (!site_.HasArgument(next, tag)) return false;
    list.push_back(site_.arguments[next++]);
  }
  return true;
}

bool LambdaClass::ReadFlags() {
  if (!site_.HasArgument(kFlags, Tag::kInteger) || site_.arguments.size() > kMostArguments) {
    return false;
  }
  const uint32_t flags = pool_.Bits32(site_.arguments[kFlags]);
  serializable_ = (flags & kSerializable) != 0;
  size_t next = kFlags + 1;
  return ((flags & kMarkers) == 0 || ReadList(next, Tag::kClass, markers_)) &&
         ((flags & kBridges) == 0 || ReadList(next, Tag::kMethodType, bridges_)) &&
         next == site_.arguments.size();
}

bool LambdaClass::ResolveImplementation() {
  Class& from = site_.from;
  kind_ = pool_.KindOfHandle(site_.arguments[kImplementation]);
  const uint16_t index = pool_.MemberOfHandle(site_.arguments[kImplementation]);
  if (kind_ < HandleKind::kInvokeVirtual || ClassifyCall(from, index) != Polymorphic::kNo) {
    return false;
  }
  named_ = ResolveClass(thread_, from, pool_.Owner(index));
  method_ = named_ == nullptr ? nullptr : ResolveMethod(thread_, from, index);
  if (method_ == nullptr || named_->is_array() || method_->Has(Method::kCallerSensitive) ||
      method_->is_static() != (kind_ == HandleKind::kInvokeStatic) ||
      (method_->Is(classfile::kAccProtected) && method_->holder->package != from.package) ||
      !ResolveSignature(thread_, from, method_->descriptor(), implementation_)) {
    return false;
  }
  if (kind_ == HandleKind::kInvokeStatic) return true;
  if (kind_ == HandleKind::kNewInvokeSpecial) {
    implementation_.result = named_;
    return method_->is_constructor() && method_->holder == named_;
  }
  implementation_.parameters.insert(implementation_.parameters.begin(), named_);
  if (method_->is_constructor()) return false;
  if (kind_ != HandleKind::kInvokeSpecial) {
    return named_->is_interface() == (kind_ == HandleKind::kInvokeInterface);
  }
  return method_->is_private() && named_ == &from && method_->holder == named_;
}

bool LambdaClass::AddInterfaces() {
  interfaces_.push_back(factory_.result);
  for (uint16_t index : markers_) {
    Class* marker = ResolveClass(thread_, site_.from, index);
    if (marker == nullptr) return false;
    if (std::ranges::count(interfaces_, marker) == 0) interfaces_.push_back(marker);
  }
  Class* serializable = thread_.universe().serializable_class;
  const bool inherits_serializable = std::ranges::any_of(
      interfaces_, [&](const Class* type) { return type->IsSubtypeOf(*serializable); });
  if (serializable_ && !inherits_serializable) interfaces_.push_back(serializable);
  for (const Class* type : interfaces_) {
    if (!type->is_interface() || type->Has(Class::kHidden) ||
        classfile::FindAttribute(type->pool(), type->attributes(), "PermittedSubclasses")) {
      return false;
    }
    out_.writer().AddInterface(type->name());
  }
  if (!serializable_ && inherits_serializable) RefuseSerialization();
  return true;
}

// The factory sets the fields itself, so the class needs no constructor. A lambda that captures
// nothing has one instance, which is the site's appendix, and its factory just returns that.
void LambdaClass::AddFieldsAndFactory() {
  classfile::ClassWriter& writer = out_.writer();
  constexpr uint16_t kAccess =
      classfile::kAccPrivate | classfile::kAccStatic | classfile::kAccSynthetic;
  if (factory_.parameters.empty()) {
    CodeBuilder code(1, 1);
    code.Load(BasicType::kReference, 0).Return(BasicType::kReference);
    writer.AddMethod(kAccess, kFactoryName, "(Ljava/lang/Object;)Ljava/lang/Object;", code);
    return;
  }
  CodeBuilder code(kSpareStack, classfile::ParameterSlots(site_.descriptor));
  code.Op(Bytecode::kNew, writer.Class(out_.name()));
  int local = 0;
  for (std::string_view descriptor : classfile::Parameters(site_.descriptor)) {
    const std::string name = Cat("arg$", captured_fields_.size() + 1);
    writer.AddField(classfile::kAccPrivate | classfile::kAccFinal, name, descriptor);
    captured_fields_.push_back(writer.FieldRef(out_.name(), name, descriptor));
    const BasicType type = classfile::TypeOf(descriptor.front());
    code.Op(Bytecode::kDup).Load(type, local).Op(Bytecode::kPutfield, captured_fields_.back());
    local += SlotCount(type);
  }
  writer.AddMethod(kAccess, kFactoryName, site_.descriptor, code.Return(BasicType::kReference));
}

void LambdaClass::LoadCaptured(CodeBuilder& code, size_t i) {
  code.Load(BasicType::kReference, 0).Op(Bytecode::kGetfield, captured_fields_[i]);
}

bool LambdaClass::ConvertResult(CodeBuilder& code, const Class& to) {
  const Class& from = *implementation_.result;
  const Class& promised = *dynamic_.result;
  if (&promised != &to &&
      (promised.is_primitive() || to.is_primitive() || !promised.IsSubtypeOf(to))) {
    return false;
  }
  if (to.type == BasicType::kVoid) return true;
  return from.type != BasicType::kVoid &&
         AddConversion(out_, code, from, from.is_primitive() ? promised : to, true);
}

bool LambdaClass::AddForwarder(std::string_view descriptor) {
  Signature erased;
  if (!ResolveSignature(thread_, site_.from, descriptor, erased) ||
      erased.parameters.size() != dynamic_.parameters.size()) {
    return false;
  }
  CodeBuilder code(method_->argument_slots + kSpareStack,
                   1 + classfile::ParameterSlots(descriptor));
  if (kind_ == HandleKind::kNewInvokeSpecial) {
    code.Op(Bytecode::kNew, out_.Refer(*named_)).Op(Bytecode::kDup);
  }
  const size_t captured = captured_fields_.size();
  for (size_t i = 0; i < captured; ++i) LoadCaptured(code, i);
  int local = 1;
  for (size_t i = 0; i < erased.parameters.size(); ++i) {
    const Class& given = *erased.parameters[i];
    const Class& checked = *dynamic_.parameters[i];
    code.Load(given.type, local);
    local += SlotCount(given.type);
    if (&given != &checked) {
      if (given.is_primitive() || checked.is_primitive() || !checked.IsSubtypeOf(given))
        return false;
      code.Op(Bytecode::kCheckcast, out_.Refer(checked));
    }
    if (!AddConversion(out_, code, checked, *implementation_.parameters[captured + i], false))
      return false;
  }
  const uint16_t callee = out_.Refer(*named_, *method_);
  if (method_->is_static()) {
    code.Op(Bytecode::kInvokestatic, callee);
  } else if (method_->is_constructor()) {
    code.Op(Bytecode::kInvokespecial, callee);
  } else if (named_->is_interface()) {
    code.InvokeInterface(callee, method_->descriptor());
  } else {
    code.Op(Bytecode::kInvokevirtual, callee);
  }
  if (!ConvertResult(code, *erased.result)) return false;
  out_.writer().AddMethod(classfile::kAccPublic, site_.name, descriptor,
                          code.Return(erased.result->type));
  return !thread_.has_exception();
}

// Serialization then writes a SerializedLambda in place of the instance.
void LambdaClass::AddWriteReplace() {
  classfile::ClassWriter& writer = out_.writer();
  CodeBuilder code(2 * kSpareStack, 1);
  auto push_texts = [&](std::initializer_list<std::string_view> texts) {
    for (std::string_view text : texts) code.Op(Bytecode::kLdc, writer.String(text));
  };
  // The implementation is described as Lookup.revealDirect would describe it. That gives the class
  // that declares the method, except for a default method that was reached through a class.
  const Class& holder = *method_->holder;
  const bool inherited_default =
      holder.is_interface() && !named_->is_interface() && kind_ == HandleKind::kInvokeVirtual;
  const HandleKind kind = kind_ == HandleKind::kInvokeInterface && !holder.is_interface()
                              ? HandleKind::kInvokeVirtual
                              : kind_;
  code.Op(Bytecode::kNew, out_.LibraryClass(jdk::kSerializedLambda)).Op(Bytecode::kDup);
  code.Op(Bytecode::kLdc, out_.Refer(site_.from));
  push_texts({factory_.result->name(), site_.name, TypeArgument(kErasedType)});
  code.Op(Bytecode::kSipush, static_cast<uint16_t>(kind));
  push_texts({(inherited_default ? *named_ : holder).name(), method_->name(), method_->descriptor(),
              TypeArgument(kDynamicType)});
  code.Op(Bytecode::kSipush, static_cast<uint16_t>(captured_fields_.size()));
  code.Op(Bytecode::kAnewarray, out_.Refer(*thread_.universe().object_class));
  for (size_t i = 0; i < captured_fields_.size(); ++i) {
    LoadCaptured(code.Op(Bytecode::kDup).Op(Bytecode::kSipush, static_cast<uint16_t>(i)), i);
    if (factory_.parameters[i]->is_primitive()) AddBoxing(out_, code, factory_.parameters[i]->type);
    code.Op(Bytecode::kAastore);
  }
  code.Op(Bytecode::kInvokespecial, out_.LibraryMethod(jdk::kNewSerializedLambdaOf));
  writer.AddMethod(classfile::kAccPrivate | classfile::kAccFinal, "writeReplace",
                   "()Ljava/lang/Object;", code.Return(BasicType::kReference));
}

// For a lambda whose interface is Serializable, though the site did not ask for it to be.
void LambdaClass::RefuseSerialization() {
  CodeBuilder code(3, 2);
  code.Op(Bytecode::kNew, out_.LibraryClass(jdk::kNotSerializableException)).Op(Bytecode::kDup);
  code.Op(Bytecode::kLdc, out_.writer().String("Non-serializable lambda"));
  code.Op(Bytecode::kInvokespecial,
          out_.LibraryMethod(jdk::kNewNotSerializableExceptionWithMessage));
  code.Op(Bytecode::kAthrow);
  constexpr uint16_t kAccess = classfile::kAccPrivate | classfile::kAccFinal;
  out_.writer().AddMethod(kAccess, "writeObject", "(Ljava/io/ObjectOutputStream;)V", code);
  out_.writer().AddMethod(kAccess, "readObject", "(Ljava/io/ObjectInputStream;)V", code);
}

Method* LambdaClass::Link() {
  // A forwarder with the name of a method of Object, or of this class's own, could take its place.
  const bool name_is_free =
      site_.name != kFactoryName && site_.name != "writeReplace" && site_.name != "writeObject" &&
      site_.name != "readObject" && !site_.name.starts_with('<') &&
      std::ranges::none_of(thread_.universe().object_class->methods,
                           [&](const Method& method) { return method.name() == site_.name; });
  if (!name_is_free || !site_.HasArgument(kErasedType, Tag::kMethodType) ||
      !site_.HasArgument(kImplementation, Tag::kMethodHandle) ||
      !site_.HasArgument(kDynamicType, Tag::kMethodType) ||
      !ResolveSignature(thread_, site_.from, site_.descriptor, factory_) ||
      !ResolveImplementation() ||
      !ResolveSignature(thread_, site_.from, TypeArgument(kDynamicType), dynamic_) ||
      factory_.result->is_primitive() || !AddInterfaces()) {
    return nullptr;
  }
  const std::vector<Class*>& captured = factory_.parameters;
  const std::vector<Class*>& wanted = implementation_.parameters;
  if (wanted.size() != captured.size() + dynamic_.parameters.size()) return nullptr;
  const bool has_receiver = !method_->is_static() && !method_->is_constructor();
  if (has_receiver) {
    const Class& receiver = *(captured.empty() ? dynamic_.parameters : captured).front();
    if (receiver.is_primitive() || !receiver.IsSubtypeOf(*named_)) return nullptr;
  }
  for (size_t i = has_receiver ? 1 : 0; i < captured.size(); ++i) {
    if (captured[i] != wanted[i]) return nullptr;
  }

  AddFieldsAndFactory();
  std::vector<std::string_view> descriptors = {TypeArgument(kErasedType)};
  for (uint16_t bridge : bridges_) descriptors.push_back(pool_.Text(bridge));
  for (std::string_view descriptor : descriptors) {
    if (thread_.has_exception() || std::ranges::count(descriptors, descriptor) > 1 ||
        !AddForwarder(descriptor)) {
      return nullptr;
    }
  }
  if (serializable_) AddWriteReplace();
  Class* type = out_.Define();
  if (type == nullptr || !CheckOverrideConstraints(thread_, *type)) return nullptr;
  // The instance is not used before LinkSite has initialised its class.
  if (captured.empty()) site_.appendix.set(NewObject(thread_, *type));
  const auto factory = std::ranges::find(type->methods, kFactoryName, &Method::name);
  return thread_.has_exception() ? nullptr : factory;
}

}  // namespace

Method* LinkLambda(JavaThread& thread, const DynamicSite& site) {
  return site.arguments.size() == kFlags ? LambdaClass(thread, site).Link() : nullptr;
}

Method* LinkAltLambda(JavaThread& thread, const DynamicSite& site) {
  LambdaClass lambda(thread, site);
  return lambda.ReadFlags() ? lambda.Link() : nullptr;
}

}  // namespace gangway
