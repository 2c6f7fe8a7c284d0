// What the natives of sun.nio.fs share. In that package a path is the address of a C string outside
// the heap, and a failure is a UnixException that holds the errno.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NIO_UNIX_ERRORS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NIO_UNIX_ERRORS_H_

#include <cstdint>
#include <string_view>

#include "runtime/jdk/bindings/access.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/calls.h"

namespace gangway {

inline constexpr std::string_view kUnixDispatcher = "sun/nio/fs/UnixNativeDispatcher";
inline constexpr std::string_view kLinuxDispatcher = "sun/nio/fs/LinuxNativeDispatcher";

// Gives back the result of a system call. If that is a negated errno and no exception is pending
// yet, it also throws UnixException.
inline int64_t OrUnixException(JavaThread& thread, int64_t result) {
  thread.MaybeSafepoint();
  if (result < 0 && !thread.has_exception()) {
    Object* error = Construct(thread, jdk::kNewUnixExceptionOfErrno, static_cast<int32_t>(-result));
    if (error != nullptr) thread.exception = error;
  }
  return result;
}

inline int64_t CallWithPath(JavaThread& thread, const GuestPath& path,
                            absl::FunctionRef<int64_t(const HostPath&)> call) {
  return OrUnixException(thread, WithPath(thread, path, call));
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NIO_UNIX_ERRORS_H_
