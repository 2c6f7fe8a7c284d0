#include "runtime/natives/io/permissions.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <memory>

#include "absl/strings/str_split.h"
#include "runtime/natives/io/file_table.h"
#include "runtime/options.h"

namespace gangway {
namespace {

bool IsBelow(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path.starts_with(folder) &&
         (folder == "/" || path[folder.size()] == '/');
}

}  // namespace

bool Permissions::GrantPath(const std::string& path, bool writable) {
  std::array<char, PATH_MAX> real;
  if (realpath(path.c_str(), real.data()) == nullptr) return false;
  std::lock_guard lock(mutex_);
  paths_.push_back({real.data(), writable});
  return true;
}

void Permissions::GrantCodeAndRandomness() {
  std::vector<std::string> paths = absl::StrSplit(vm_.options().class_path, ':', absl::SkipEmpty());
  for (std::string& path : paths) {
    if (path[0] != '/') path = vm_.Part<FileTable>().working_directory() + "/" + path;
  }
  paths.insert(paths.end(), {vm_.options().java_home, "/dev/random", "/dev/urandom"});
  // The class loader too passes over an entry that does not exist.
  for (const std::string& path : paths) static_cast<void>(GrantPath(path, false));
}

bool Permissions::Allows(std::string_view path, FileAccess access) {
  if (Has(Permission::kAllFiles)) return true;
  std::call_once(code_granted_, [this] { GrantCodeAndRandomness(); });
  std::lock_guard lock(mutex_);
  return std::ranges::any_of(paths_, [&](const PathGrant& grant) {
    if (access != FileAccess::kRead && !grant.writable) return false;
    return IsBelow(path, grant.path) || (path == grant.path && access != FileAccess::kRemove);
  });
}

}  // namespace gangway
