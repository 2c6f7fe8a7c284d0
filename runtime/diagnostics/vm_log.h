// A VM's log: it hands each line to those outputs of -Xlog that take its tags. The collector words
// its own lines, and those about classes are worded here.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_VM_LOG_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_VM_LOG_H_

#include <list>
#include <string_view>

#include "absl/status/status.h"
#include "runtime/diagnostics/log_file.h"

namespace gangway {

class JavaThread;
class Vm;
struct Class;

// Once it is open, any thread may use it. Nothing here reaches a safepoint.
class VmLog {
 public:
  explicit VmLog(const Vm& vm) : vm_(vm) {}

  absl::Status Open();

  // Takes a whole line, which begins "[UPTIME][LEVEL][TAGS]".
  void Write(std::string_view line);

  void ClassLoaded(JavaThread& thread, const Class& type);
  bool WantsUnloadedClasses() const;
  void ClassUnloaded(std::string_view name);

 private:
  bool Wants(std::string_view tags) const;
  void Write(std::string_view tags, std::string_view text);

  const Vm& vm_;
  std::list<LogFile> files_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_VM_LOG_H_
