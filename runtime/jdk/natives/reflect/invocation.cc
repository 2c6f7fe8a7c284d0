// The natives behind Method.invoke and Constructor.newInstance. The library has checked access
// before it calls them. They check and unbox the arguments, make the call, and wrap whatever it
// throws. 17 makes all its calls this way, and 25 only those that no method handle can make; for
// the rest see runtime/jdk/invoke/reflective_calls.cc.
#include <array>
#include <cstdint>

#include "base/text.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boxing.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/natives/reflect/widening.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

constexpr size_t kMaxArgumentSlots = 256;

// Makes the pending exception the cause of an InvocationTargetException. The error that unwinds a
// terminated thread stays as it is.
void WrapException(JavaThread& thread) {
  if (thread.termination() != Termination::kNone) return;
  Local cause(thread, thread.TakeException());
  Object* wrapper = Construct(thread, jdk::kNewInvocationTargetExceptionWithCause, cause);
  if (wrapper != nullptr) thread.exception = wrapper;
}

// Copies an array of arguments to `slots`, as the classes in the array `types`. Gives null, or the
// message of the IllegalArgumentException to throw.
const char* UnpackArguments(JavaThread& thread, Object* types, Object* arguments, Slot* slots) {
  const NoSafepointScope no_safepoint(thread);
  if (types->length() != (arguments == nullptr ? 0 : arguments->length()))
    return "wrong number of arguments";
  for (int32_t i = 0; i < types->length(); ++i) {
    const Class& type = ClassOfMirror(thread, GetElement(thread, types, i));
    Object* argument = GetElement(thread, arguments, i);
    bool fits = false;
    if (!type.is_primitive()) {
      fits = argument == nullptr || thread.ClassOf(argument).IsSubtypeOf(type);
      *slots = Slot::Of(argument);
    } else if (argument == nullptr) {
      return "";
    } else {
      fits = Widen(Unbox(thread, argument, *slots), type.type, *slots);
    }
    if (!fits) return "argument type mismatch";
    slots += classfile::SlotCount(type.type);
  }
  return nullptr;
}

Slot CallUnpacked(JavaThread& thread, Method& method, Handle receiver, Object* types,
                  Handle arguments) {
  std::array<Slot, kMaxArgumentSlots> slots;  // NOLINT(*-member-init): only those in use are set.
  slots[0] = Slot::Of(*receiver);
  if (const char* fault =
          UnpackArguments(thread, types, *arguments, &slots[method.is_static() ? 0 : 1])) {
    Throw(thread, kIllegalArgumentException, fault);
    return {};
  }
  Slot result = Invoke(thread, method, {slots.data(), method.argument_slots});
  if (thread.has_exception()) WrapException(thread);
  return result;
}

Object* InvokeMethod(JavaThread& thread, Handle reflected, Handle receiver, Handle arguments) {
  Method* method = &MethodOfReflected(thread, *reflected);
  if (!method->holder->is_initialized() && !InitializeClass(thread, *method->holder))
    return nullptr;
  if (!method->is_static()) {
    if (!receiver) return Throw(thread, kNullPointerException);
    Class& type = thread.ClassOf(*receiver);
    if (!type.IsSubtypeOf(*method->holder)) {
      return Throw(thread, kIllegalArgumentException,
                   "object is not an instance of declaring class");
    }
    if (!IsStaticallyBound(*method)) method = SelectMethod(thread, type, *method);
    if (method == nullptr) {
      WrapException(thread);
      return nullptr;
    }
  }
  Slot result = CallUnpacked(thread, *method, receiver,
                             GetField(thread, *reflected, jdk::kMethodParameters), arguments);
  return thread.has_exception() ? nullptr : Box(thread, method->type, result);
}

Object* NewInstance(JavaThread& thread, Handle reflected, Handle arguments) {
  Method& constructor = ConstructorOfReflected(thread, *reflected);
  Class& type = *constructor.holder;
  if (!type.is_initialized() && !InitializeClass(thread, type)) return nullptr;
  Local object(thread, NewObject(thread, type));
  if (!object) return nullptr;
  CallUnpacked(thread, constructor, object,
               GetField(thread, *reflected, jdk::kConstructorParameters), arguments);
  return thread.has_exception() ? nullptr : *object;
}

// A call of MethodHandle.invoke or invokeExact is linked to other code, so only reflection reaches
// the natives themselves.
template <bool kExact>
void RefuseReflectiveCall(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException,
        Cat("MethodHandle.invoke", kExact ? "Exact" : "", " cannot be invoked reflectively"));
}

// After this many calls of a method, the library would generate a class to call it, in place of
// these natives. An interpreter gains nothing from that.
int32_t InflationThreshold(JavaThread& /*thread*/) { return INT32_MAX; }

}  // namespace

NativeTable InvocationNatives() {
  constexpr std::string_view kHandle = jdk::kMethodHandle;
  constexpr std::string_view kPolymorphic = "([Ljava/lang/Object;)Ljava/lang/Object;";
  static constexpr NativeEntry kEntries[] = {
      Native<InvokeMethod>(
          "jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0",
          "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
          jdk::kOnlyIn17),
      Native<NewInstance>("jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0",
                          "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;",
                          jdk::kOnlyIn17),
      Native<InvokeMethod>(
          "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "invoke0",
          "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
          jdk::kOnlyIn25),
      Native<NewInstance>(
          "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "newInstance0",
          "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", jdk::kOnlyIn25),
      Native<RefuseReflectiveCall<false>>(kHandle, "invoke", kPolymorphic),
      Native<RefuseReflectiveCall<true>>(kHandle, "invokeExact", kPolymorphic),
      Leaf<InflationThreshold>("jdk/internal/reflect/ReflectionFactory", "inflationThreshold",
                               "()I", jdk::kOnlyIn17),
  };
  return kEntries;
}

}  // namespace gangway
