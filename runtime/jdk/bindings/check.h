// Holds the binding table against the class files of a library, without starting a VM.
#ifndef GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_
#define GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_

#include <span>
#include <string>
#include <vector>

#include "runtime/classfile/jimage.h"
#include "runtime/jdk/bindings/bindings.h"
#include "runtime/jdk/natives/registry.h"

namespace gangway::jdk {

// One line for each row that the library does not match. `rows` is Rows(), except in tests.
std::vector<std::string> CheckBindings(const classfile::JImage& library, std::span<const Row> rows);
// One line for each entry that names no method of the library, whose function expects a receiver
// that the method lacks or the reverse, or that is listed twice.
std::vector<std::string> CheckNatives(const classfile::JImage& library,
                                      std::span<const NativeEntry> entries);
// Both checks, of the VM's own rows and entries. The build fails unless the result is empty.
std::vector<std::string> CheckAllBindings(const classfile::JImage& library);

}  // namespace gangway::jdk

#endif  // GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_
