// What the writers of reports and dumps share. These files are the host's, so no permission of the
// guest's applies to them. `what` names the file in an error's message, as in "the GC report".
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_OUTPUT_FILES_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_OUTPUT_FILES_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace gangway {

// Fixes where a path leads, since the host may change its working directory while the VM runs.
void MakePathAbsolute(std::string& path);

absl::Status WriteTextFile(const std::string& path, std::string_view what, std::string_view text);

// The error for a failure whose cause is in errno.
absl::Status CannotWrite(std::string_view what, const std::string& path);
// Prints a failure on standard error, where there is no caller to return it to.
void Warn(const absl::Status& failure);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_OUTPUT_FILES_H_
