// The short cut for a record's equals, hashCode and toString. For each it generates a class with
// one static method, which behaves as the one that java.lang.runtime.ObjectMethods would make.
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/versions.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/strings.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::CodeBuilder;
using classfile::Tag;

// The positions of the bootstrap arguments. kNames has the components' names between semicolons.
enum Argument : uint8_t { kRecordClass, kNames, kFirstGetter };

// The last version of class file whose branches need no stack maps.
constexpr uint16_t kVersion = classfile::kJava5;
constexpr size_t kMostComponents = 255;
constexpr int kStack = 8;

// Empty for int and the smaller numbers, which are their own hash codes.
std::optional<jdk::AnyMethodBinding> HashMethodFor(BasicType type) {
  switch (type) {
    case BasicType::kBoolean:
      return jdk::kBooleanHashCode;
    case BasicType::kLong:
      return jdk::kLongHashCode;
    case BasicType::kFloat:
      return jdk::kFloatHashCode;
    case BasicType::kDouble:
      return jdk::kDoubleHashCode;
    case BasicType::kReference:
      return jdk::kObjectsHashCode;
    default:
      return std::nullopt;
  }
}

jdk::AnyMethodBinding AppendMethodFor(BasicType type) {
  switch (type) {
    case BasicType::kBoolean:
      return jdk::kStringBuilderAppendBoolean;
    case BasicType::kChar:
      return jdk::kStringBuilderAppendChar;
    case BasicType::kLong:
      return jdk::kStringBuilderAppendLong;
    case BasicType::kFloat:
      return jdk::kStringBuilderAppendFloat;
    case BasicType::kDouble:
      return jdk::kStringBuilderAppendDouble;
    case BasicType::kReference:
      return jdk::kStringBuilderAppendObject;
    default:
      return jdk::kStringBuilderAppendInt;
  }
}

// Each function that returns a bool gives false to decline the site.
class RecordMethod {
 public:
  RecordMethod(JavaThread& thread, const DynamicSite& site)
      : thread_(thread),
        site_(site),
        record_(site.from),
        out_(thread, record_, "Record", kVersion) {}

  Method* Link();

 private:
  bool ResolveComponents();
  void Load(int local, const Field& field) {
    code_.Load(BasicType::kReference, local).Op(Bytecode::kGetfield, out_.Refer(record_, field));
  }
  void CallStatic(jdk::AnyMethodBinding method) {
    code_.Op(Bytecode::kInvokestatic, out_.LibraryMethod(method));
  }
  void CallVirtual(jdk::AnyMethodBinding method) {
    code_.Op(Bytecode::kInvokevirtual, out_.LibraryMethod(method));
  }
  void AppendText(std::string_view text) {
    code_.Op(Bytecode::kLdc, out_.writer().String(text));
    CallVirtual(jdk::kStringBuilderAppendString);
  }
  CodeBuilder::Label BranchIfDifferent(const Field& field);
  void WriteEquals();
  void WriteHashCode();
  bool WriteToString();

  JavaThread& thread_;
  const DynamicSite& site_;
  Class& record_;
  GeneratedClass out_;
  CodeBuilder code_{kStack, 2};
  std::vector<const Field*> components_;
};

bool RecordMethod::ResolveComponents() {
  const classfile::ConstantPool pool = record_.pool();
  if (!site_.HasArgument(kRecordClass, Tag::kClass) || !site_.HasArgument(kNames, Tag::kString) ||
      site_.arguments.size() > kFirstGetter + kMostComponents ||
      ResolveClass(thread_, record_, site_.arguments[kRecordClass]) != &record_) {
    return false;
  }
  for (size_t i = kFirstGetter; i < site_.arguments.size(); ++i) {
    if (!site_.HasArgument(i, Tag::kMethodHandle) ||
        pool.KindOfHandle(site_.arguments[i]) != classfile::HandleKind::kGetField) {
      return false;
    }
    const Field* field = ResolveField(thread_, record_, pool.MemberOfHandle(site_.arguments[i]));
    if (field == nullptr || field->holder != &record_ || field->is_static()) return false;
    components_.push_back(field);
  }
  return true;
}

CodeBuilder::Label RecordMethod::BranchIfDifferent(const Field& field) {
  Load(0, field);
  Load(1, field);
  switch (field.type) {
    case BasicType::kReference:
      CallStatic(jdk::kObjectsEquals);
      return code_.Branch(Bytecode::kIfeq);
    case BasicType::kFloat:
      CallStatic(jdk::kFloatCompare);
      return code_.Branch(Bytecode::kIfne);
    case BasicType::kDouble:
      CallStatic(jdk::kDoubleCompare);
      return code_.Branch(Bytecode::kIfne);
    case BasicType::kLong:
      return code_.Op(Bytecode::kLcmp).Branch(Bytecode::kIfne);
    default:
      return code_.Branch(Bytecode::kIfIcmpne);
  }
}

void RecordMethod::WriteEquals() {
  constexpr BasicType kReference = BasicType::kReference;
  const auto same = code_.Load(kReference, 0).Load(kReference, 1).Branch(Bytecode::kIfAcmpeq);
  code_.Load(kReference, 1).Op(Bytecode::kInstanceof, out_.Refer(record_));
  std::vector<CodeBuilder::Label> different = {code_.Branch(Bytecode::kIfeq)};
  code_.Load(kReference, 1).Op(Bytecode::kCheckcast, out_.Refer(record_)).Store(kReference, 1);
  // The library compares the last component first, which their equals methods can observe.
  for (size_t i = components_.size(); i-- > 0;) {
    different.push_back(BranchIfDifferent(*components_[i]));
  }
  code_.Bind(same).Op(Bytecode::kIconst1).Return(BasicType::kInt);
  for (const CodeBuilder::Label label : different) code_.Bind(label);
  code_.Op(Bytecode::kIconst0).Return(BasicType::kInt);
}

void RecordMethod::WriteHashCode() {
  if (components_.empty()) code_.Op(Bytecode::kIconst0);
  for (size_t i = 0; i < components_.size(); ++i) {
    const Field& field = *components_[i];
    if (i > 0) code_.Op(Bytecode::kBipush, 31).Op(Bytecode::kImul);
    Load(0, field);
    if (const auto hash = HashMethodFor(field.type)) CallStatic(*hash);
    if (i > 0) code_.Op(Bytecode::kIadd);
  }
  code_.Return(BasicType::kInt);
}

bool RecordMethod::WriteToString() {
  const Local mirror(thread_, MirrorOf(thread_, record_));
  Object* simple_name = Call(thread_, jdk::kClassGetSimpleName, mirror).reference;
  if (simple_name == nullptr) return false;
  std::string text = ToModifiedUtf8(thread_, simple_name) + '[';
  std::string_view names = record_.pool().Text(site_.arguments[kNames]);
  // The library makes a format string of the names, so a '%' in one has a meaning there.
  if (Cat(text, names).find('%') != std::string::npos ||
      text.size() + names.size() > GeneratedClass::kLongestPart || names.ends_with(';')) {
    return false;
  }
  code_.Op(Bytecode::kNew, out_.LibraryClass(jdk::kStringBuilder)).Op(Bytecode::kDup);
  code_.Op(Bytecode::kInvokespecial, out_.LibraryMethod(jdk::kNewStringBuilderEmpty));
  std::string_view separator;
  for (const Field* field : components_) {
    const std::string_view name = names.substr(0, names.find(';'));
    if (name.empty()) return false;
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    AppendText(Cat(std::exchange(text, {}), std::exchange(separator, ", "), name, '='));
    Load(0, *field);
    CallVirtual(AppendMethodFor(field->type));
  }
  AppendText(text + ']');
  CallVirtual(jdk::kStringBuilderToString);
  code_.Return(BasicType::kReference);
  return names.empty();
}

Method* RecordMethod::Link() {
  // A hidden class's name does not stand for that class in a descriptor.
  if (record_.Has(Class::kHidden) || !ResolveComponents()) return nullptr;
  auto is = [&](std::string_view name, std::string_view rest_of_descriptor) {
    return site_.name == name &&
           site_.descriptor == Cat("(L", record_.name(), ';', rest_of_descriptor);
  };
  if (is("equals", "Ljava/lang/Object;)Z")) {
    WriteEquals();
  } else if (is("hashCode", ")I")) {
    WriteHashCode();
  } else if (!is("toString", ")Ljava/lang/String;") || !WriteToString()) {
    return nullptr;
  }
  out_.writer().AddMethod(classfile::kAccPrivate | classfile::kAccStatic, site_.name,
                          site_.descriptor, code_);
  Class* type = out_.Define();
  return type == nullptr ? nullptr : type->FindMethod(site_.name, site_.descriptor);
}

}  // namespace

Method* LinkRecordMethod(JavaThread& thread, const DynamicSite& site) {
  return RecordMethod(thread, site).Link();
}

}  // namespace gangway
