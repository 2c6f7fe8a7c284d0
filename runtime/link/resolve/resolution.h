// Resolves the constants of a class (JVMS 5.4.3), with access checks. A result
// is cached in Class::resolved, and a linkage error is thrown again ever after.
#ifndef GANGWAY_RUNTIME_LINK_RESOLVE_RESOLUTION_H_
#define GANGWAY_RUNTIME_LINK_RESOLVE_RESOLUTION_H_

#include <cstdint>

#include "runtime/classfile/bytecodes.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// With kIfLoaded nothing is loaded, run or thrown, and no safepoint is reached:
// the result is null wherever that would be needed.
enum class Effort : uint8_t { kIfLoaded, kFull };

Class* ResolveClass(JavaThread& thread, Class& from, uint16_t index, Effort effort = Effort::kFull);
Field* ResolveField(JavaThread& thread, Class& from, uint16_t index, Effort effort = Effort::kFull);
Method* ResolveMethod(JavaThread& thread, Class& from, uint16_t index,
                      Effort effort = Effort::kFull);

// These add what the instruction `op` in `from` demands of the member. For
// invokespecial the result is the selected method.
Field* ResolveFieldAccess(JavaThread& thread, const Method& from, classfile::Bytecode op,
                          uint16_t index, Effort effort);
Method* ResolveCall(JavaThread& thread, const Method& from, classfile::Bytecode op, uint16_t index,
                    Effort effort);

// Gives any constant that ldc can load, with a number boxed. A constant that is an object is also
// left in the mirror, at the offset that Class::resolved gives, unless it is null.
Object* ResolveConstant(JavaThread& thread, Class& from, uint16_t index);

// Failures are keyed by constant index, or for a call site by anything above 65535.
// True after throwing the error that `key` met before.
bool RethrowFailure(JavaThread& thread, Class& from, uint64_t key);
// Remembers the pending exception, if it is a LinkageError.
void RecordFailure(JavaThread& thread, Class& from, uint64_t key);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_RESOLVE_RESOLUTION_H_
