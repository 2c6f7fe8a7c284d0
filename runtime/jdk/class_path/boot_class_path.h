// Loads classes for the boot loader from the jars and folders that -Xbootclasspath/a names. The
// library already searches those for resources, so a class file is read as one.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_BOOT_CLASS_PATH_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_BOOT_CLASS_PATH_H_

#include <string_view>

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Null with nothing pending if the class is not there. No module of the boot loader's may have its
// package.
Class* LoadFromBootClassPath(JavaThread& thread, std::string_view name);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_BOOT_CLASS_PATH_H_
