// The binding table: every class, field and method of OpenJDK's library that C++ uses by name.
// The build holds it against the library (check.h), so a name that has gone is an error there and
// not in a running VM. The methods that C++ implements are listed beside their functions instead
// (runtime/jdk/natives/native.h), and are checked in the same way.
//
// Each row makes a constant in the namespace jdk, for use with access.h:
//
//   GW_CLASS(Thread, "java/lang/Thread")                            jdk::kThread
//   GW_THROWABLE(IOException, "java/io/IOException")                a class that Throw can make
//   GW_FIELD(Thread, Priority, "priority", "I")                     jdk::kThreadPriority
//   GW_STATIC_FIELD(System, Props, "props", "Ljava/util/Properties;")
//   GW_INJECTED_FIELD(Class, Id, "vmClass", "I")                    added by the VM to the class
//   GW_METHOD(Thread, Exit, "exit", "()V")                          calls exactly this method
//   GW_VIRTUAL_METHOD(Thread, Run, "run", "()V")                    calls the receiver's override
//   GW_UNTYPED_METHOD(Stamped, Cancel, ...)                         its parameters differ by release
//   GW_STATIC_METHOD(System, InitPhase1, "initPhase1", "()V")
//   GW_CONSTRUCTOR(ThreadGroup, System, "()V")                      jdk::kNewThreadGroupSystem
//
// A member is listed under the class that declares it. A row may end in what differs between the
// releases (release.h):
//
//   GW_FIELD(Thread, Target, "target", "Ljava/lang/Runnable;", kOnlyIn17)
//   GW_FIELD(Thread, Blocker, "blocker", "Ljava/lang/Object;", In25("obstacle", "Ljava/lang/Object;"))
//
// The members of a class that a release lacks need no such mark. In25 is for a member that does the
// same job under another name or descriptor. The users of a row that is kInSomeUpdates must be able
// to do without it.
//
// Whoever includes this file defines GW_ROW(constant, kind, class, name, descriptor[, variation]).

#define GW_CLASS(type, name, ...) GW_ROW(k##type, kClass, k##type, name, "", __VA_ARGS__)
#define GW_THROWABLE(type, name, ...) GW_ROW(k##type, kThrowable, k##type, name, "", __VA_ARGS__)
#define GW_MEMBER_ROW(kind, type, member, name, descriptor, ...) \
  GW_ROW(k##type##member, kind, k##type, name, descriptor, __VA_ARGS__)
#define GW_FIELD(...) GW_MEMBER_ROW(kField, __VA_ARGS__)
#define GW_STATIC_FIELD(...) GW_MEMBER_ROW(kStaticField, __VA_ARGS__)
#define GW_INJECTED_FIELD(...) GW_MEMBER_ROW(kInjectedField, __VA_ARGS__)
#define GW_METHOD(...) GW_MEMBER_ROW(kMethod, __VA_ARGS__)
#define GW_UNTYPED_METHOD(...) GW_MEMBER_ROW(kUntypedMethod, __VA_ARGS__)
#define GW_VIRTUAL_METHOD(...) GW_MEMBER_ROW(kVirtualMethod, __VA_ARGS__)
#define GW_STATIC_METHOD(...) GW_MEMBER_ROW(kStaticMethod, __VA_ARGS__)
#define GW_CONSTRUCTOR(type, which, descriptor, ...) \
  GW_ROW(kNew##type##which, kConstructor, k##type, "<init>", descriptor, __VA_ARGS__)

#include "runtime/jdk/bindings/table/boot.inc"
#include "runtime/jdk/bindings/table/continuations.inc"
#include "runtime/jdk/bindings/table/core.inc"
#include "runtime/jdk/bindings/table/engine.inc"
#include "runtime/jdk/bindings/table/hosts.inc"
#include "runtime/jdk/bindings/table/intrinsics.inc"
#include "runtime/jdk/bindings/table/invoke.inc"
#include "runtime/jdk/bindings/table/io.inc"
#include "runtime/jdk/bindings/table/lang.inc"
#include "runtime/jdk/bindings/table/management.inc"
#include "runtime/jdk/bindings/table/memory.inc"
#include "runtime/jdk/bindings/table/net.inc"
#include "runtime/jdk/bindings/table/reflect.inc"
#include "runtime/jdk/bindings/table/threads.inc"
#include "runtime/jdk/bindings/table/templates.inc"

#undef GW_CLASS
#undef GW_THROWABLE
#undef GW_MEMBER_ROW
#undef GW_FIELD
#undef GW_STATIC_FIELD
#undef GW_INJECTED_FIELD
#undef GW_METHOD
#undef GW_UNTYPED_METHOD
#undef GW_VIRTUAL_METHOD
#undef GW_STATIC_METHOD
#undef GW_CONSTRUCTOR
