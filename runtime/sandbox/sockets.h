// The calls by which a guest's socket gets an address or a peer, each after a check of the grants.
// Results are as in system_calls.h, and a denial gives -EACCES with an exception pending.
//
// A socket never blocks in the kernel. Where the guest's would, the thread waits in
// FileTable::Await.
#ifndef GANGWAY_RUNTIME_SANDBOX_SOCKETS_H_
#define GANGWAY_RUNTIME_SANDBOX_SOCKETS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/network_address.h"

namespace gangway {

// Gives the guest's number.
int64_t OpenSocket(JavaThread& thread, int family, int type);

// Any guest may bind to port 0, as a client does. It then needs a grant in order to listen.
int64_t Bind(JavaThread& thread, OpenFile& socket, SocketAddress local);
int64_t Listen(JavaThread& thread, OpenFile& socket, int backlog);
// Gives the guest's number for the connection.
int64_t Accept(JavaThread& thread, OpenFile& socket, sockaddr* peer, socklen_t& length);

// Gives -EINPROGRESS if the guest has made the socket non-blocking.
int64_t Connect(JavaThread& thread, OpenFile& socket, SocketAddress peer);
// Gives 1 once it is connected, 0 at the deadline, or the reason that it has failed.
int64_t AwaitConnection(JavaThread& thread, OpenFile& socket, Deadline deadline);

int64_t SendDatagram(JavaThread& thread, OpenFile& socket, std::span<const char> bytes,
                     SocketAddress peer);
// A socket that may not listen gets only the datagrams of peers to which it may send.
int64_t ReceiveDatagram(JavaThread& thread, OpenFile& socket, std::span<char> buffer,
                        SocketAddress& peer);
// Joining a multicast group is listening on its address. Gives 0 if that is granted.
int64_t CheckJoining(JavaThread& thread, OpenFile& socket, const IpAddress& group);

// Unix sockets.
int64_t BindToPath(JavaThread& thread, OpenFile& socket, std::string_view path);
int64_t ConnectToPath(JavaThread& thread, OpenFile& socket, std::string_view path);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_SOCKETS_H_
