// The steps that make a cold-booted VM fit to be saved as the boot snapshot, in the order in which
// tools/snapshot takes them. All but the first run on that VM's main thread.
//
// They are here because they know the library's private names. This folder is linked into
// make_snapshot and the launcher, and not into the libraries.
#ifndef GANGWAY_RUNTIME_JDK_BOOT_SAVING_SAVING_H_
#define GANGWAY_RUNTIME_JDK_BOOT_SAVING_SAVING_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "runtime/classfile/jimage.h"
#include "runtime/jdk/boot/snapshot_format.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Gives one line for each class in class_lists.h that the library lacks. Without this check, a
// renamed class would silently escape the rule that it is listed for.
std::vector<std::string> CheckClassLists(const classfile::JImage& library);

// Does work that would otherwise fall to every VM. It loads and links `classes`, initialises those
// classes for which that is safe, and resolves each constant whose target is then loaded.
[[nodiscard]] bool WarmUp(JavaThread& thread, const std::vector<std::string>& classes);

// Collects until only live objects and classes are left, and no reference is waiting for the
// library's daemons, which must stay dormant. It also drops the application loader's class path.
void DiscardGarbage(JavaThread& thread);

// Fails if the VM holds anything that would be wrong in another process. Otherwise it fills in all
// that the header says about system properties.
absl::Status CheckAndDescribe(JavaThread& thread, SnapshotHeader& header);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_SAVING_SAVING_H_
