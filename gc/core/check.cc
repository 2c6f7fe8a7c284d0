#include "gc/core/check.h"

#include <cstdio>
#include <cstdlib>

namespace gangway::gc {

void FailCheck(const char* what, const void* where) {
  (void)std::fprintf(stderr, "gangway: heap check failed: %s (at %p)\n", what, where);
  std::abort();
}

}  // namespace gangway::gc
