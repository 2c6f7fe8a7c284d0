// A short cut for the application loader, whose Java code takes milliseconds to open the first jar.
// It gives the answer that the loader would, or none, and the loader is then asked.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_CLASS_PATH_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_CLASS_PATH_H_

#include <string_view>

#include "runtime/jdk/class_path/manifest.h"
#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// The field of a built-in loader that holds its URLClassPath.
inline constexpr std::string_view kClassPathField = "ucp";

// The value of that field. The boot snapshot leaves the application loader's to be made here.
Object* UrlClassPathOf(JavaThread& thread, Handle loader);

bool IsApplicationClassPath(JavaThread& thread, Handle java_path);

// For the application loader, and a class that the boot loader lacks. Null with nothing pending
// if there is no answer.
Class* LoadFromClassPath(JavaThread& thread, LoaderData& loader, std::string_view name);

// Of the class path's first element, if that is a jar that the short cut can read.
const Manifest* FirstManifestOfClassPath(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_CLASS_PATH_H_
