#include "runtime/jdk/invoke/conversions.h"

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boxing.h"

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
  const Boxing& boxing = BoxingOf(type);
  code.Op(Bytecode::kInvokestatic, out.LibraryMethod(boxing.value_of));
  return out.thread().has_exception() ? nullptr : RequireClass(out.thread(), boxing.box);
}

bool AddConversion(GeneratedClass& out, CodeBuilder& code, const Class& from, const Class& to,
                   bool may_cast) {
  GW_ASSERT(from.type != BasicType::kVoid && to.type != BasicType::kVoid);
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
  const BasicType unboxed = classfile::TypeBoxedBy(from.name());
  if (unboxed != BasicType::kReference) {
    code.Op(Bytecode::kInvokevirtual, out.LibraryMethod(BoxingOf(unboxed).unbox));
    return AddWidening(code, unboxed, to.type);
  }
  if (!may_cast) return false;
  const Boxing& boxing = BoxingOf(to.type);
  code.Op(Bytecode::kCheckcast, out.LibraryClass(boxing.general_box));
  code.Op(Bytecode::kInvokevirtual, out.LibraryMethod(boxing.general_unbox));
  return true;
}

}  // namespace gangway
