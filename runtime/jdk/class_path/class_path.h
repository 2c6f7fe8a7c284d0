// A short cut for the application loader, whose Java code takes milliseconds to open its first jar.
//
// When the VM needs a class from that loader, this code searches the class path and reads the class
// file in C++. It either does just what the loader would have done, or gives no answer, and the
// loader's Java code is then asked. It therefore handles only the ordinary cases, and never has to
// word an error about a jar. Packages and protection domains are still made by the loader's own
// methods.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_CLASS_PATH_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_CLASS_PATH_H_

#include <string_view>

#include "runtime/jdk/class_path/manifest.h"
#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// The URLClassPath of one of the library's built-in loaders, or null if it has none. The boot
// snapshot cannot hold the application loader's, so that one is made here on first use.
Object* UrlClassPathOf(JavaThread& thread, Handle loader);

// Whether a URLClassPath is the application loader's. Reaches no safepoint.
bool IsApplicationClassPath(JavaThread& thread, Handle url_class_path);

// `loader` is the application loader, and the boot loader has no class of this name. Null with no
// exception pending means that there is no answer.
Class* LoadFromClassPath(JavaThread& thread, LoaderData& loader, std::string_view name);

// The manifest of the class path's first element. Null unless that is a jar that the short cut can
// read.
const Manifest* FirstManifestOfClassPath(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_CLASS_PATH_H_
