#include "runtime/jdk/releases/start_up.h"

#include <sys/stat.h>

#include <string>

#include "base/status.h"
#include "base/text.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

bool IsFolder(Vm& vm, const std::string& path) {
  const std::string whole =
      path.starts_with('/') ? path : Cat(vm.Part<FileTable>().working_directory(), '/', path);
  struct stat status = {};
  return stat(whole.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

}  // namespace

absl::Status CheckOptionsForLibrary(const Options& options, jdk::Release release) {
  const std::string* manager = options.FindProperty("java.security.manager");
  if (release == jdk::Release::k17 || manager == nullptr || *manager == "disallow")
    return absl::OkStatus();
  return InvalidArgumentError(
      "-Djava.security.manager cannot be used: the class library of OpenJDK 25 has no Security "
      "Manager. Leave the option out, or use a Gangway that was built on OpenJDK 17.");
}

bool WarnOfMissingTemporaryFolder(JavaThread& thread) {
  if (jdk::ReleaseOf(thread) == jdk::Release::k17) return true;
  const std::string* folder = thread.vm().options().FindProperty("java.io.tmpdir");
  if (folder == nullptr || IsFolder(thread.vm(), *folder)) return true;
  const Local stream(thread, GetStatic(thread, jdk::kSystemErr));
  const Local text(thread, NewString(thread, "WARNING: java.io.tmpdir directory does not exist"));
  if (text) Call(thread, jdk::kPrintStreamPrintLine, stream, text);
  return !thread.has_exception();
}

}  // namespace gangway
