#include "runtime/sandbox/network_address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/check.h"
#include "base/text.h"

namespace gangway {
namespace {

constexpr std::array<uint8_t, 12> kBeforeIpv4 = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

template <typename T>
std::span<const uint8_t> BytesOf(const T& value) {
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

bool IsInNetwork(const IpAddress& address, const char* network, int bits) {
  const IpAddress first = *IpAddress::Parse(network);
  return address.IsIn(first, first.is_ipv4() ? IpAddress::kBitsBeforeIpv4 + bits : bits);
}

}  // namespace

IpAddress::IpAddress(std::span<const uint8_t> bytes, uint32_t scope) : scope_(scope) {
  GW_CHECK(bytes.size() == 4 || bytes.size() == 16);
  std::ranges::copy(kBeforeIpv4, bytes_.begin());
  std::ranges::copy_backward(bytes, bytes_.end());
}

std::optional<IpAddress> IpAddress::Parse(const std::string& text) {
  if (in_addr four; inet_pton(AF_INET, text.c_str(), &four) == 1) return IpAddress(BytesOf(four));
  if (in6_addr six; inet_pton(AF_INET6, text.c_str(), &six) == 1) return IpAddress(BytesOf(six));
  return {};
}

IpAddress IpAddress::Loopback(bool is_ipv4) { return *Parse(is_ipv4 ? "127.0.0.1" : "::1"); }

bool IpAddress::is_ipv4() const {
  return std::equal(kBeforeIpv4.begin(), kBeforeIpv4.end(), bytes_.begin());
}

std::string IpAddress::Text() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(is_ipv4() ? AF_INET : AF_INET6, bytes().data(), text.data(), text.size());
}

bool IpAddress::IsIn(const IpAddress& network, int bits) const {
  const int whole = bits / 8;
  return std::equal(bytes_.begin(), bytes_.begin() + whole, network.bytes_.begin()) &&
         (bits % 8 == 0 || (bytes_[whole] ^ network.bytes_[whole]) >> (8 - bits % 8) == 0);
}

bool IpAddress::IsWildcard() const {
  return std::ranges::all_of(bytes(), [](uint8_t byte) { return byte == 0; });
}

bool IpAddress::IsLoopback() const {
  return is_ipv4() ? bytes()[0] == IN_LOOPBACKNET : IsIn(Loopback(/*is_ipv4=*/false));
}

bool IpAddress::IsPublic() const {
  // The last two are tunnels, whose addresses hold an IPv4 address that may be any.
  constexpr std::pair<const char*, int> kNotPublic[] = {
      {"0.0.0.0", 8},      {"10.0.0.0", 8},    {"100.64.0.0", 10}, {"127.0.0.0", 8},
      {"169.254.0.0", 16}, {"172.16.0.0", 12}, {"192.0.0.0", 24},  {"192.168.0.0", 16},
      {"198.18.0.0", 15},  {"224.0.0.0", 3},   {"2001::", 32},     {"2002::", 16}};
  return (is_ipv4() || IsInNetwork(*this, "2000::", 3)) &&
         std::ranges::none_of(kNotPublic, [&](const auto& network) {
           return IsInNetwork(*this, network.first, network.second);
         });
}

std::string Endpoint::Text() const {
  return address.is_ipv4() ? Cat(address.Text(), ':', port) : Cat('[', address.Text(), "]:", port);
}

SocketAddress::SocketAddress(const Endpoint& endpoint, bool for_ipv6_socket) {
  const IpAddress& address = endpoint.address;
  if (address.is_ipv4() && !for_ipv6_socket) {
    sockaddr_in four{.sin_family = AF_INET, .sin_port = htons(endpoint.port)};
    std::memcpy(&four.sin_addr, address.bytes().data(), sizeof four.sin_addr);
    std::memcpy(&storage, &four, length = sizeof four);
    return;
  }
  storage = {
      .sin6_family = AF_INET6, .sin6_port = htons(endpoint.port), .sin6_scope_id = address.scope()};
  // On a socket for both families, either wildcard stands for all addresses.
  if (!address.IsWildcard()) std::ranges::copy(address.ipv6_bytes(), storage.sin6_addr.s6_addr);
}

std::optional<Endpoint> EndpointOf(const sockaddr* address) {
  if (address != nullptr && address->sa_family == AF_INET) {
    const auto* four = reinterpret_cast<const sockaddr_in*>(address);
    return Endpoint{IpAddress(BytesOf(four->sin_addr)), ntohs(four->sin_port)};
  }
  if (address == nullptr || address->sa_family != AF_INET6) return {};
  const auto* six = reinterpret_cast<const sockaddr_in6*>(address);
  return Endpoint{IpAddress(BytesOf(six->sin6_addr), six->sin6_scope_id), ntohs(six->sin6_port)};
}

}  // namespace gangway
