// What the natives of networking share.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_NET_SOCKETS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_NET_SOCKETS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/jdk/natives/nio/channels.h"
#include "runtime/sandbox/network_address.h"
#include "runtime/sandbox/sockets.h"

namespace gangway {

inline constexpr std::string_view kNet = "sun/nio/ch/Net";

// Passes on the result of a system call. A failure also throws the kind of SocketException that
// fits it, unless an exception is pending already.
int64_t OrSocketException(JavaThread& thread, int64_t result);
// The same, but a call that would block or was interrupted gives the library's status for that.
int64_t ToSocketStatus(JavaThread& thread, int64_t result);

// Runs `call` on the socket of a FileDescriptor, and gives its result or -EBADF.
int64_t WithSocket(JavaThread& thread, Handle descriptor,
                   absl::FunctionRef<int64_t(OpenFile&)> call);
// Accepts a connection into the FileDescriptor `accepted`. Gives 1, or a status.
int32_t AcceptInto(JavaThread& thread, Handle descriptor, Handle accepted, sockaddr* peer,
                   socklen_t length);

// Whether sockets are made for both families.
bool UsesIpv6(JavaThread& thread);

// These take and make a java.net.InetAddress. Each gives nothing after an exception.
std::optional<IpAddress> AddressOf(JavaThread& thread, Handle address);
Object* NewInetAddress(JavaThread& thread, const IpAddress& address, Handle name = {});
// Takes a byte[] of 4 or 16.
inline IpAddress AddressInBytes(Object* bytes, uint32_t scope = 0) {
  return IpAddress({bytes->elements<uint8_t>(), static_cast<size_t>(bytes->length())}, scope);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_NET_SOCKETS_H_
