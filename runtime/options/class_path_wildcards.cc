#include "runtime/options/class_path_wildcards.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace gangway {
namespace {

// `prefix` is empty, or ends in a slash.
std::vector<std::string> JarsIn(const std::string& prefix, const std::string& working_directory) {
  const std::string path = prefix.starts_with('/') ? prefix : working_directory + "/" + prefix;
  std::vector<std::string> jars;
  // Unlike opendir, this needs no memory, for lack of which jars would silently be left out.
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return jars;
  std::array<dirent64, 8> batch;
  for (ssize_t bytes = 0; (bytes = getdents64(folder, batch.data(), sizeof batch)) > 0;) {
    for (ssize_t at = 0; at < bytes;) {
      const auto* entry = reinterpret_cast<dirent64*>(reinterpret_cast<char*>(batch.data()) + at);
      if (absl::EndsWithIgnoreCase(entry->d_name, ".jar")) jars.push_back(prefix + entry->d_name);
      at += entry->d_reclen;
    }
  }
  close(folder);
  std::ranges::sort(jars);
  return jars;
}

}  // namespace

std::string ExpandClassPathWildcards(std::string_view class_path,
                                     const std::string& working_directory) {
  std::vector<std::string> entries = absl::StrSplit(std::string(class_path), ':');
  for (std::string& entry : entries) {
    if (entry != "*" && !entry.ends_with("/*")) continue;
    // With no jar it stays as it is, since an empty entry would mean the working directory.
    std::vector<std::string> jars = JarsIn(entry.substr(0, entry.size() - 1), working_directory);
    if (!jars.empty()) entry = absl::StrJoin(jars, ":");
  }
  return absl::StrJoin(entries, ":");
}

}  // namespace gangway
