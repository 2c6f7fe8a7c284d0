// The bits by which java.lang.invoke and StackWalker describe a member. Its access flags lie below
// them, and in a MemberName its HandleKind lies above.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_MEMBER_FLAGS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_MEMBER_FLAGS_H_

#include <cstdint>

#include "runtime/object/member.h"

namespace gangway {

inline constexpr int32_t kIsMethod = 1 << 16;
inline constexpr int32_t kIsConstructor = 1 << 17;
inline constexpr int32_t kIsField = 1 << 18;
inline constexpr int32_t kIsCallerSensitive = 1 << 20;
inline constexpr int32_t kIsTrustedFinal = 1 << 21;
inline constexpr int32_t kIsHiddenFrame = 1 << 22;
inline constexpr int kKindShift = 24;

inline int32_t MemberFlagsOf(const Method& method) {
  return method.access | (method.is_constructor() ? kIsConstructor : kIsMethod) |
         (method.Has(Method::kCallerSensitive) ? kIsCallerSensitive : 0);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_MEMBER_FLAGS_H_
