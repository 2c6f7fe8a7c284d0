#include "runtime/jdk/hosting/lent_memory.h"

#include <string_view>
#include <vector>

#include "runtime/classfile/class_writer.h"
#include "runtime/classfile/versions.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/scoped_access.h"

namespace gangway {
namespace {

// The generated class, and its one field.
constexpr std::string_view kSegment = "jdk/internal/misc/LentMemory";
constexpr std::string_view kRevoked = "revoked";

std::vector<uint8_t> WriteSegmentClass() {
  using classfile::Bytecode;
  using classfile::CodeBuilder;
  using classfile::kAccPublic;
  // In a class file of Java 5, a branch verifies without a stack map.
  classfile::ClassWriter writer(kSegment, jdk::kMemorySegmentProxy,
                                kAccPublic | classfile::kAccSuper, classfile::kJava5);
  auto implement = [&](jdk::AnyMethodBinding method, const CodeBuilder& code) {
    writer.AddMethod(kAccPublic, jdk::RowOf(method.id).name, jdk::RowOf(method.id).descriptor,
                     code);
  };
  writer.AddInterface(jdk::kMemoryScope);
  writer.AddField(classfile::kAccPrivate | classfile::kAccVolatile, kRevoked, "Z");
  implement(jdk::kMemorySegmentProxyScope,
            CodeBuilder(1, 1).Load(BasicType::kReference, 0).Return(BasicType::kReference));
  // A scope with no owner is shared, and the library refuses to give out the address of its memory.
  implement(jdk::kMemoryScopeOwnerThread,
            CodeBuilder(1, 1).Op(Bytecode::kAconstNull).Return(BasicType::kReference));

  const jdk::Row& error = jdk::RowOf(jdk::kScopedAccessErrorInstance.id);
  CodeBuilder check(1, 1);
  check.Load(BasicType::kReference, 0)
      .Op(Bytecode::kGetfield, writer.FieldRef(kSegment, kRevoked, "Z"));
  CodeBuilder::Label valid = check.Branch(Bytecode::kIfeq);
  check.Op(Bytecode::kGetstatic,
           writer.FieldRef(jdk::kScopedAccessError, error.name, error.descriptor));
  check.Op(Bytecode::kAthrow).Bind(valid).Return(BasicType::kVoid);
  implement(jdk::kMemoryScopeCheckValid, check);

  // A channel acquires the scope for as long as its I/O blocks, and revoking could not wait for
  // that.
  CodeBuilder refuse(3, 1);
  refuse.Op(Bytecode::kNew, writer.Class(kUnsupportedOperationException))
      .Op(Bytecode::kDup)
      .Op(Bytecode::kLdc, writer.String("A channel cannot use the host's buffer: copy it first"))
      .Op(Bytecode::kInvokespecial,
          writer.MethodRef(kUnsupportedOperationException, "<init>", "(Ljava/lang/String;)V"))
      .Op(Bytecode::kAthrow);
  implement(jdk::kMemoryScopeAcquire, refuse);
  return writer.Finish();
}

}  // namespace

Object* NewLentSegment(JavaThread& thread) {
  LoaderData& boot = *thread.universe().boot_loader;
  Class* type = FindLoadedClass(thread, boot, kSegment);
  if (type == nullptr) {
    Local mirror(thread);
    DefineClass(thread, boot, {.bytes = WriteSegmentClass(), .flags = Class::kTrusted}, mirror);
    // If another thread has defined the class first, that one serves, and the failure is dropped.
    type = FindLoadedClass(thread, boot, kSegment);
    if (type == nullptr) return nullptr;
    thread.TakeException();
  }
  return InitializeClass(thread, *type) ? NewObject(thread, *type) : nullptr;
}

Object* NewLentBuffer(JavaThread& thread, Handle segment, void* memory, int32_t length,
                      bool writable) {
  Local buffer(thread, Construct(thread, jdk::kNewDirectByteBufferOfSegment,
                                 reinterpret_cast<int64_t>(memory), length, nullptr, segment));
  if (!buffer || writable) return *buffer;
  return Call(thread, jdk::kDirectByteBufferAsReadOnly, buffer).reference;
}

void RevokeLentSegment(JavaThread& thread, Handle segment) {
  SetField<bool>(thread, *segment, thread.ClassOf(*segment).FindField(kRevoked, "Z")->offset, true);
  AwaitScopedAccesses(thread);
}

}  // namespace gangway
