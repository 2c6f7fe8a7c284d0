// The part of FormatChecker that checks the constant pool (JVMS 4.4), and the names and descriptors
// that it holds.
#include <string>

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/format_checker.h"
#include "runtime/classfile/modified_utf8.h"

namespace gangway::classfile {

bool FormatChecker::Fail(const std::string& message) {
  error_ = message;
  if (pool_.tag(file_.this_class) == Tag::kClass &&
      pool_.tag(Operand(file_.this_class, 0)) == Tag::kUtf8) {
    error_.append(" in class file ").append(pool_.Text(file_.this_class));
  }
  return false;
}

bool FormatChecker::Expect(uint32_t index, Tag tag) {
  return pool_.tag(index) == tag || Fail("Invalid constant pool index " + std::to_string(index));
}

bool FormatChecker::ExpectText(uint32_t index, Use use) {
  static constexpr struct {
    bool (*is_valid)(std::string_view);
    const char* name;
  } kUses[] = {
      {IsValidClassName, "class name"},
      {IsValidFieldName, "field name"},
      {IsValidMethodName, "method name"},
      {IsValidFieldDescriptor, "field signature"},
      {IsValidMethodDescriptor, "method signature"},
  };
  if (!Expect(index, Tag::kUtf8)) return false;
  Text& known = texts_[index];
  const int bit = 1 << static_cast<int>(use);
  if ((known.valid_uses & bit) != 0) return true;

  const std::string_view text = pool_.Utf8(index);
  const auto& [is_valid, name] = kUses[static_cast<int>(use)];
  if (!is_valid(text))
    return Fail(std::string("Illegal ").append(name).append(" \"").append(text) + '"');
  if (use == Use::kMethodDescriptor) {
    const uint32_t slots = ParameterSlots(text);
    if (slots > kMaxArgumentSlots) return Fail("Too many arguments in method signature");
    known.parameter_slots = static_cast<uint8_t>(slots);
    known.returns_void = text.back() == 'V';
  }
  known.valid_uses |= bit;
  return true;
}

// A number that is equal for two Utf8 constants exactly if their texts are.
uint32_t FormatChecker::IdentityOf(uint16_t text) {
  uint16_t& identity = texts_[text].identity;
  if (identity == 0) identity = identities_.try_emplace(pool_.Utf8(text), text).first->second;
  return identity;
}

bool FormatChecker::CheckConstants() {
  for (uint32_t i = 1; i < pool_.size(); ++i) {
    if (!CheckLinks(i)) return false;
  }
  for (uint32_t i = 1; i < pool_.size(); ++i) {
    if (!CheckMeaning(i)) return false;
  }
  return true;
}

// The first pass checks that the constants to which this one refers are of the right kinds. After
// it, ConstantPool can safely follow every such link but a method handle's.
bool FormatChecker::CheckLinks(uint32_t index) {
  switch (pool_.tag(index)) {
    case Tag::kUtf8:
      return IsValidModifiedUtf8(pool_.Utf8(index), !since(kJava4)) ||
             Fail("Illegal UTF8 string in constant pool");
    case Tag::kClass:
      return ExpectText(Operand(index, 0), Use::kClassName);
    case Tag::kString:
      return Expect(Operand(index, 0), Tag::kUtf8);
    case Tag::kMethodType:
      return ExpectText(Operand(index, 0), Use::kMethodDescriptor);
    case Tag::kNameAndType:
      return Expect(Operand(index, 0), Tag::kUtf8) && Expect(Operand(index, 1), Tag::kUtf8);
    case Tag::kFieldRef:
    case Tag::kMethodRef:
    case Tag::kInterfaceMethodRef:
      return Expect(Operand(index, 0), Tag::kClass) && Expect(Operand(index, 1), Tag::kNameAndType);
    case Tag::kDynamic:
    case Tag::kInvokeDynamic:
      return Expect(Operand(index, 1), Tag::kNameAndType);
    case Tag::kModule:
    case Tag::kPackage:
      return Fail("Unknown constant tag " + std::to_string(static_cast<int>(pool_.tag(index))));
    default:
      return true;
  }
}

// The second pass checks the rules that need such links to be followed.
bool FormatChecker::CheckMeaning(uint32_t index) {
  switch (pool_.tag(index)) {
    case Tag::kNameAndType:
      return CheckMemberReference(index, pool_.NameAndTypeAt(index).descriptor.starts_with('('));
    case Tag::kFieldRef:
    case Tag::kDynamic:
      return CheckMemberReference(Operand(index, 1), false);
    case Tag::kMethodRef:
      if (pool_.Member(index).name == "<clinit>") {
        return Fail("Bad method name at constant pool index " + std::to_string(index));
      }
      [[fallthrough]];
    case Tag::kInterfaceMethodRef:
    case Tag::kInvokeDynamic:
      return CheckMemberReference(Operand(index, 1), true);
    case Tag::kMethodHandle:
      return CheckMethodHandle(index);
    default:
      return true;
  }
}

// `index` is a NameAndType.
bool FormatChecker::CheckMemberReference(uint32_t index, bool is_method) {
  const uint16_t name = Operand(index, 0);
  const uint16_t descriptor = Operand(index, 1);
  return is_method ? CheckMethodSignature(name, descriptor) : CheckFieldSignature(name, descriptor);
}

// Loading and linking read a name and a descriptor again for each member and reference that has
// them. Without this limit, a small file could make that take very long.
bool FormatChecker::CountSignature(uint16_t name, uint16_t descriptor) {
  constexpr size_t kMostSignatureBytes = size_t{64} << 20;
  signature_bytes_ += pool_.Utf8(name).size() + pool_.Utf8(descriptor).size();
  return signature_bytes_ <= kMostSignatureBytes ||
         Fail("Names and descriptors, counted at each use, exceed 64 MiB");
}

bool FormatChecker::CheckFieldSignature(uint16_t name, uint16_t descriptor) {
  return ExpectText(name, Use::kFieldName) && ExpectText(descriptor, Use::kFieldDescriptor) &&
         CountSignature(name, descriptor);
}

bool FormatChecker::CheckMethodSignature(uint16_t name, uint16_t descriptor) {
  if (!ExpectText(name, Use::kMethodName) || !ExpectText(descriptor, Use::kMethodDescriptor) ||
      !CountSignature(name, descriptor))
    return false;
  const std::string_view text = pool_.Utf8(name);
  const Text& type = texts_[descriptor];
  if ((text[0] == '<' && !type.returns_void) ||
      (text == "<clinit>" && since(kJava7) && type.parameter_slots != 0)) {
    return Fail(std::string("Method \"")
                    .append(text)
                    .append("\" has illegal signature \"")
                    .append(pool_.Utf8(descriptor)) +
                '"');
  }
  return true;
}

bool FormatChecker::CheckMethodHandle(uint32_t index) {
  const HandleKind kind = pool_.KindOfHandle(index);
  const uint16_t member = pool_.MemberOfHandle(index);
  switch (kind) {
    case HandleKind::kGetField:
    case HandleKind::kGetStatic:
    case HandleKind::kPutField:
    case HandleKind::kPutStatic:
      return Expect(member, Tag::kFieldRef);
    case HandleKind::kInvokeStatic:
    case HandleKind::kInvokeSpecial:
      if (since(kJava8) && pool_.tag(member) == Tag::kInterfaceMethodRef) break;
      [[fallthrough]];
    case HandleKind::kInvokeVirtual:
    case HandleKind::kNewInvokeSpecial:
      if (!Expect(member, Tag::kMethodRef)) return false;
      break;
    case HandleKind::kInvokeInterface:
      if (!Expect(member, Tag::kInterfaceMethodRef)) return false;
      break;
    default:
      return Fail("Bad method handle kind at constant pool index " + std::to_string(index));
  }
  const std::string_view name = pool_.Member(member).name;
  return (kind == HandleKind::kNewInvokeSpecial ? name == "<init>" : !name.starts_with('<')) ||
         Fail("Bad method name at constant pool index " + std::to_string(index));
}

}  // namespace gangway::classfile
