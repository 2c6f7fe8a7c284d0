// Takes links, "." and ".." out of paths. A failure is a negated errno.
#ifndef GANGWAY_RUNTIME_SANDBOX_PATH_RESOLUTION_H_
#define GANGWAY_RUNTIME_SANDBOX_PATH_RESOLUTION_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace gangway {

// Takes the first name off a path.
std::string_view TakeName(std::string_view& path);

enum class Links : uint8_t { kNone, kButLast, kAll };

// Rewrites an absolute path without "." and "..", and without the links asked for. What the path
// names need not exist. `followed` receives where each of those links lies.
int ResolvePath(std::string& path, Links links, std::vector<std::string>* followed = nullptr);

// As File.getCanonicalPath: links are followed only as far as the path exists, so a dangling one
// stays. A place that `may_look` refuses counts as existing, so the result tells nothing about it.
// After a failure, `path` is the place that failed.
int ResolveExistingPart(std::string& path, absl::FunctionRef<bool(std::string_view)> may_look);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_PATH_RESOLUTION_H_
