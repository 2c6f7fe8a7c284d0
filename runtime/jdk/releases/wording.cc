#include "runtime/jdk/releases/wording.h"

#include "runtime/jdk/bindings/bindings.h"

namespace gangway {

const Wording& WordingOf(const JavaThread& thread) {
  static constexpr Wording kOf17 = {.numbers_lambda_classes = true,
                                    .describes_missing_field = false,
                                    .explains_sealing = false,
                                    .refuses_reflected_var_handles = false};
  static constexpr Wording kOf25 = {.numbers_lambda_classes = false,
                                    .describes_missing_field = true,
                                    .explains_sealing = true,
                                    .refuses_reflected_var_handles = true};
  return jdk::ReleaseOf(thread) == jdk::Release::k17 ? kOf17 : kOf25;
}

}  // namespace gangway
