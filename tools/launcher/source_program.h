// Compiles a .java file that is given to the launcher. The class library has no compiler, so this
// runs the JDK's javac.
#ifndef GANGWAY_TOOLS_LAUNCHER_SOURCE_PROGRAM_H_
#define GANGWAY_TOOLS_LAUNCHER_SOURCE_PROGRAM_H_

#include <string>

#include "absl/status/statusor.h"

namespace gangway {

// The language that a source file is in.
struct SourceLevel {
  int library_release;
  std::string chosen_release;  // Empty for that of the library.
  bool preview;
};

// A source file compiled into a temporary folder, which lasts as long as this object.
class SourceProgram {
 public:
  SourceProgram() = default;
  SourceProgram(const SourceProgram&) = delete;
  SourceProgram& operator=(const SourceProgram&) = delete;
  ~SourceProgram();

  // Runs the javac on PATH, puts the folder first on `class_path`, and gives the
  // name of the file's first class.
  absl::StatusOr<std::string> Compile(const std::string& path, const SourceLevel& level,
                                      std::string& class_path);

 private:
  std::string folder_;
};

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_SOURCE_PROGRAM_H_
