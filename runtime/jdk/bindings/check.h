// Holds the binding table against the class files of a library, without starting a VM.
//
// The code that uses a binding takes for granted that its row is right, and aborts if it is not.
// That is safe because no VM runs on a library that has not passed this check. The build checks the
// JDK that it takes the library from, and Boot checks any other library that --java-home names.
#ifndef GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_
#define GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/classfile/jimage.h"
#include "runtime/jdk/bindings/bindings.h"
#include "runtime/jdk/natives/registry.h"

namespace gangway::jdk {

// Fails for a release that Gangway does not run. The rest of this file needs one that it does.
absl::StatusOr<Release> ReleaseOf(const classfile::JImage& library);

// What to make of a row whose whole package is absent. A full JDK must have every package, but an
// image may leave out modules, and the VM then never loads their classes.
enum class AbsentPackages : bool { kAreFaults, kAreSkipped };

// Gives one line for each row that the library does not match. `rows` is Rows(), except in tests.
std::vector<std::string> CheckBindings(const classfile::JImage& library, std::span<const Row> rows,
                                       AbsentPackages absent = AbsentPackages::kAreFaults);
// Gives one line for each entry that names no method of the library, whose function expects a
// receiver that the method lacks or the reverse, or that is listed twice.
std::vector<std::string> CheckNatives(const classfile::JImage& library,
                                      std::span<const NativeEntry> entries);
// Both checks, of the VM's own rows and entries. The build fails unless the result is empty.
std::vector<std::string> CheckAllBindings(const classfile::JImage& library);

// Empty if the library has no class of this name.
std::span<const uint8_t> FindClassFile(const classfile::JImage& library, std::string_view name);

}  // namespace gangway::jdk

#endif  // GANGWAY_RUNTIME_JDK_BINDINGS_CHECK_H_
