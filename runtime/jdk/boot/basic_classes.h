#ifndef GANGWAY_RUNTIME_JDK_BOOT_BASIC_CLASSES_H_
#define GANGWAY_RUNTIME_JDK_BOOT_BASIC_CLASSES_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// Makes the boot loader, the primitive types and their arrays, and loads the
// classes that the Universe names. Runs no Java code.
[[nodiscard]] bool LoadBasicClasses(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_BASIC_CLASSES_H_
