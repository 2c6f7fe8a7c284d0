// The only way to make a failed absl::Status. Abseil allocates a status's message with the host's
// operator new, which throws when memory is short. These functions then keep the code, and do
// without the message.
#ifndef GANGWAY_BASE_STATUS_H_
#define GANGWAY_BASE_STATUS_H_

#include <string_view>

#include "absl/status/status.h"

namespace gangway {

absl::Status FailedStatus(absl::StatusCode code, std::string_view message);
// Adds the description of `error`, an errno, to the message.
absl::Status SystemFailure(int error, std::string_view message);

#define GW_STATUS_MAKER(Code)                                 \
  inline absl::Status Code##Error(std::string_view message) { \
    return FailedStatus(absl::StatusCode::k##Code, message);  \
  }
GW_STATUS_MAKER(DataLoss)
GW_STATUS_MAKER(FailedPrecondition)
GW_STATUS_MAKER(Internal)
GW_STATUS_MAKER(InvalidArgument)
GW_STATUS_MAKER(NotFound)
GW_STATUS_MAKER(ResourceExhausted)
GW_STATUS_MAKER(Unavailable)
GW_STATUS_MAKER(Unimplemented)
#undef GW_STATUS_MAKER

}  // namespace gangway

#endif  // GANGWAY_BASE_STATUS_H_
