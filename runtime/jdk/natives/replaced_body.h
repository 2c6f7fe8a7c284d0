// Lets a native that replaces a Java body leave the unusual cases to that body.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REPLACED_BODY_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REPLACED_BODY_H_

#include "runtime/jdk/natives/native.h"
#include "runtime/object/slot.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Takes what a NativeFunction (registry.h) is given, and runs the method's bytecode on it.
Slot RunReplacedBody(JavaThread& thread, Slot* arguments, const void* method);

// Makes a NativeFunction of `kTry`, which has the signature of a native (native.h) and returns a
// reference. Where that gives null and has thrown nothing, the Java body runs.
template <auto kTry>
Slot TryBeforeReplacedBody(JavaThread& thread, Slot* arguments, const void* method) {
  const Slot result = glue::CallNative<kTry>(thread, arguments, method);
  if (result.reference != nullptr || thread.has_exception()) return result;
  return RunReplacedBody(thread, arguments, method);
}

// As Native, for such a function.
template <auto kTry>
constexpr NativeEntry NativeOrJava(std::string_view type, std::string_view name,
                                   std::string_view descriptor, jdk::Presence presence) {
  NativeEntry entry = Native<kTry>(type, name, descriptor, presence);
  entry.native = TryBeforeReplacedBody<kTry>;
  return entry;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REPLACED_BODY_H_
