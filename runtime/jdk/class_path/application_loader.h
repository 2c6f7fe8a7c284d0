// Gives the launcher and hosts the system class loader, through which they find classes. That is
// the application loader, unless the property java.system.class.loader names another.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_APPLICATION_LOADER_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_APPLICATION_LOADER_H_

#include <string_view>

#include "runtime/thread/java_thread.h"

namespace gangway {

LoaderData* ApplicationLoader(JavaThread& thread);

// `name` has dots, and is in UTF-8. A missing class is a ClassNotFoundException.
Class* LoadApplicationClass(JavaThread& thread, std::string_view name);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_APPLICATION_LOADER_H_
