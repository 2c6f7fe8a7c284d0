#include "runtime/jdk/invoke/conversions.h"

#include "base/text.h"
#include "runtime/jdk/by_name.h"
#include "runtime/link/load/class_loading.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::CodeBuilder;

bool AddWidening(CodeBuilder& code, BasicType from, BasicType to) {
  using enum BasicType;
  if (!classfile::Widens(from, to)) return false;
  if (from == to || to <= kInt) return true;
  if (from == kFloat) {
    code.Op(Bytecode::kF2d);
  } else if (from == kLong) {
    code.Op(to == kFloat ? Bytecode::kL2f : Bytecode::kL2d);
  } else {
    code.Op(to == kLong ? Bytecode::kI2l : to == kFloat ? Bytecode::kI2f : Bytecode::kI2d);
  }
  return true;
}

}  // namespace

Class* AddBoxing(GeneratedClass& out, CodeBuilder& code, BasicType type) {
  const std::string_view box = classfile::BoxOf(type);
  code.Op(
      Bytecode::kInvokestatic,
      out.LibraryMethod(box, "valueOf", Cat('(', classfile::DescriptorOf(type), ")L", box, ';')));
  return out.thread().has_exception() ? nullptr : RequireBootClass(out.thread(), box);
}

bool AddConversion(GeneratedClass& out, CodeBuilder& code, const Class& from, const Class& to,
                   bool may_cast) {
  if (from.is_primitive()) {
    if (to.is_primitive()) return AddWidening(code, from.type, to.type);
    const Class* box = AddBoxing(out, code, from.type);
    return box != nullptr && box->IsSubtypeOf(to);
  }
  if (!to.is_primitive()) {
    if (from.IsSubtypeOf(to)) return true;
    code.Op(Bytecode::kCheckcast, out.Refer(to));
    return may_cast;
  }
  BasicType unboxed = classfile::TypeBoxedBy(from.name());
  std::string_view owner = from.name();
  if (unboxed == BasicType::kReference) {
    if (!may_cast) return false;
    unboxed = to.type;
    const bool is_number = unboxed != BasicType::kBoolean && unboxed != BasicType::kChar;
    owner = is_number ? "java/lang/Number" : classfile::BoxOf(unboxed);
    code.Op(Bytecode::kCheckcast, out.LibraryClass(owner));
  }
  code.Op(Bytecode::kInvokevirtual,
          out.LibraryMethod(owner, Cat(classfile::KeywordOf(unboxed), "Value"),
                            Cat("()", classfile::DescriptorOf(unboxed))));
  return AddWidening(code, unboxed, to.type);
}

}  // namespace gangway
