// Holds the binding table against the class files of a library, without starting a VM.
#ifndef GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_
#define GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_

#include <span>
#include <string>
#include <vector>

#include "runtime/classfile/jimage.h"
#include "runtime/jdk/bindings/bindings.h"

namespace gangway::jdk {

// One line for each row that the library does not match. `rows` is Rows(), except in tests.
std::vector<std::string> CheckBindings(const classfile::JImage& library, std::span<const Row> rows);

}  // namespace gangway::jdk

#endif  // GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_
