// A lent buffer is a DirectByteBuffer whose segment is an instance of a generated
// class. Views inherit the segment, and the library checks its scope at each access.
#include <vector>

#include "runtime/api/calls/entry.h"
#include "runtime/api/values/values.h"
#include "runtime/classfile/class_writer.h"
#include "runtime/classfile/versions.h"
#include "runtime/jdk/by_name.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/thread/scoped_access.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

constexpr std::string_view kSegment = "jdk/internal/misc/LentMemory";
constexpr std::string_view kScope = "jdk/internal/misc/ScopedMemoryAccess$Scope";
constexpr std::string_view kRevoked = "revoked";

std::vector<uint8_t> WriteSegmentClass() {
  using classfile::Bytecode;
  using classfile::CodeBuilder;
  using classfile::kAccPublic;
  // In that version a branch verifies without a stack map.
  classfile::ClassWriter writer(kSegment, "jdk/internal/access/foreign/MemorySegmentProxy",
                                kAccPublic | classfile::kAccSuper, classfile::kJava5);
  writer.AddInterface(kScope);
  writer.AddField(classfile::kAccPrivate | classfile::kAccVolatile, kRevoked, "Z");
  writer.AddMethod(kAccPublic, "scope", Cat("()L", kScope, ";"),
                   CodeBuilder(1, 1).Load(BasicType::kReference, 0).Return(BasicType::kReference));
  // With no owner it is shared, and the library refuses to give out its address.
  writer.AddMethod(kAccPublic, "ownerThread", "()Ljava/lang/Thread;",
                   CodeBuilder(1, 1).Op(Bytecode::kAconstNull).Return(BasicType::kReference));

  std::string error = Cat(kScope, "$ScopedAccessError");
  CodeBuilder check(1, 1);
  check.Load(BasicType::kReference, 0)
      .Op(Bytecode::kGetfield, writer.FieldRef(kSegment, kRevoked, "Z"));
  CodeBuilder::Label valid = check.Branch(Bytecode::kIfeq);
  check.Op(Bytecode::kGetstatic, writer.FieldRef(error, "INSTANCE", Cat("L", error, ";")));
  check.Op(Bytecode::kAthrow).Bind(valid).Return(BasicType::kVoid);
  writer.AddMethod(kAccPublic, "checkValidState", "()V", check);

  // A channel would keep the memory for as long as its I/O blocks.
  CodeBuilder refuse(3, 1);
  refuse.Op(Bytecode::kNew, writer.Class(kUnsupportedOperationException))
      .Op(Bytecode::kDup)
      .Op(Bytecode::kLdc, writer.String("A channel cannot use the host's buffer: copy it first"))
      .Op(Bytecode::kInvokespecial,
          writer.MethodRef(kUnsupportedOperationException, "<init>", "(Ljava/lang/String;)V"))
      .Op(Bytecode::kAthrow);
  writer.AddMethod(kAccPublic, "acquire", Cat("()L", kScope, "$Handle;"), refuse);
  return writer.Finish();
}

Object* NewSegment(JavaThread& thread) {
  LoaderData& boot = *thread.universe().boot_loader;
  Class* type = FindLoadedClass(thread, boot, kSegment);
  if (type == nullptr) {
    Local mirror(thread);
    DefineClass(thread, boot, {.bytes = WriteSegmentClass(), .flags = Class::kTrusted}, mirror);
    type = FindLoadedClass(thread, boot, kSegment);  // Another thread may have won.
    if (type == nullptr) return nullptr;
    thread.TakeException();
  }
  return InitializeClass(thread, *type) ? NewObject(thread, *type) : nullptr;
}

}  // namespace

GW_EXPORT gw_error* gw_buffer_lend(gw_vm* vm, void* memory, size_t length, gw_access access,
                                   gw_local* buffer, gw_loan* loan) {
  GW_CLEAR(buffer);
  GW_CLEAR(loan);
  GW_REQUIRE(memory);
  GW_TRY(CheckArrayLength(length));
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    if (context.locals.is_full()) return context.TooManyLocals();
    Local segment(thread, NewSegment(thread));
    if (!segment) return nullptr;
    Local made(thread,
               Construct(thread, "java/nio/DirectByteBuffer",
                         "(JILjava/lang/Object;Ljdk/internal/access/foreign/MemorySegmentProxy;)V",
                         reinterpret_cast<int64_t>(memory), static_cast<int32_t>(length), nullptr,
                         segment));
    if (made && access != GW_READ_WRITE) {
      made.set(CallVirtual(thread, made, "asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;").reference);
    }
    if (!made) return nullptr;
    GW_TRY(AddToRootTable(thread, vm->loans, gc::RootKind::kStrong, *segment, loan->id));
    return context.NewLocal(*made, *buffer);
  });
}

GW_EXPORT gw_error* gw_buffer_revoke(gw_vm* vm, gw_loan loan) {
  auto revoke = [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    Object* segment = nullptr;
    GW_TRY(ReadRootTable(thread, vm->loans, "gw_loan", loan.id, segment));
    SetField<bool>(thread, segment, kRevoked, true);
    AwaitScopedAccesses(thread);
    return RemoveFromRootTable(thread, vm->loans, "gw_loan", loan.id);
  };
  return Enter(vm, revoke, {.inspects = true});
}

}  // namespace gangway
