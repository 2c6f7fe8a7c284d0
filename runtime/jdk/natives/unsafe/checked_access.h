// Decides what sun.misc.Unsafe may touch for a guest that is not trusted.
//
// The rule is that Unsafe can do nothing that the guest could not do with bytecode and reflection.
// An offset is only a number that the guest passes, so each access is checked anew against the
// object that it is made on. No address outside the heap is ever allowed.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_CHECKED_ACCESS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_CHECKED_ACCESS_H_

#include <cstdint>

#include "runtime/object/member.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Neither of these reaches a safepoint.

// Whether the guest may read the field.
bool IsOpenToGuest(JavaThread& thread, const Field& field);
// Whether `base` is an array of numbers or characters, in whose elements all of the bytes lie. Any
// bits make a valid element there, as they do not in an array of booleans or references.
bool AreBytesOfArray(JavaThread& thread, Object* base, int64_t offset, int64_t bytes);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_CHECKED_ACCESS_H_
