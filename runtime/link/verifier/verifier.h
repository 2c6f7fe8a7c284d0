// The bytecode verifier (JVMS 4.10). The interpreter checks no types as it runs, and the collectors
// trust its reference maps, so this is what keeps a guest's code within the heap.
//
// Each method first passes structure.h, the rules that need no types. Then type_machine.h runs its
// instructions on types instead of values. That is driven by type_checker.h if the class has stack
// maps, and otherwise by type_inference.h.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_VERIFIER_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_VERIFIER_H_

namespace gangway {

class JavaThread;
struct Class;

// Proves that every method of `type` is type-safe, or throws. It may load classes, and initialises
// none. Unreachable code has its operands checked too, but in a class without stack maps its types
// are not.
[[nodiscard]] bool VerifyClass(JavaThread& thread, Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_VERIFIER_H_
