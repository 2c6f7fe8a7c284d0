// The classes that declare the natives behind a FileChannel. 25 moved most of them to a superclass.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NIO_DISPATCHERS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NIO_DISPATCHERS_H_

#include <string_view>

#include "runtime/jdk/natives/renamed.h"

namespace gangway {

inline constexpr std::string_view kFileDispatcher = "sun/nio/ch/FileDispatcherImpl";
inline constexpr std::string_view kUnixFileDispatcher = "sun/nio/ch/UnixFileDispatcherImpl";

#define GW_FILE_DISPATCHER(function, name, descriptor) \
  GW_MOVED_IN_25(function, kFileDispatcher, kUnixFileDispatcher, name, descriptor)

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NIO_DISPATCHERS_H_
