#include "runtime/check.h"

#include <cstdio>
#include <cstdlib>

namespace gangway {

void CheckFailed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "gangway: internal check failed at %s:%d: %s\n", file, line, condition);
  std::abort();
}

}  // namespace gangway
