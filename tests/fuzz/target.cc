#include "tests/fuzz/target.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "base/check.h"

namespace gangway::fuzz {

const Target& TargetNamed(std::string_view flag) {
  GW_CHECK(flag == "--classes" || flag == "--options");
  return flag == "--classes" ? kClassFiles : kOptions;
}

Bytes ReadFile(const std::filesystem::path& path) {
  Bytes bytes(std::filesystem::file_size(path));
  std::ifstream(path).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  return bytes;
}

void WriteFile(const std::filesystem::path& path, std::span<const uint8_t> bytes) {
  std::filesystem::remove(path);  // Truncating a file makes some file systems flush it.
  std::ofstream file(path);
  GW_CHECK(file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).good());
}

void Must(gw_error* error) {
  if (error == nullptr) return;
  std::fprintf(stderr, "%s\n%s", gw_error_text(error), gw_error_trace(error));
  std::abort();
}

}  // namespace gangway::fuzz
