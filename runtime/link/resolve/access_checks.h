// Access control (JVMS 5.4.4). With Effort::kFull a refusal throws
// IllegalAccessError; with kIfLoaded, false may also mean "cannot tell yet".
#ifndef GANGWAY_RUNTIME_LINK_RESOLVE_ACCESS_CHECKS_H_
#define GANGWAY_RUNTIME_LINK_RESOLVE_ACCESS_CHECKS_H_

#include "runtime/link/resolve/resolution.h"
#include "runtime/object/class.h"

namespace gangway {

[[nodiscard]] bool CheckClassAccess(JavaThread& thread, Class& from, Class& target, Effort effort);
// `named` is the class through which the member was referred to.
[[nodiscard]] bool CheckFieldAccess(JavaThread& thread, Class& from, Class& named, Field& field,
                                    Effort effort);
[[nodiscard]] bool CheckMethodAccess(JavaThread& thread, Class& from, Class& named, Method& method,
                                     Effort effort);
// Checks that a class being defined may extend and implement what it names: access, sealing, and
// final classes and methods.
[[nodiscard]] bool CheckSupertypes(JavaThread& thread, Class& type);

// The class itself when it names no valid host. Null only after a VM error.
Class* NestHostOf(JavaThread& thread, Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_RESOLVE_ACCESS_CHECKS_H_
