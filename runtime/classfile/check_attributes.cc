// The part of FormatChecker that checks attributes (JVMS 4.7).
//
// Each Read function takes the body of one attribute. It need not watch for the end of the bytes,
// since CheckAttributes reports a wrong length in place of any error that reading zeros has caused.
#include <iterator>
#include <string>

#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/attributes.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/format_checker.h"

namespace gangway::classfile {
namespace {

bool IsLoadable(Tag tag) {
  return (tag >= Tag::kInteger && tag <= Tag::kString) || tag == Tag::kMethodHandle ||
         tag == Tag::kMethodType || tag == Tag::kDynamic;
}

Tag TagOfConstantValue(std::string_view descriptor) {
  switch (TypeOf(descriptor[0])) {
    case BasicType::kLong:
      return Tag::kLong;
    case BasicType::kFloat:
      return Tag::kFloat;
    case BasicType::kDouble:
      return Tag::kDouble;
    case BasicType::kReference:
      return descriptor == "Ljava/lang/String;" ? Tag::kString : Tag::kNone;
    default:
      return Tag::kInteger;
  }
}

}  // namespace

struct FormatChecker::AttributeRule {
  std::string_view name;
  int places;
  bool (FormatChecker::*read)(ByteReader&);
  bool repeatable = false;
};

bool FormatChecker::CheckAttributes(ByteReader& in, Place place) {
  using C = FormatChecker;
  constexpr int kDeclarations = kClass | kField | kMethod | kComponent;
  static constexpr AttributeRule kRules[] = {
      {"Code", kMethod, &C::ReadCode},
      {"LineNumberTable", kCode, &C::ReadLineNumbers, true},
      {"LocalVariableTable", kCode, &C::ReadLocalVariables, true},
      {"LocalVariableTypeTable", kCode, &C::ReadLocalVariableTypes, true},
      {"StackMapTable", kCode, &C::ReadAnything},
      {"ConstantValue", kField, &C::ReadConstantValue},
      {"Exceptions", kMethod, &C::ReadClasses, true},
      {"MethodParameters", kMethod, &C::ReadMethodParameters},
      {"Signature", kDeclarations, &C::ReadText},
      {"Synthetic", kClass | kField | kMethod, &C::ReadNothing, true},
      {"Deprecated", kClass | kField | kMethod, &C::ReadNothing, true},
      {"SourceFile", kClass, &C::ReadText},
      {"SourceDebugExtension", kClass, &C::ReadAnything},
      {"InnerClasses", kClass, &C::ReadInnerClasses},
      {"EnclosingMethod", kClass, &C::ReadEnclosingMethod},
      {"BootstrapMethods", kClass, &C::ReadBootstrapMethods},
      {"NestHost", kClass, &C::ReadNestHost},
      {"NestMembers", kClass, &C::ReadClasses},
      {"PermittedSubclasses", kClass, &C::ReadPermittedSubclasses},
      {"Record", kClass, &C::ReadRecord},
      {"AnnotationDefault", kMethod, &C::ReadAnything},
      {"RuntimeVisibleAnnotations", kDeclarations, &C::ReadAnything},
      {"RuntimeInvisibleAnnotations", kDeclarations, &C::ReadAnything},
      {"RuntimeVisibleTypeAnnotations", kDeclarations, &C::ReadAnything},
      {"RuntimeInvisibleTypeAnnotations", kDeclarations, &C::ReadAnything},
      {"RuntimeVisibleParameterAnnotations", kMethod, &C::ReadAnything},
      {"RuntimeInvisibleParameterAnnotations", kMethod, &C::ReadAnything},
  };
  bool seen[std::size(kRules)] = {};
  for (int count = in.U16(); count > 0; --count) {
    const uint16_t name_index = in.U16();
    ByteReader body(in.Bytes(in.U32()));
    if (in.truncated() || !Expect(name_index, Tag::kUtf8)) return false;
    const std::string_view name = pool_.Utf8(name_index);
    size_t i = 0;
    while (i < std::size(kRules) && kRules[i].name != name) ++i;
    if (i == std::size(kRules) || (kRules[i].places & place) == 0 ||
        !IsAttributeDefined(name, file_.major_version)) {
      continue;
    }
    if (seen[i] && !kRules[i].repeatable)
      return Fail(std::string("Multiple '").append(name) + "' attributes");
    seen[i] = true;
    const bool valid = (this->*kRules[i].read)(body);
    if (body.truncated() || (valid && !body.finished())) {
      return Fail(std::string("Wrong ").append(name) + " attribute length");
    }
    if (!valid) return false;
  }
  return true;
}

bool FormatChecker::ReadAnything(ByteReader& in) { return in.Skip(in.remaining()); }

bool FormatChecker::ReadNothing(ByteReader& in) { return true; }

bool FormatChecker::ReadText(ByteReader& in) { return Expect(in.U16(), Tag::kUtf8); }

bool FormatChecker::ReadClass(ByteReader& in) { return Expect(in.U16(), Tag::kClass); }

bool FormatChecker::ReadClasses(ByteReader& in) {
  for (int count = in.U16(); count > 0; --count) {
    if (!ReadClass(in)) return false;
  }
  return true;
}

bool FormatChecker::ReadConstantValue(ByteReader& in) {
  if ((member_->access & kAccStatic) == 0) return ReadAnything(in);
  const Tag tag = pool_.tag(in.U16());
  return (tag != Tag::kNone && tag == TagOfConstantValue(pool_.Utf8(member_->descriptor))) ||
         Fail("Inconsistent constant value type");
}

bool FormatChecker::ReadCode(ByteReader& in) {
  in.Skip(2);
  max_locals_ = in.U16();
  code_length_ = in.U32();
  line_count_ = 0;
  if (code_length_ == 0 || code_length_ > UINT16_MAX) {
    return Fail("Invalid method Code length " + std::to_string(code_length_));
  }
  if (ArgumentSlots(*member_) > max_locals_) return Fail("Arguments can't fit into locals");
  in.Skip(code_length_);
  for (int count = in.U16(); count > 0; --count) {
    const ExceptionHandler entry = {in.U16(), in.U16(), in.U16(), in.U16()};
    if (entry.start >= entry.end || entry.end > code_length_)
      return Fail("Illegal exception table range");
    if (entry.handler >= code_length_) return Fail("Illegal exception table handler");
    if (!ExpectOrZero(entry.catch_type, Tag::kClass)) return false;
  }
  return CheckAttributes(in, kCode);
}

bool FormatChecker::ReadLineNumbers(ByteReader& in) {
  for (int count = in.U16(); count > 0; --count) {
    if (in.U16() >= code_length_) return Fail("Invalid pc in LineNumberTable");
    // There is a limit because they are searched for every frame of every stack trace.
    if (++line_count_ > UINT16_MAX) return Fail("More than 65,535 line numbers for one method");
    if (!in.Skip(2)) return false;
  }
  return true;
}

bool FormatChecker::ReadVariables(ByteReader& in, bool generic) {
  for (int count = in.U16(); count > 0; --count) {
    const uint32_t start = in.U16();
    const uint32_t end = start + in.U16();
    const uint16_t name = in.U16();
    const uint16_t type = in.U16();
    const uint32_t local = in.U16();
    if (start >= code_length_ || end > code_length_)
      return Fail("Invalid pc in LocalVariableTable");
    if (!ExpectText(name, Use::kFieldName) ||
        !(generic ? Expect(type, Tag::kUtf8) : ExpectText(type, Use::kFieldDescriptor))) {
      return false;
    }
    if (local + (generic ? 1 : SlotCount(TypeOf(pool_.Utf8(type)[0]))) > max_locals_) {
      return Fail("Invalid index " + std::to_string(local) + " in LocalVariableTable");
    }
  }
  return true;
}

// The names are not checked here. Reflection reports a bad one, as MalformedParametersException.
bool FormatChecker::ReadMethodParameters(ByteReader& in) { return in.Skip(size_t{in.U8()} * 4); }

bool FormatChecker::ReadInnerClasses(ByteReader& in) {
  for (int count = in.U16(); count > 0; --count) {
    const uint16_t inner = in.U16();
    const uint16_t outer = in.U16();
    if (!Expect(inner, Tag::kClass) || (outer != 0 && !ExpectInstanceClass(outer, "outer class")) ||
        !ExpectOrZero(in.U16(), Tag::kUtf8) || !CheckClassFlags(in.U16())) {
      return false;
    }
    if (inner == outer) return Fail("Class is both outer and inner class");
  }
  return true;
}

bool FormatChecker::ReadEnclosingMethod(ByteReader& in) {
  return ReadClass(in) && ExpectOrZero(in.U16(), Tag::kNameAndType);
}

bool FormatChecker::ReadBootstrapMethods(ByteReader& in) {
  bootstrap_count_ = in.U16();
  for (uint32_t i = 0; i < bootstrap_count_; ++i) {
    if (!Expect(in.U16(), Tag::kMethodHandle)) return false;
    for (int count = in.U16(); count > 0; --count) {
      if (!IsLoadable(pool_.tag(in.U16())))
        return Fail("A bootstrap argument has bad constant type");
    }
  }
  return true;
}

bool FormatChecker::CheckBootstrapIndices() {
  for (uint32_t i = 1; i < pool_.size(); ++i) {
    const bool dynamic = pool_.tag(i) == Tag::kDynamic || pool_.tag(i) == Tag::kInvokeDynamic;
    if (dynamic && pool_.Owner(i) >= bootstrap_count_) {
      return Fail("Missing bootstrap method for constant pool index " + std::to_string(i));
    }
  }
  return true;
}

bool FormatChecker::ReadNestHost(ByteReader& in) {
  if (FindAttribute(pool_, &bytes_[file_.attributes], "NestMembers")) {
    return Fail("Conflicting NestHost and NestMembers attributes");
  }
  return ReadClass(in);
}

bool FormatChecker::ReadPermittedSubclasses(ByteReader& in) {
  if ((file_.access & kAccFinal) != 0) return Fail("PermittedSubclasses attribute in final class");
  return ReadClasses(in);
}

bool FormatChecker::ReadRecord(ByteReader& in) {
  for (int count = in.U16(); count > 0; --count) {
    const uint16_t name = in.U16();
    if (!CheckFieldSignature(name, in.U16()) || !CheckAttributes(in, kComponent)) return false;
  }
  return true;
}

}  // namespace gangway::classfile
