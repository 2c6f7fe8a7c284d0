// This is the one file that is built with C++ exceptions, so that it can catch Abseil's.
#include "base/status.h"

#include <cstring>
#include <new>
#include <string>

#include "base/os/system_memory.h"

namespace gangway {

absl::Status FailedStatus(absl::StatusCode code, std::string_view message) {
  try {
    if (!IsSystemShort()) return {code, {message.data(), message.size()}};
  } catch (const std::bad_alloc&) {
    NoteAllocationFailure();
  }
  return {code, ""};
}

absl::Status SystemFailure(int error, std::string_view message) {
  return FailedStatus(absl::ErrnoToStatusCode(error),
                      std::string(message) + ": " + std::strerror(error));
}

}  // namespace gangway
