// OpenJDK's answers to the interfaces that the lower layers declare.
#ifndef GANGWAY_RUNTIME_JDK_UPPER_LAYERS_H_
#define GANGWAY_RUNTIME_JDK_UPPER_LAYERS_H_

#include "runtime/link/library_linking.h"
#include "runtime/vm/class_library.h"

namespace gangway {

const ClassLibrary& OpenJdkLibrary();
const LibraryLinking& OpenJdkLinking();

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_UPPER_LAYERS_H_
