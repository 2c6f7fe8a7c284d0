#include "runtime/sandbox/path_resolution.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <utility>

#include "base/text.h"

namespace gangway {
namespace {

constexpr int kMaxLinks = 40;

}  // namespace

int ResolvePath(std::string& path, Links links, std::vector<std::string>* followed) {
  std::string pending = std::move(path);
  path.clear();
  int link_count = 0;
  for (std::string_view rest = pending; !rest.empty();) {
    std::string_view name = TakeUntil(rest, '/');
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      if (!path.empty()) path.resize(path.rfind('/'));
      continue;
    }
    size_t parent_size = path.size();
    path.append("/").append(name);
    if (path.size() >= PATH_MAX) return -ENAMETOOLONG;
    if (links == Links::kNone || (links == Links::kButLast && rest.empty())) continue;
    char target[PATH_MAX];
    ssize_t size = readlink(path.c_str(), target, sizeof(target));
    if (size <= 0) continue;
    if (++link_count > kMaxLinks) return -ELOOP;
    if (followed != nullptr) followed->push_back(path);
    path.resize(target[0] == '/' ? 0 : parent_size);
    pending = Cat(std::string_view(target, size), "/", rest);
    rest = pending;
  }
  if (path.empty()) path.push_back('/');
  return 0;
}

int ResolveExistingPart(std::string& path, absl::FunctionRef<bool(std::string_view)> may_look) {
  std::string existing;
  std::string_view rest = path;
  int link_count = 0;
  while (!rest.empty()) {
    std::string_view after = rest;
    std::string next = Cat(existing, "/", TakeUntil(after, '/'));
    struct stat status;
    int missing = lstat(next.c_str(), &status) == 0 ? 0 : errno;
    const bool is_link = missing == 0 && S_ISLNK(status.st_mode);
    int failure = ResolvePath(next, is_link ? Links::kAll : Links::kNone);
    if (is_link && ++link_count > kMaxLinks) failure = -ELOOP;
    if (is_link && stat(next.c_str(), &status) != 0) missing = errno;
    if (missing == ENAMETOOLONG) failure = -ENAMETOOLONG;
    // The last name is kept as it is, whatever is wrong with it.
    if (failure != 0 && !after.empty()) {
      path = std::move(next);
      return failure;
    }
    if (failure != 0 || (missing != 0 && may_look(next))) break;
    existing = std::move(next);
    rest = after;
  }
  path = Cat(existing, "/", rest);
  return ResolvePath(path, Links::kNone);
}

}  // namespace gangway
