// Stands in for the sun.misc.Unsafe of jdk.unsupported, which would let a guest reach the host's
// memory. It has only what serializers need:
//
//   public final class Unsafe {
//     private static final Unsafe theUnsafe;
//     public native Object allocateInstance(Class<?> type) throws InstantiationException;
//   }
//
// A library that wants more meets a NoSuchMethodError, and takes its portable path.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_GUEST_UNSAFE_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_GUEST_UNSAFE_H_

#include <string_view>

#include "runtime/thread/java_thread.h"

namespace gangway {

inline constexpr std::string_view kGuestUnsafe = "sun/misc/Unsafe";

// Defines the class on first use, in the boot loader's unnamed module, which is open to all.
Class* LoadGuestUnsafe(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_GUEST_UNSAFE_H_
