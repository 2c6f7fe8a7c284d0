#include "runtime/link/class_path_wildcards.h"

#include <dirent.h>

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace gangway {
namespace {

// `prefix` is empty, or ends in a slash.
std::vector<std::string> JarsIn(const std::string& prefix) {
  std::vector<std::string> jars;
  DIR* listing = opendir((prefix + ".").c_str());
  if (listing == nullptr) return jars;
  while (const dirent* entry = readdir(listing)) {
    if (absl::EndsWithIgnoreCase(entry->d_name, ".jar")) jars.push_back(prefix + entry->d_name);
  }
  closedir(listing);
  std::ranges::sort(jars);
  return jars;
}

}  // namespace

std::string ExpandClassPathWildcards(std::string_view class_path) {
  std::vector<std::string> entries = absl::StrSplit(std::string(class_path), ':');
  for (std::string& entry : entries) {
    if (entry != "*" && !entry.ends_with("/*")) continue;
    // With no jar it stays as it is, since an empty entry would mean the working directory.
    std::vector<std::string> jars = JarsIn(entry.substr(0, entry.size() - 1));
    if (!jars.empty()) entry = absl::StrJoin(jars, ":");
  }
  return absl::StrJoin(entries, ":");
}

}  // namespace gangway
