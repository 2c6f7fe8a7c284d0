#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_VERIFIER_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_VERIFIER_H_

namespace gangway {

class JavaThread;
struct Class;

// Proves that every method of `type` is type-safe (JVMS 4.10), or throws
// VerifyError. It may load classes, and initialises none. Code that no path
// reaches has valid operands too, but in a class without stack maps its types
// are unchecked.
[[nodiscard]] bool VerifyClass(JavaThread& thread, Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_VERIFIER_H_
