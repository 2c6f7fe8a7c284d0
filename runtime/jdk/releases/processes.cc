#include "runtime/jdk/releases/processes.h"

#include "base/text.h"
#include "runtime/jdk/bindings/bindings.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {

std::string DescribeFailedStart(const JavaThread& thread, int64_t negated_errno) {
  const std::string_view text = DescribeError(negated_errno);
  return jdk::ReleaseOf(thread) == jdk::Release::k17
             ? Cat("error=", -negated_errno, ", ", text)
             : Cat("Exec failed, error: ", -negated_errno, " (", text, ") ");
}

}  // namespace gangway
