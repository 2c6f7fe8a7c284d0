#include "runtime/jdk/boot/java_home.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "runtime/jdk/bindings/check.h"

namespace gangway {
namespace {

// Empty if the path cannot be resolved.
std::string RealPath(const std::string& path) {
  std::array<char, PATH_MAX> real;
  return realpath(path.c_str(), real.data()) == nullptr ? "" : real.data();
}

// /usr/lib/modules is a folder, which holds the kernel's.
bool HasImage(const std::string& home) {
  struct stat status = {};
  return stat((home + "/lib/modules").c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

absl::StatusOr<std::string> FindJavaHome() {
  Dl_info info{};
  link_map* binary = nullptr;
  dladdr1(reinterpret_cast<void*>(&FindJavaHome), &info, reinterpret_cast<void**>(&binary),
          RTLD_DL_LINKMAP);
  // The dynamic linker has no name for the main program.
  std::string path =
      RealPath(binary != nullptr && binary->l_name[0] != '\0' ? binary->l_name : "/proc/self/exe");
  if (constexpr std::string_view kCommand = "/bin/java"; path.ends_with(kCommand)) {
    std::string home = path.substr(0, path.size() - kCommand.size());
    if (HasImage(home)) return home;
  }
  std::string folder = path;
  for (int up = 0; up < 4 && !folder.empty(); ++up) {
    folder.resize(folder.rfind('/'));
    if (HasImage(folder + "/lib/gangway")) return folder + "/lib/gangway";
  }
  return NotFoundError(Cat("the class library (lib/gangway) is not installed near ", path,
                           ". Install Gangway whole, or name the folder with --java-home."));
}

absl::Status CheckUnknownLibrary(const classfile::JImage& library, const std::string& java_home) {
  constexpr size_t kMostNamed = 5;
  const std::vector<std::string> faults = jdk::CheckBindings(
      library, jdk::Rows(*jdk::ReleaseOf(library)), jdk::AbsentPackages::kAreSkipped);
  if (faults.empty()) return absl::OkStatus();
  std::string list;
  for (size_t i = 0; i < std::min(faults.size(), kMostNamed); ++i)
    list += Cat(i == 0 ? "" : "; ", faults[i]);
  if (faults.size() > kMostNamed) list += Cat("; and ", faults.size() - kMostNamed, " more");
  return FailedPreconditionError(Cat("Gangway cannot run on the class library in ", java_home, ": ",
                                     list, ". Use the library that was built with it."));
}

}  // namespace gangway
