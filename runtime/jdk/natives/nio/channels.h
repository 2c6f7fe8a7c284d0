// What the natives of sun.nio.ch for files and pipes share with those for sockets.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NIO_CHANNELS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NIO_CHANNELS_H_

#include <cerrno>
#include <cstdint>

#include "runtime/jdk/natives/io/descriptors.h"

namespace gangway {

// The library's IOStatus: what a transfer gives in place of a count.
enum IoStatus : int32_t {
  kEndOfFile = -1,
  kUnavailable = -2,
  kInterrupted = -3,
  kUseAnotherWay = -6
};

// Passes on the result of a system call, as a status or by throwing IOException if it has failed.
inline int64_t ToStatus(JavaThread& thread, int64_t result) {
  if (result == -EAGAIN) return kUnavailable;
  return result == -EINTR ? int64_t{kInterrupted} : OrIOException(thread, result);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NIO_CHANNELS_H_
