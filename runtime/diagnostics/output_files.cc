#include "runtime/diagnostics/output_files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/os/write_signals.h"
#include "base/status.h"
#include "base/text.h"

namespace gangway {

void MakePathAbsolute(std::string& path) {
  if (path.starts_with('/')) return;
  const std::unique_ptr<char, decltype(&std::free)> folder(getcwd(nullptr, 0), std::free);
  if (folder != nullptr) path = Cat(folder.get(), '/', path);
}

absl::Status WriteTextFile(const std::string& path, std::string_view what, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) return CannotWrite(what, path);
  const WriteSignalGuard guard;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && written ? absl::OkStatus() : CannotWrite(what, path);
}

absl::Status CannotWrite(std::string_view what, const std::string& path) {
  return InvalidArgumentError(
      Cat("cannot write ", what, " to '", path, "': ", std::strerror(errno),
          ". Name a file in a folder that exists, is writable and has room."));
}

void Warn(const absl::Status& failure) {
  const WriteSignalGuard guard;
  std::fprintf(stderr, "gangway: %s\n", std::string(failure.message()).c_str());
}

}  // namespace gangway
