// The natives of DatagramChannel. The library keeps a peer's address outside the heap, in the
// system's own form, and asks here how that is laid out.
#include <netinet/in.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/net/sockets.h"
#include "runtime/jdk/natives/nio/dispatchers.h"

namespace gangway {
namespace {

// A refusal is the answer to some earlier datagram. Only a connected socket is told of it.
int64_t ToDatagramStatus(JavaThread& thread, int64_t result) {
  if (result == -ECONNREFUSED && !thread.has_exception())
    Throw(thread, jdk::kPortUnreachableException);
  return ToSocketStatus(thread, result);
}

int32_t Send(JavaThread& thread, Handle descriptor, int64_t bytes, int32_t length, int64_t target,
             int32_t target_length) {
  SocketAddress peer;
  peer.length = std::min<socklen_t>(peer.length, target_length);
  std::memcpy(&peer.storage, FromAddress(target), peer.length);
  return ToDatagramStatus(thread, WithSocket(thread, descriptor, [&](OpenFile& socket) {
                            return SendDatagram(thread, socket,
                                                {FromAddress(bytes), static_cast<size_t>(length)},
                                                peer);
                          }));
}

int32_t Receive(JavaThread& thread, Handle descriptor, int64_t buffer, int32_t length,
                int64_t sender, bool is_connected) {
  SocketAddress peer;
  int64_t count;
  do {
    count = WithSocket(thread, descriptor, [&](OpenFile& socket) {
      return ReceiveDatagram(thread, socket, {FromAddress(buffer), static_cast<size_t>(length)},
                             peer);
    });
  } while (count == -ECONNREFUSED && !is_connected);
  if (count >= 0) std::memcpy(FromAddress(sender), &peer.storage, sizeof peer.storage);
  return ToDatagramStatus(thread, count);
}

// These two are for a connected socket, whose peer has been checked. `kEvent` gives the direction.
template <int16_t kEvent>
int64_t TransferVector(JavaThread& thread, Handle descriptor, int64_t buffers, int32_t count) {
  msghdr message{.msg_iov = FromAddress<iovec>(buffers), .msg_iovlen = static_cast<size_t>(count)};
  return ToDatagramStatus(thread, WithSocket(thread, descriptor, [&](OpenFile& socket) {
                            return TransferWhenReady(thread, socket, kEvent, [&] {
                              return kEvent == POLLIN ? recvmsg(socket.fd, &message, 0)
                                                      : sendmsg(socket.fd, &message, MSG_NOSIGNAL);
                            });
                          }));
}

template <int16_t kEvent>
int32_t Transfer(JavaThread& thread, Handle descriptor, int64_t bytes, int32_t length) {
  iovec buffer{FromAddress(bytes), static_cast<size_t>(length)};
  return TransferVector<kEvent>(thread, descriptor, reinterpret_cast<int64_t>(&buffer), 1);
}

void Disconnect(JavaThread& thread, Handle descriptor) {
  SocketAddress none;
  OrSocketException(thread, WithDescriptor(thread, NumberOf(thread, *descriptor), [&](int fd) {
                      return connect(fd, none.get(), none.length);
                    }));
}

// The library puts a new socket in the place of an old one, and then closes the new one's number.
void Replace(JavaThread& thread, Handle replacement, Handle descriptor) {
  if (!FilesOf(thread).Exchange(NumberOf(thread, *descriptor), NumberOf(thread, *replacement)))
    OrIOException(thread, -EBADF);
}

template <size_t kValue>
constexpr NativeEntry Layout(std::string_view name) {
  return Native<Always<int32_t{kValue}>>("sun/nio/ch/NativeSocketAddress", name, "()I");
}

}  // namespace

NativeTable DatagramNatives() {
  constexpr std::string_view kChannel = "sun/nio/ch/DatagramChannelImpl";
  constexpr std::string_view kDispatcher = "sun/nio/ch/DatagramDispatcher";
  static constexpr NativeEntry kEntries[] = {
      Native<Send>(kChannel, "send0", "(Ljava/io/FileDescriptor;JIJI)I"),
      Native<Receive>(kChannel, "receive0", "(Ljava/io/FileDescriptor;JIJZ)I"),
      Native<Disconnect>(kChannel, "disconnect0", "(Ljava/io/FileDescriptor;Z)V"),
      Native<Transfer<POLLIN>>(kDispatcher, "read0", "(Ljava/io/FileDescriptor;JI)I"),
      Native<Transfer<POLLOUT>>(kDispatcher, "write0", "(Ljava/io/FileDescriptor;JI)I"),
      Native<TransferVector<POLLIN>>(kDispatcher, "readv0", "(Ljava/io/FileDescriptor;JI)J"),
      Native<TransferVector<POLLOUT>>(kDispatcher, "writev0", "(Ljava/io/FileDescriptor;JI)J"),
      GW_MOVED_IN_25(Replace, kFileDispatcher, kDispatcher, "dup0",
                     "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V"),
      NoOp("java/net/DatagramPacket", "init", "()V", jdk::kOnlyIn17),

      Layout<AF_INET>("AFINET"),
      Layout<AF_INET6>("AFINET6"),
      Layout<sizeof(sockaddr_in)>("sizeofSockAddr4"),
      Layout<sizeof(sockaddr_in6)>("sizeofSockAddr6"),
      Layout<sizeof(sa_family_t)>("sizeofFamily"),
      Layout<offsetof(sockaddr, sa_family)>("offsetFamily"),
      Layout<offsetof(sockaddr_in, sin_port)>("offsetSin4Port"),
      Layout<offsetof(sockaddr_in, sin_addr)>("offsetSin4Addr"),
      Layout<offsetof(sockaddr_in6, sin6_port)>("offsetSin6Port"),
      Layout<offsetof(sockaddr_in6, sin6_addr)>("offsetSin6Addr"),
      Layout<offsetof(sockaddr_in6, sin6_scope_id)>("offsetSin6ScopeId"),
      Layout<offsetof(sockaddr_in6, sin6_flowinfo)>("offsetSin6FlowInfo"),
  };
  return kEntries;
}

}  // namespace gangway
