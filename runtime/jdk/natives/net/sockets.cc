// The natives that make internet sockets, and give them their addresses and connections.
#include "runtime/jdk/natives/net/sockets.h"

#include <netinet/in.h>
#include <sys/ioctl.h>

#include <utility>

#include "runtime/jdk/natives/native.h"

namespace gangway {
namespace {

// Linux would by default give a socket the datagrams of groups that only others have joined.
int SetUpDatagrams(int fd, bool is_ipv6) {
  constexpr int kNo = 0;
  constexpr int kOneHop = 1;
  if (setsockopt(fd, IPPROTO_IP, IP_MULTICAST_ALL, &kNo, sizeof kNo) != 0) return -1;
  if (!is_ipv6) return 0;
  (void)setsockopt(fd, IPPROTO_IPV6, IPV6_MULTICAST_ALL, &kNo, sizeof kNo);  // Since Linux 4.20.
  return setsockopt(fd, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, &kOneHop, sizeof kOneHop);
}

int32_t NewSocket(JavaThread& thread, bool is_ipv6, bool is_stream, bool reuses_address) {
  const int64_t number =
      OpenSocket(thread, is_ipv6 ? AF_INET6 : AF_INET, is_stream ? SOCK_STREAM : SOCK_DGRAM);
  if (number < 0) return OrSocketException(thread, number);
  const int64_t failure = WithDescriptor(thread, number, [&](int fd) {
    constexpr int kNo = 0;
    constexpr int kYes = 1;
    if ((is_ipv6 && setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &kNo, sizeof kNo) != 0) ||
        (reuses_address && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &kYes, sizeof kYes) != 0)) {
      return -1;
    }
    return is_stream ? 0 : SetUpDatagrams(fd, is_ipv6);
  });
  if (failure != 0) FilesOf(thread).Close(number);
  return OrSocketException(thread, failure != 0 ? failure : number);
}

// `call` is Bind or Connect.
int64_t CallWithAddress(JavaThread& thread, int64_t (*call)(JavaThread&, OpenFile&, SocketAddress),
                        Handle descriptor, bool is_ipv6, Handle address, int32_t port) {
  const std::optional<IpAddress> ip = AddressOf(thread, address);
  if (!ip) return -EINVAL;
  return WithSocket(thread, descriptor, [&](OpenFile& socket) {
    return call(thread, socket, {{*ip, static_cast<uint16_t>(port)}, is_ipv6});
  });
}

void BindSocket(JavaThread& thread, Handle descriptor, bool is_ipv6, bool /*exclusive*/,
                Handle address, int32_t port) {
  OrSocketException(thread, CallWithAddress(thread, Bind, descriptor, is_ipv6, address, port));
}

int32_t ConnectSocket(JavaThread& thread, bool is_ipv6, Handle descriptor, Handle address,
                      int32_t port) {
  const int64_t result = CallWithAddress(thread, Connect, descriptor, is_ipv6, address, port);
  return result == 0 ? 1 : ToSocketStatus(thread, result);
}

bool PollConnection(JavaThread& thread, Handle descriptor, int64_t millis) {
  return ToSocketStatus(thread, WithSocket(thread, descriptor, [&](OpenFile& socket) {
                          return AwaitConnection(thread, socket, DeadlineAfterMillis(millis));
                        })) > 0;
}

// For an asynchronous channel, once its selector has found it ready.
void CheckConnection(JavaThread& thread, int32_t number) {
  const std::shared_ptr<OpenFile> socket = FilesOf(thread).Find(number);
  OrSocketException(thread, socket ? AwaitConnection(thread, *socket, Deadline()) : -EBADF);
}

void ListenOn(JavaThread& thread, Handle descriptor, int32_t backlog) {
  OrSocketException(thread, WithSocket(thread, descriptor, [&](OpenFile& socket) {
                      return Listen(thread, socket, backlog);
                    }));
}

int32_t AcceptSocket(JavaThread& thread, Handle descriptor, Handle accepted, Handle peers) {
  SocketAddress peer;
  const int32_t status = AcceptInto(thread, descriptor, accepted, peer.get(), peer.length);
  if (status < 0) return status;
  const Endpoint endpoint = EndpointOf(peer.get()).value_or(Endpoint());
  const Local address(thread, NewInetAddress(thread, endpoint.address));
  if (Object* made = !address ? nullptr
                              : Construct(thread, jdk::kNewInetSocketAddressOfAddress, address,
                                          int32_t{endpoint.port})) {
    SetElement(thread, *peers, 0, made);
  } else {
    FilesOf(thread).Close(NumberOf(thread, *accepted));
    SetField(thread, *accepted, jdk::kFileDescriptorNumber, -1);
  }
  return status;
}

int64_t CallOnSocket(JavaThread& thread, Handle descriptor, absl::FunctionRef<int64_t(int)> call) {
  return OrSocketException(thread, WithDescriptor(thread, NumberOf(thread, *descriptor), call));
}

// The library numbers the directions as the system does.
void ShutDown(JavaThread& thread, Handle descriptor, int32_t how) {
  CallOnSocket(thread, descriptor,
               [&](int fd) { return shutdown(fd, how) == 0 || errno == ENOTCONN ? 0 : -1; });
}

// `Ask` is getsockname or getpeername.
template <auto Ask>
Endpoint EndpointOfSocket(JavaThread& thread, Handle descriptor) {
  SocketAddress address;
  CallOnSocket(thread, descriptor, [&](int fd) { return Ask(fd, address.get(), &address.length); });
  return EndpointOf(address.get()).value_or(Endpoint());
}

template <auto Ask>
int32_t PortOfSocket(JavaThread& thread, Handle descriptor) {
  return EndpointOfSocket<Ask>(thread, descriptor).port;
}

template <auto Ask>
Object* AddressOfSocket(JavaThread& thread, Handle descriptor) {
  const Endpoint endpoint = EndpointOfSocket<Ask>(thread, descriptor);
  return thread.has_exception() ? nullptr : NewInetAddress(thread, endpoint.address);
}

// It gives 0 if the wait was ended, and the library then looks why.
int32_t PollSocket(JavaThread& thread, Handle descriptor, int32_t events, int64_t millis) {
  const int64_t result = WithSocket(thread, descriptor, [&](OpenFile& socket) {
    return AwaitEvents(thread, socket, static_cast<int16_t>(events), DeadlineAfterMillis(millis));
  });
  return result == -EINTR ? 0 : OrSocketException(thread, result);
}

int32_t Available(JavaThread& thread, Handle descriptor) {
  return CallOnSocket(thread, descriptor, [](int fd) {
    int count = 0;
    return ioctl(fd, FIONREAD, &count) == 0 ? count : -1;
  });
}

int32_t SendUrgent(JavaThread& thread, Handle descriptor, int8_t byte) {
  return ToStatus(thread, WithSocket(thread, descriptor, [&](OpenFile& socket) {
                    return TransferWhenReady(thread, socket, POLLOUT, [&] {
                      return send(socket.fd, &byte, 1, MSG_OOB | MSG_NOSIGNAL);
                    });
                  }));
}

bool DiscardUrgent(JavaThread& thread, Handle descriptor) {
  return WithDescriptor(thread, NumberOf(thread, *descriptor), [](int fd) {
           char byte;
           return recv(fd, &byte, 1, MSG_OOB);
         }) > 0;
}

}  // namespace

int64_t OrSocketException(JavaThread& thread, int64_t result) {
  if (result >= 0 || thread.has_exception()) return result;
  std::string_view type = jdk::kSocketException;
  if (result == -ECONNREFUSED || result == -ETIMEDOUT || result == -ENOTCONN)
    type = jdk::kConnectException;
  if (result == -EADDRINUSE || result == -EADDRNOTAVAIL || result == -EACCES)
    type = jdk::kBindException;
  if (result == -EHOSTUNREACH) type = jdk::kNoRouteToHostException;
  if (result == -EPROTO) type = jdk::kProtocolException;
  Throw(thread, type, DescribeError(result));
  return result;
}

int64_t ToSocketStatus(JavaThread& thread, int64_t result) {
  if (result == -EAGAIN || result == -EINPROGRESS) return kUnavailable;
  return result == -EINTR ? int64_t{kInterrupted} : OrSocketException(thread, result);
}

int64_t WithSocket(JavaThread& thread, Handle descriptor,
                   absl::FunctionRef<int64_t(OpenFile&)> call) {
  const std::shared_ptr<OpenFile> socket = FilesOf(thread).Find(NumberOf(thread, *descriptor));
  return socket != nullptr ? call(*socket) : -EBADF;
}

int32_t AcceptInto(JavaThread& thread, Handle descriptor, Handle accepted, sockaddr* peer,
                   socklen_t length) {
  const int64_t number = WithSocket(
      thread, descriptor, [&](OpenFile& socket) { return Accept(thread, socket, peer, length); });
  if (number < 0) return ToStatus(thread, number);
  SetField(thread, *accepted, jdk::kFileDescriptorNumber, static_cast<int32_t>(number));
  return 1;
}

NativeTable SocketNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<NewSocket>(kNet, "socket0", "(ZZZZ)I"),
      Native<BindSocket>(kNet, "bind0", "(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)V"),
      Native<ListenOn>(kNet, "listen", "(Ljava/io/FileDescriptor;I)V"),
      Native<AcceptSocket>(
          kNet, "accept",
          "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)I"),
      Native<ConnectSocket>(kNet, "connect0",
                            "(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)I"),
      Native<PollConnection>(kNet, "pollConnect", "(Ljava/io/FileDescriptor;J)Z"),
      Native<CheckConnection>("sun/nio/ch/UnixAsynchronousSocketChannelImpl", "checkConnect",
                              "(I)V"),
      Native<ShutDown>(kNet, "shutdown", "(Ljava/io/FileDescriptor;I)V"),
      Native<PortOfSocket<getsockname>>(kNet, "localPort", "(Ljava/io/FileDescriptor;)I"),
      Native<PortOfSocket<getpeername>>(kNet, "remotePort", "(Ljava/io/FileDescriptor;)I"),
      Native<AddressOfSocket<getsockname>>(kNet, "localInetAddress",
                                           "(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;"),
      Native<AddressOfSocket<getpeername>>(kNet, "remoteInetAddress",
                                           "(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;"),
      Native<PollSocket>(kNet, "poll", "(Ljava/io/FileDescriptor;IJ)I"),
      Native<Available>(kNet, "available", "(Ljava/io/FileDescriptor;)I"),
      Native<SendUrgent>(kNet, "sendOOB", "(Ljava/io/FileDescriptor;B)I"),
      Native<DiscardUrgent>(kNet, "discardOOB", "(Ljava/io/FileDescriptor;)Z"),

      Native<Always<int16_t{POLLIN}>>(kNet, "pollinValue", "()S"),
      Native<Always<int16_t{POLLOUT}>>(kNet, "polloutValue", "()S"),
      Native<Always<int16_t{POLLOUT}>>(kNet, "pollconnValue", "()S"),
      Native<Always<int16_t{POLLERR}>>(kNet, "pollerrValue", "()S"),
      Native<Always<int16_t{POLLHUP}>>(kNet, "pollhupValue", "()S"),
      Native<Always<int16_t{POLLNVAL}>>(kNet, "pollnvalValue", "()S"),
      Native<UsesIpv6>(kNet, "isIPv6Available0", "()Z"),
      Native<Always<true>>(kNet, "isReusePortAvailable0", "()Z"),
      Native<Always<-1>>(kNet, "isExclusiveBindAvailable", "()I"),
      Native<Always<true>>(kNet, "canIPv6SocketJoinIPv4Group0", "()Z"),
      NoOp(kNet, "canJoin6WithIPv4Group0", "()Z"),
      Native<Always<true>>(kNet, "canUseIPv6OptionsWithIPv4LocalAddress0", "()Z"),
      Native<Always<true>>(kNet, "shouldSetBothIPv4AndIPv6Options0", "()Z"),
      NoOp(kNet, "shouldShutdownWriteBeforeClose0", "()Z", jdk::kInSomeUpdates),
      // The standard input is never a guest's socket.
      NoOp("sun/nio/ch/EPollSelectorProvider", "inheritedChannel", "()Ljava/nio/channels/Channel;"),
      // The library then uses its own defaults.
      Native<Always<-1>>("sun/net/PortConfig", "getLower0", "()I"),
      Native<Always<-1>>("sun/net/PortConfig", "getUpper0", "()I"),
      NoOp("sun/net/spi/DefaultProxySelector", "init", "()Z"),
  };
  return kEntries;
}

}  // namespace gangway
