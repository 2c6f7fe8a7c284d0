// Each macro gives both entries of a native that does the same job in 17 and 25, in a different
// place.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_RENAMED_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_RENAMED_H_

#include "runtime/jdk/natives/native.h"

// 25 added a 0 to the name, and gave the old one to a Java method that calls the native.
#define GW_WRAPPED_IN_25(function, type, name, descriptor)  \
  Native<function>(type, name, descriptor, jdk::kOnlyIn17), \
      Native<function>(type, name "0", descriptor, jdk::kOnlyIn25)

// 25 moved the method to another class.
#define GW_MOVED_IN_25(function, old_type, new_type, name, descriptor) \
  Native<function>(old_type, name, descriptor, jdk::kOnlyIn17),        \
      Native<function>(new_type, name, descriptor, jdk::kOnlyIn25)

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_RENAMED_H_
