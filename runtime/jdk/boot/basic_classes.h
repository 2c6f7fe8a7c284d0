// The first step of a cold boot: the classes without which no other class or object can be made.
#ifndef GANGWAY_RUNTIME_JDK_BOOT_BASIC_CLASSES_H_
#define GANGWAY_RUNTIME_JDK_BOOT_BASIC_CLASSES_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// Makes the boot loader, the primitive types and their arrays, and loads the classes that the
// Universe has a field for. It runs no Java code.
[[nodiscard]] bool LoadBasicClasses(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_BASIC_CLASSES_H_
