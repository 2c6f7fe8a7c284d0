#include "runtime/sandbox/network_names.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <memory>

#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/resolver_threads.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

constexpr const char* kLocalHost = "localhost";

NetworkGrants& GrantsOf(JavaThread& thread) { return thread.vm().Part<Permissions>().network(); }

bool MayLookUp(JavaThread& thread, const std::string& name) {
  const NetworkGrants& grants = GrantsOf(thread);
  const BlockingRegion region(thread);
  return grants.AllowsLookUp(name);
}

LookUpResult Resolve(const std::string& name, int family) {
  const addrinfo hints{.ai_family = family, .ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (const int failure = getaddrinfo(name.c_str(), nullptr, &hints, &list))
    return {.failure = gai_strerror(failure)};
  LookUpResult result;
  for (const addrinfo* each = list; each != nullptr; each = each->ai_next) {
    const std::optional<Endpoint> found = EndpointOf(each->ai_addr);
    auto is_same = [&](const IpAddress& known) { return known.IsIn(found->address); };
    if (found && std::ranges::none_of(result.addresses, is_same))
      result.addresses.push_back(found->address);
  }
  freeaddrinfo(list);
  return result;
}

NetworkInterface::Address AddressOf(const ifaddrs& entry, const IpAddress& address) {
  NetworkInterface::Address result{address, 0};
  const IpAddress mask = EndpointOf(entry.ifa_netmask).value_or(Endpoint()).address;
  for (const uint8_t byte : mask.bytes()) result.prefix_bits += std::popcount(byte);
  if (const std::optional<Endpoint> all = EndpointOf(entry.ifa_broadaddr);
      all && address.is_ipv4() && (entry.ifa_flags & IFF_BROADCAST) != 0) {
    result.broadcast = all->address;
  }
  return result;
}

// Zero if the system does not say.
int MtuOf(const std::string& name) {
  OpenFile any_socket;
  any_socket.fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  ifreq request{};
  name.copy(request.ifr_name, IFNAMSIZ - 1);
  return ioctl(any_socket.fd, SIOCGIFMTU, &request) == 0 ? request.ifr_mtu : 0;
}

}  // namespace

LookUpResult LookUpName(JavaThread& thread, const std::string& name, int family) {
  if (name.find('\0') != std::string::npos || !MayLookUp(thread, name)) {
    if (NormalName(name) == kLocalHost) return {{IpAddress::Loopback(family != AF_INET6)}};
    return {.failure = "The host has not granted looking up this name"};
  }
  const auto answer = std::make_shared<LookUpResult>();
  if (!RunOnResolverThread(thread, [=] { *answer = Resolve(name, family); }))
    return {.failure = "The system refused a thread for the look-up"};
  for (const IpAddress& address : answer->addresses) GrantsOf(thread).Remember(name, address);
  return *answer;
}

std::string LookUpAddress(JavaThread& thread, const IpAddress& address) {
  if (!GrantsOf(thread).CoversAnyHost(NetworkUse::kConnect))
    return address.IsLoopback() ? kLocalHost : "";
  const auto name = std::make_shared<std::array<char, NI_MAXHOST>>();
  auto resolve = [name, address] {
    SocketAddress wanted({address}, /*for_ipv6_socket=*/false);
    if (getnameinfo(wanted.get(), wanted.length, name->data(), name->size(), nullptr, 0,
                    NI_NAMEREQD) != 0) {
      name->front() = '\0';
    }
  };
  return RunOnResolverThread(thread, resolve) ? name->data() : "";
}

std::string VisibleHostName(JavaThread& thread) {
  std::array<char, HOST_NAME_MAX + 1> name{};
  return gethostname(name.data(), name.size() - 1) == 0 && MayLookUp(thread, name.data())
             ? name.data()
             : kLocalHost;
}

int64_t FindVisibleInterfaces(JavaThread& thread, std::vector<NetworkInterface>& found) {
  const NetworkGrants& grants = GrantsOf(thread);
  ifaddrs* list = nullptr;
  if (const int64_t failure = SystemCall(thread, [&] { return getifaddrs(&list); })) return failure;
  const BlockingRegion region(thread);
  for (const ifaddrs* each = list; each != nullptr; each = each->ifa_next) {
    auto owner = std::ranges::find(found, each->ifa_name, &NetworkInterface::name);
    if (owner == found.end()) owner = found.insert(found.end(), {.name = each->ifa_name});
    owner->flags = each->ifa_flags;
    if (const std::optional<Endpoint> local = EndpointOf(each->ifa_addr)) {
      if (local->address.IsLoopback() || grants.CoversListeningOn(local->address))
        owner->addresses.push_back(AddressOf(*each, local->address));
    } else if (each->ifa_addr != nullptr && each->ifa_addr->sa_family == AF_PACKET) {
      const auto& link = *reinterpret_cast<const sockaddr_ll*>(each->ifa_addr);
      owner->hardware_address.assign(
          link.sll_addr, link.sll_addr + std::min<size_t>(link.sll_halen, sizeof link.sll_addr));
    }
  }
  freeifaddrs(list);
  std::erase_if(found, [](const NetworkInterface& each) { return each.addresses.empty(); });
  for (NetworkInterface& each : found) {
    each.index = if_nametoindex(each.name.c_str());
    each.mtu = MtuOf(each.name);
  }
  return 0;
}

}  // namespace gangway
