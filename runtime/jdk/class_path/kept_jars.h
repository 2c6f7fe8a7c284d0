// Keeps each jar of a VM's class path open from when it is first needed, so that the VM goes on
// reading the same file if that is renamed, deleted or replaced.
//
// The short cut (class_path.h) reads classes from the kept file. The library opens the jar again by
// name, for resources and for classes that the short cut leaves to it, and the natives that open
// files then give it the kept file too.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_KEPT_JARS_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_KEPT_JARS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/mutex.h"
#include "runtime/object/handle.h"
#include "runtime/sandbox/shared_file.h"
#include "runtime/vm/vm.h"

namespace gangway {

// A VM's kept jars, by path. It is thread-safe.
class KeptJars : public VmPart {
 public:
  static constexpr PartId kId = PartId::kKeptJars;

  explicit KeptJars(Vm& /*vm*/) {}

  // Opens the jar at an absolute path, unless it is kept already. Gives 0 or a negated errno.
  int64_t Keep(JavaThread& thread, const std::string& path);
  // Null if it is not kept.
  std::shared_ptr<SharedFile> Find(std::string_view path);

  void AddTo(Capture& capture) override;

 private:
  Mutex mutex_{LockRank::kKeptJars};
  std::map<std::string, std::shared_ptr<SharedFile>, std::less<>> by_path_ ABSL_GUARDED_BY(mutex_);
};

// The jar that `path` stands for, if the library is using it for a class loader or a "jar:" URL.
// Otherwise null: a program that opens the file for itself gets what now has that name.
std::shared_ptr<SharedFile> KeptJarFor(JavaThread& thread, std::string_view path);

// The decoded path of a java.net.URL. Empty unless it is a file: URL with an absolute path and no
// host, query or fragment. Reaches no safepoint.
std::optional<std::string> PathOfUrl(JavaThread& thread, Object* url);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_KEPT_JARS_H_
