// The natives for the options of sockets, and for multicast groups. The library names only those
// options that Java has, and by the system's own numbers.
#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>

#include <algorithm>
#include <cstring>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/net/sockets.h"

namespace gangway {
namespace {

template <typename Value>
Value Get(JavaThread& thread, int32_t number, int level, int option) {
  Value value{};
  socklen_t length = sizeof value;
  OrSocketException(thread, WithDescriptor(thread, number, [&](int fd) {
                      return getsockopt(fd, level, option, &value, &length);
                    }));
  return value;
}

template <typename Value>
void Set(JavaThread& thread, int32_t number, int level, int option, const Value& value) {
  OrSocketException(thread, WithDescriptor(thread, number, [&](int fd) {
                      return setsockopt(fd, level, option, &value, sizeof value);
                    }));
}

bool IsLinger(int level, int option) { return level == SOL_SOCKET && option == SO_LINGER; }

int32_t GetOption(JavaThread& thread, Handle descriptor, bool converts, int32_t level,
                  int32_t option) {
  const int number = NumberOf(thread, *descriptor);
  if (IsLinger(level, option)) {
    const auto value = Get<linger>(thread, number, level, option);
    return value.l_onoff != 0 ? value.l_linger : -1;
  }
  // Linux doubles the size that it is given, to allow for its own records.
  const bool is_doubled = level == SOL_SOCKET && (option == SO_SNDBUF || option == SO_RCVBUF);
  return Get<int>(thread, number, level, option) / (converts && is_doubled ? 2 : 1);
}

void SetOption(JavaThread& thread, Handle descriptor, bool converts, int32_t level, int32_t option,
               int32_t value) {
  const int number = NumberOf(thread, *descriptor);
  if (IsLinger(level, option)) {
    if (const std::shared_ptr<OpenFile> socket = FilesOf(thread).Find(number))
      socket->lingers = value > 0;
    return Set(thread, number, level, option, linger{value >= 0, std::max(value, 0)});
  }
  if (converts && level == IPPROTO_IP && option == IP_TOS)
    value &= IPTOS_TOS_MASK | IPTOS_PREC_MASK;
  Set(thread, number, level, option, value);
}

template <int kLevel, int kOption, typename Result = int32_t>
Result GetByNumber(JavaThread& thread, int32_t number) {
  return static_cast<Result>(Get<int>(thread, number, kLevel, kOption));
}

template <int kLevel, int kOption>
void SetByNumber(JavaThread& thread, int32_t number, int32_t value) {
  Set(thread, number, kLevel, kOption, value);
}

// The user is in the upper half, and the group in the lower.
int64_t PeerCredentials(JavaThread& thread, int32_t number) {
  const auto peer = Get<ucred>(thread, number, SOL_SOCKET, SO_PEERCRED);
  if (peer.uid == static_cast<uid_t>(-1)) OrSocketException(thread, -ENOTCONN);
  return static_cast<int64_t>(uint64_t{peer.uid} << 32 | peer.gid);
}

bool ForbidsFragments(JavaThread& thread, int32_t number, bool is_ipv6) {
  return Get<int>(thread, number, is_ipv6 ? IPPROTO_IPV6 : IPPROTO_IP,
                  is_ipv6 ? IPV6_MTU_DISCOVER : IP_MTU_DISCOVER) == IP_PMTUDISC_DO;
}

void ForbidFragments(JavaThread& thread, int32_t number, bool forbids, bool is_ipv6) {
  const int value = forbids ? IP_PMTUDISC_DO : IP_PMTUDISC_DONT;
  if (is_ipv6) Set(thread, number, IPPROTO_IPV6, IPV6_MTU_DISCOVER, value);
  if (!thread.has_exception()) Set(thread, number, IPPROTO_IP, IP_MTU_DISCOVER, value);
}

in_addr Ipv4(int32_t address) { return {htonl(address)}; }

bool MayJoin(JavaThread& thread, Handle descriptor, const IpAddress& group) {
  return OrSocketException(thread, WithSocket(thread, descriptor, [&](OpenFile& socket) {
                             return CheckJoining(thread, socket, group);
                           })) == 0;
}

// A source of 0 stands for all.
int32_t JoinOrDrop4(JavaThread& thread, bool joins, Handle descriptor, int32_t group,
                    int32_t interface, int32_t source) {
  const in_addr address = Ipv4(group);
  if (joins && !MayJoin(thread, descriptor,
                        IpAddress({reinterpret_cast<const uint8_t*>(&address), sizeof address}))) {
    return 0;
  }
  const int number = NumberOf(thread, *descriptor);
  if (source == 0) {
    Set(thread, number, IPPROTO_IP, joins ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP,
        ip_mreq{address, Ipv4(interface)});
  } else {
    Set(thread, number, IPPROTO_IP, joins ? IP_ADD_SOURCE_MEMBERSHIP : IP_DROP_SOURCE_MEMBERSHIP,
        ip_mreq_source{address, Ipv4(interface), Ipv4(source)});
  }
  return 0;
}

int32_t BlockOrUnblock4(JavaThread& thread, bool blocks, Handle descriptor, int32_t group,
                        int32_t interface, int32_t source) {
  Set(thread, NumberOf(thread, *descriptor), IPPROTO_IP,
      blocks ? IP_BLOCK_SOURCE : IP_UNBLOCK_SOURCE,
      ip_mreq_source{Ipv4(group), Ipv4(interface), Ipv4(source)});
  return 0;
}

void SetForSource(JavaThread& thread, Handle descriptor, int option, Handle group,
                  int32_t interface, Handle source) {
  group_source_req request{.gsr_interface = static_cast<uint32_t>(interface)};
  auto fill = [](sockaddr_storage& to, Handle bytes) {
    const SocketAddress address({AddressInBytes(*bytes)}, /*for_ipv6_socket=*/true);
    std::memcpy(&to, &address.storage, address.length);
  };
  fill(request.gsr_group, group);
  fill(request.gsr_source, source);
  Set(thread, NumberOf(thread, *descriptor), IPPROTO_IPV6, option, request);
}

int32_t JoinOrDrop6(JavaThread& thread, bool joins, Handle descriptor, Handle group,
                    int32_t interface, Handle source) {
  const IpAddress address = AddressInBytes(*group);
  if (joins && !MayJoin(thread, descriptor, address)) return 0;
  if (source) {
    SetForSource(thread, descriptor, joins ? MCAST_JOIN_SOURCE_GROUP : MCAST_LEAVE_SOURCE_GROUP,
                 group, interface, source);
    return 0;
  }
  ipv6_mreq request{.ipv6mr_interface = static_cast<uint32_t>(interface)};
  std::ranges::copy(address.ipv6_bytes(), request.ipv6mr_multiaddr.s6_addr);
  Set(thread, NumberOf(thread, *descriptor), IPPROTO_IPV6,
      joins ? IPV6_ADD_MEMBERSHIP : IPV6_DROP_MEMBERSHIP, request);
  return 0;
}

int32_t BlockOrUnblock6(JavaThread& thread, bool blocks, Handle descriptor, Handle group,
                        int32_t interface, Handle source) {
  SetForSource(thread, descriptor, blocks ? MCAST_BLOCK_SOURCE : MCAST_UNBLOCK_SOURCE, group,
               interface, source);
  return 0;
}

void SetInterface4(JavaThread& thread, Handle descriptor, int32_t address) {
  Set(thread, NumberOf(thread, *descriptor), IPPROTO_IP, IP_MULTICAST_IF, Ipv4(address));
}

int32_t GetInterface4(JavaThread& thread, Handle descriptor) {
  return static_cast<int32_t>(ntohl(
      Get<in_addr>(thread, NumberOf(thread, *descriptor), IPPROTO_IP, IP_MULTICAST_IF).s_addr));
}

void SetInterface6(JavaThread& thread, Handle descriptor, int32_t index) {
  Set(thread, NumberOf(thread, *descriptor), IPPROTO_IPV6, IPV6_MULTICAST_IF, index);
}

int32_t GetInterface6(JavaThread& thread, Handle descriptor) {
  return Get<int>(thread, NumberOf(thread, *descriptor), IPPROTO_IPV6, IPV6_MULTICAST_IF);
}

}  // namespace

NativeTable SocketOptionNatives() {
  // An image may lack the module jdk.net, and updates have respelt some of its names.
  constexpr std::string_view kLinux = "jdk/net/LinuxSocketOptions";
  constexpr jdk::Presence kSome = jdk::kInSomeUpdates;
  constexpr int kTcp = IPPROTO_TCP;
  static constexpr NativeEntry kEntries[] = {
      Native<GetOption>(kNet, "getIntOption0", "(Ljava/io/FileDescriptor;ZII)I"),
      Native<SetOption>(kNet, "setIntOption0", "(Ljava/io/FileDescriptor;ZIIIZ)V"),
      Native<JoinOrDrop4>(kNet, "joinOrDrop4", "(ZLjava/io/FileDescriptor;III)I"),
      Native<JoinOrDrop6>(kNet, "joinOrDrop6", "(ZLjava/io/FileDescriptor;[BI[B)I"),
      Native<BlockOrUnblock4>(kNet, "blockOrUnblock4", "(ZLjava/io/FileDescriptor;III)I"),
      Native<BlockOrUnblock6>(kNet, "blockOrUnblock6", "(ZLjava/io/FileDescriptor;[BI[B)I"),
      Native<SetInterface4>(kNet, "setInterface4", "(Ljava/io/FileDescriptor;I)V"),
      Native<GetInterface4>(kNet, "getInterface4", "(Ljava/io/FileDescriptor;)I"),
      Native<SetInterface6>(kNet, "setInterface6", "(Ljava/io/FileDescriptor;I)V"),
      Native<GetInterface6>(kNet, "getInterface6", "(Ljava/io/FileDescriptor;)I"),

      Native<Always<true>>(kLinux, "keepAliveOptionsSupported0", "()Z", kSome),
      Native<Always<true>>(kLinux, "quickAckSupported0", "()Z", kSome),
      Native<Always<true>>(kLinux, "incomingNapiIdSupported0", "()Z", kSome),
      Native<GetByNumber<kTcp, TCP_KEEPIDLE>>(kLinux, "getTcpKeepAliveTime0", "(I)I", kSome),
      Native<SetByNumber<kTcp, TCP_KEEPIDLE>>(kLinux, "setTcpKeepAliveTime0", "(II)V", kSome),
      Native<GetByNumber<kTcp, TCP_KEEPINTVL>>(kLinux, "getTcpKeepAliveIntvl0", "(I)I", kSome),
      Native<SetByNumber<kTcp, TCP_KEEPINTVL>>(kLinux, "setTcpKeepAliveIntvl0", "(II)V", kSome),
      Native<GetByNumber<kTcp, TCP_KEEPCNT>>(kLinux, "getTcpKeepAliveProbes0", "(I)I", kSome),
      Native<SetByNumber<kTcp, TCP_KEEPCNT>>(kLinux, "setTcpKeepAliveProbes0", "(II)V", kSome),
      Native<GetByNumber<kTcp, TCP_KEEPCNT>>(kLinux, "getTcpkeepAliveProbes0", "(I)I", kSome),
      Native<SetByNumber<kTcp, TCP_KEEPCNT>>(kLinux, "setTcpkeepAliveProbes0", "(II)V", kSome),
      Native<GetByNumber<kTcp, TCP_QUICKACK, bool>>(kLinux, "getQuickAck0", "(I)Z", kSome),
      Native<SetByNumber<kTcp, TCP_QUICKACK>>(kLinux, "setQuickAck0", "(IZ)V", kSome),
      Native<GetByNumber<SOL_SOCKET, SO_INCOMING_NAPI_ID>>(kLinux, "getIncomingNapiId0", "(I)I",
                                                           kSome),
      Native<PeerCredentials>(kLinux, "getSoPeerCred0", "(I)J", kSome),
      Native<ForbidsFragments>(kLinux, "getIpDontFragment0", "(IZ)Z", kSome),
      Native<ForbidFragments>(kLinux, "setIpDontFragment0", "(IZZ)V", kSome),
  };
  return kEntries;
}

}  // namespace gangway
