// Takes symbolic links, "." and ".." out of paths, so that they can be compared with what is
// granted. Each function gives 0 or a negated errno.
#ifndef GANGWAY_RUNTIME_SANDBOX_PATH_RESOLUTION_H_
#define GANGWAY_RUNTIME_SANDBOX_PATH_RESOLUTION_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace gangway {

// Which of a path's links to follow.
enum class Links : uint8_t { kNone, kButLast, kAll };

// Rewrites an absolute path without "." and "..", and without the links that `links` selects. What
// the path names need not exist. `followed` receives the path of each link that was followed.
int ResolvePath(std::string& path, Links links, std::vector<std::string>* followed = nullptr);

// Does what File.getCanonicalPath does: links are followed only as far as the path exists, so a
// dangling one stays. A place that `may_look` refuses counts as existing, so that the result tells
// the guest nothing about it. After a failure, `path` is the place that failed.
int ResolveExistingPart(std::string& path, absl::FunctionRef<bool(std::string_view)> may_look);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_PATH_RESOLUTION_H_
