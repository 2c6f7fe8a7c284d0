// What the natives of java.lang.Class share with others.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_CLASS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_CLASS_H_

#include <cstdint>

#include "runtime/object/class.h"

namespace gangway {

// As Class.getModifiers. It reaches no safepoint.
int32_t ModifiersOf(Class& type);

// Whether the class is a member of another, and not a static one.
bool IsInnerMemberClass(Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_CLASS_H_
