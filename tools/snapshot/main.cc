// Makes a boot snapshot, in the folder of the class library that the options name.
//
//   make_snapshot JDK REHEARSAL_JAR STAMP OPTION...
//
// It first checks all the names that runtime/jdk uses against the JDK. STAMP is written last, for
// the build system.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/bindings/check.h"
#include "runtime/jdk/boot/saving/saving.h"
#include "runtime/options/option_parser.h"
#include "tools/snapshot/snapshot_maker.h"

namespace gangway {
namespace {

// It reads the whole JDK and not the shipped image, which may lack some modules.
absl::Status CheckLibrary(const std::string& jdk_home) {
  const auto library = classfile::JImage::Open(jdk_home + "/lib/modules");
  if (!library.ok()) return library.status();
  if (const auto release = jdk::ReleaseOf(**library); !release.ok()) return release.status();
  std::string faults;
  for (const std::string& fault : jdk::CheckAllBindings(**library)) faults += Cat("\n  ", fault);
  for (const std::string& fault : CheckClassLists(**library)) faults += Cat("\n  ", fault);
  if (faults.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Cat("runtime/jdk does not match the class library of ", jdk_home, ":", faults));
}

}  // namespace
}  // namespace gangway

int main(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("Usage: make_snapshot JDK REHEARSAL_JAR STAMP OPTION...\n", stderr);
    return EXIT_FAILURE;
  }
  const std::vector<std::string_view> words(argv + 4, argv + argc);
  gangway::Options options;
  absl::Status status = gangway::CheckLibrary(argv[1]);
  if (status.ok()) status = gangway::ParseOptions(words, options);
  if (status.ok()) status = gangway::MakeSnapshot(argv[2], options);
  if (status.ok() && std::ofstream(argv[3]) << gangway::kBuildKey.data() << '\n')
    return EXIT_SUCCESS;
  std::fprintf(stderr, "make_snapshot: %s\n", status.ToString().c_str());
  return EXIT_FAILURE;
}
