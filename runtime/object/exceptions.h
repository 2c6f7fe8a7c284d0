// Throws Java exceptions from C++. Throwing only makes an exception pending on the thread. Each
// caller then returns a failure in turn, until the engine sees it and looks for a handler.
#ifndef GANGWAY_RUNTIME_OBJECT_EXCEPTIONS_H_
#define GANGWAY_RUNTIME_OBJECT_EXCEPTIONS_H_

#include <string>
#include <string_view>

#include "runtime/object/handle.h"

namespace gangway {

#define GW_JAVA_LANG(name) inline constexpr std::string_view k##name = "java/lang/" #name;
#include "runtime/object/java_lang_throwables.inc"
#undef GW_JAVA_LANG

// What a function that has just thrown returns: false, or any null pointer.
struct Thrown {
  operator bool() const { return false; }  // NOLINT(google-explicit-constructor)
  template <typename T>
  operator T*() const {  // NOLINT(google-explicit-constructor)
    return nullptr;
  }
};

// Each leaves an exception pending: the one asked for, or what making it threw.
// `type` names a class of the boot loader. An empty message gives a null one.
Thrown Throw(JavaThread& thread, std::string_view type, std::string_view message = {});
// The pending exception, if any, becomes the cause of the new one.
Thrown ThrowWithCause(JavaThread& thread, std::string_view type, std::string_view message);
// These two run no Java code, so that they work when the heap or the stack is full.
Thrown ThrowOutOfMemory(JavaThread& thread, std::string_view what);
Thrown ThrowStackOverflow(JavaThread& thread);

// For an allocation of `bytes` that the heap refused.
Thrown ThrowHeapExhausted(JavaThread& thread, size_t bytes);
// Makes the error pending with which a terminated thread unwinds.
Thrown ThrowTermination(JavaThread& thread);
// Makes the errors that must exist before they are needed. Their classes are initialised.
[[nodiscard]] bool PreallocateErrors(JavaThread& thread);

// Whether the pending exception is of the boot class with this name, or of a
// subclass. Never true in a terminated thread.
bool IsPending(JavaThread& thread, std::string_view type);
// "java.lang.Error: message", without running Java code.
std::string DescribeThrowable(JavaThread& thread, Object* throwable);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_EXCEPTIONS_H_
