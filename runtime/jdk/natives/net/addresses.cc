// The natives of InetAddress: making addresses, and looking names and addresses up.
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/net/sockets.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/network_names.h"

namespace gangway {
namespace {

enum class Order : uint8_t { kIpv4First, kIpv6First, kOfSystem };

// A kernel can have IPv6 and still give no interface an address of it.
bool SystemHasIpv6() {
  OpenFile probe;
  probe.fd = socket(AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  // A process that is short of descriptors must not settle on IPv4 for good.
  if (probe.fd < 0) return errno == EMFILE || errno == ENFILE;
  SocketAddress loopback({IpAddress::Loopback(/*is_ipv4=*/false)}, /*for_ipv6_socket=*/true);
  return bind(probe.fd, loopback.get(), loopback.length) == 0;
}

Object* LookUp(JavaThread& thread, Handle name, int family, Order order) {
  if (!name) return Throw(thread, kNullPointerException, "host argument is null");
  const std::string host = ToUtf8(thread, *name);
  const LookUpResult result = LookUpName(thread, host, family);
  if (thread.has_exception()) return nullptr;
  if (result.addresses.empty())
    return Throw(thread, jdk::kUnknownHostException, Cat(host, ": ", result.failure));
  auto comes_first = [&](const IpAddress& address) {
    return order == Order::kOfSystem || address.is_ipv4() == (order == Order::kIpv4First);
  };
  std::vector<IpAddress> found;
  std::ranges::copy_if(result.addresses, std::back_inserter(found), comes_first);
  std::ranges::remove_copy_if(result.addresses, std::back_inserter(found), comes_first);
  return NewArrayFrom(thread, RequireClass(thread, jdk::kInetAddress), found.size(),
                      [&](size_t i) { return NewInetAddress(thread, found[i], name); });
}

Object* LookUpIpv4(JavaThread& thread, Handle /*self*/, Handle name) {
  return LookUp(thread, name, AF_INET, Order::kOfSystem);
}

Object* LookUpAsPreferred(JavaThread& thread, Handle /*self*/, Handle name) {
  return LookUp(thread, name, AF_UNSPEC,
                static_cast<Order>(GetStatic(thread, jdk::kInetAddressPreference)));
}

// The bits are those of InetAddressResolver.LookupPolicy.
Object* LookUpByPolicy(JavaThread& thread, Handle /*self*/, Handle name, int32_t policy) {
  enum { kIpv4 = 1, kIpv6 = 2, kIpv4First = 4, kIpv6First = 8 };
  const int families = policy & (kIpv4 | kIpv6);
  return LookUp(thread, name,
                families == kIpv4   ? AF_INET
                : families == kIpv6 ? AF_INET6
                                    : AF_UNSPEC,
                (policy & kIpv4First) != 0   ? Order::kIpv4First
                : (policy & kIpv6First) != 0 ? Order::kIpv6First
                                             : Order::kOfSystem);
}

Object* NameOfAddress(JavaThread& thread, Handle /*self*/, Handle bytes) {
  const std::string name = LookUpAddress(thread, AddressInBytes(*bytes));
  if (thread.has_exception()) return nullptr;
  return name.empty() ? Throw(thread, jdk::kUnknownHostException) : NewString(thread, name);
}

Object* HostName(JavaThread& thread) { return NewString(thread, VisibleHostName(thread)); }

// It tries the echo service, which needs no privilege. A host that refuses that is there too.
bool IsReachable(JavaThread& thread, const IpAddress& address, int32_t millis) {
  constexpr uint16_t kEchoPort = 7;
  FileTable& files = FilesOf(thread);
  const int64_t number = OpenSocket(thread, address.is_ipv4() ? AF_INET : AF_INET6, SOCK_STREAM);
  if (OrSocketException(thread, number) < 0) return false;
  const std::shared_ptr<OpenFile> socket = files.Find(number);
  socket->nonblocking = true;
  int64_t result = Connect(thread, *socket, {{address, kEchoPort}, /*for_ipv6_socket=*/false});
  if (result == 0 || result == -EINPROGRESS)
    result = AwaitConnection(thread, *socket, DeadlineAfterMillis(millis == 0 ? -1 : millis));
  files.Close(number);
  return result > 0 || result == -ECONNREFUSED;
}

bool IsReachable4(JavaThread& thread, Handle /*self*/, Handle bytes, int32_t millis) {
  return IsReachable(thread, AddressInBytes(*bytes), millis);
}

bool IsReachable6(JavaThread& thread, Handle /*self*/, Handle bytes, int32_t scope,
                  int32_t millis) {
  return IsReachable(thread, AddressInBytes(*bytes, std::max(scope, 0)), millis);
}

}  // namespace

bool UsesIpv6(JavaThread& thread) {
  const Local name(thread, NewString(thread, "java.net.preferIPv4Stack"));
  return name && !Call(thread, jdk::kBooleanOfProperty, name).As<bool>() && SystemHasIpv6();
}

std::optional<IpAddress> AddressOf(JavaThread& thread, Handle address) {
  const int32_t scope = IsInstance(thread, *address, jdk::kInet6Address)
                            ? Call(thread, jdk::kInet6AddressScope, address).As<int32_t>()
                            : 0;
  if (thread.has_exception()) return {};
  Object* bytes = Call(thread, jdk::kInetAddressBytes, address).reference;
  return thread.has_exception() ? std::nullopt : std::optional(AddressInBytes(bytes, scope));
}

Object* NewInetAddress(JavaThread& thread, const IpAddress& address, Handle name) {
  constexpr int32_t kNoScope = -1;
  const Local bytes(thread, NewByteArray(thread, address.bytes()));
  if (!bytes) return nullptr;
  if (address.is_ipv4()) return Construct(thread, jdk::kNewInet4AddressNamed, name, bytes);
  return Construct(thread, jdk::kNewInet6AddressNamed, name, bytes,
                   address.scope() != 0 ? static_cast<int32_t>(address.scope()) : kNoScope);
}

NativeTable AddressNatives() {
  constexpr std::string_view kFour = "java/net/Inet4AddressImpl";
  constexpr std::string_view kSix = "java/net/Inet6AddressImpl";
  static constexpr NativeEntry kEntries[] = {
      NoOp(jdk::kInetAddress, "init", "()V"),
      NoOp(jdk::kInet4Address, "init", "()V"),
      NoOp(jdk::kInet6Address, "init", "()V"),
      Native<UsesIpv6>("java/net/InetAddressImplFactory", "isIPv6Supported", "()Z", jdk::kOnlyIn17),
      Native<UsesIpv6>(jdk::kInetAddress, "isIPv6Supported", "()Z", jdk::kOnlyIn25),
      Native<Always<true>>(jdk::kInetAddress, "isIPv4Available", "()Z", jdk::kOnlyIn25),
      Native<HostName>(kFour, "getLocalHostName", "()Ljava/lang/String;"),
      Native<HostName>(kSix, "getLocalHostName", "()Ljava/lang/String;"),
      Native<LookUpIpv4>(kFour, "lookupAllHostAddr", "(Ljava/lang/String;)[Ljava/net/InetAddress;"),
      Native<LookUpAsPreferred>(kSix, "lookupAllHostAddr",
                                "(Ljava/lang/String;)[Ljava/net/InetAddress;", jdk::kOnlyIn17),
      Native<LookUpByPolicy>(kSix, "lookupAllHostAddr",
                             "(Ljava/lang/String;I)[Ljava/net/InetAddress;", jdk::kOnlyIn25),
      Native<NameOfAddress>(kFour, "getHostByAddr", "([B)Ljava/lang/String;"),
      Native<NameOfAddress>(kSix, "getHostByAddr", "([B)Ljava/lang/String;"),
      Native<IsReachable4>(kFour, "isReachable0", "([BI[BI)Z"),
      Native<IsReachable6>(kSix, "isReachable0", "([BII[BII)Z"),
      // The domain to search, if /etc/resolv.conf names none.
      NoOp("sun/net/dns/ResolverConfigurationImpl", "fallbackDomain0", "()Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway
