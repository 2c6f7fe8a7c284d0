#include "runtime/jdk/releases/lent_scope.h"

#include "runtime/classfile/class_writer.h"
#include "runtime/classfile/versions.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/foreign/segments.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::ClassWriter;
using classfile::CodeBuilder;

constexpr std::string_view kScopeIn17 = "jdk/internal/misc/LentMemory";
constexpr std::string_view kRevokedIn17 = "revoked";
// It is in the package of its superclass, which is not public.
constexpr std::string_view kSessionIn25 = "jdk/internal/foreign/LentSession";

bool Is17(JavaThread& thread) { return jdk::ReleaseOf(thread) == jdk::Release::k17; }

void Implement(ClassWriter& writer, jdk::AnyMethodBinding method, const CodeBuilder& code) {
  const jdk::Row& row = jdk::RowOf(method.id);
  writer.AddMethod(classfile::kAccPublic, row.name, row.descriptor, code);
}

// A channel acquires the scope for as long as its I/O blocks, and revoking could not wait for that.
void RefuseToBeAcquired(ClassWriter& writer, jdk::AnyMethodBinding acquire) {
  CodeBuilder refuse(3, 1);
  refuse.Op(Bytecode::kNew, writer.Class(kUnsupportedOperationException))
      .Op(Bytecode::kDup)
      .Op(Bytecode::kLdc, writer.String("A channel cannot use the host's buffer: copy it first"))
      .Op(Bytecode::kInvokespecial,
          writer.MethodRef(kUnsupportedOperationException, "<init>", "(Ljava/lang/String;)V"))
      .Op(Bytecode::kAthrow);
  Implement(writer, acquire, refuse);
}

std::vector<uint8_t> WriteScopeFor17() {
  // In a class file of Java 5, a branch verifies without a stack map.
  ClassWriter writer(kScopeIn17, jdk::kMemorySegmentProxy,
                     classfile::kAccPublic | classfile::kAccSuper, classfile::kJava5);
  writer.AddInterface(jdk::kMemoryScope);
  writer.AddField(classfile::kAccPrivate | classfile::kAccVolatile, kRevokedIn17, "Z");
  Implement(writer, jdk::kMemorySegmentProxyScope,
            CodeBuilder(1, 1).Load(BasicType::kReference, 0).Return(BasicType::kReference));
  // A scope with no owner is shared, and the library refuses to give out the address of its memory.
  Implement(writer, jdk::kMemoryScopeOwnerThread,
            CodeBuilder(1, 1).Op(Bytecode::kAconstNull).Return(BasicType::kReference));

  const jdk::Row& error = jdk::RowOf(jdk::kScopedAccessErrorInstance.id);
  CodeBuilder check(1, 1);
  check.Load(BasicType::kReference, 0)
      .Op(Bytecode::kGetfield, writer.FieldRef(kScopeIn17, kRevokedIn17, "Z"));
  CodeBuilder::Label valid = check.Branch(Bytecode::kIfeq);
  check.Op(Bytecode::kGetstatic,
           writer.FieldRef(jdk::kScopedAccessError, error.name, error.descriptor));
  check.Op(Bytecode::kAthrow).Bind(valid).Return(BasicType::kVoid);
  Implement(writer, jdk::kMemoryScopeCheckValid, check);
  RefuseToBeAcquired(writer, jdk::kMemoryScopeAcquire);
  return writer.Finish();
}

// Like the global session, it cannot be closed from Java and has nothing to free. But with its
// fields zero it is open and shared, so the library refuses to give out the address of its memory.
std::vector<uint8_t> WriteSessionFor25() {
  ClassWriter writer(kSessionIn25, jdk::kGlobalSession,
                     classfile::kAccFinal | classfile::kAccSuper);
  RefuseToBeAcquired(writer, jdk::kMemorySessionAcquire);
  return writer.Finish();
}

}  // namespace

std::string_view LentScopeClassName(JavaThread& thread) {
  return Is17(thread) ? kScopeIn17 : kSessionIn25;
}

std::vector<uint8_t> WriteLentScopeClass(JavaThread& thread) {
  return Is17(thread) ? WriteScopeFor17() : WriteSessionFor25();
}

Object* SegmentInLentScope(JavaThread& thread, Handle scope, int64_t address, int64_t length) {
  if (Is17(thread)) return *scope;
  return Call(thread, jdk::kSegmentFactoriesAtAddress, address, length, scope).reference;
}

void CloseLentScope(JavaThread& thread, Object* scope) {
  if (Is17(thread)) {
    SetField<bool>(thread, scope, thread.ClassOf(scope).FindField(kRevokedIn17, "Z")->offset, true);
  } else {
    SetField(thread, scope, jdk::kMemorySessionState, kSessionClosed);
  }
}

}  // namespace gangway
