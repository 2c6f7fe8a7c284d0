// Internet addresses, in the one form in which grants are compared with them.
#ifndef GANGWAY_RUNTIME_SANDBOX_NETWORK_ADDRESS_H_
#define GANGWAY_RUNTIME_SANDBOX_NETWORK_ADDRESS_H_

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace gangway {

// An IPv4 address is held as the IPv6 address that maps it, so that it has no second spelling.
class IpAddress {
 public:
  static constexpr int kBits = 128;
  static constexpr int kBitsBeforeIpv4 = 96;

  IpAddress() = default;
  // Takes 4 bytes or 16.
  explicit IpAddress(std::span<const uint8_t> bytes, uint32_t scope = 0);
  // Only the usual dotted and hexadecimal forms.
  static std::optional<IpAddress> Parse(const std::string& text);
  static IpAddress Loopback(bool is_ipv4);

  bool is_ipv4() const;
  // The 4 bytes or the 16.
  std::span<const uint8_t> bytes() const { return std::span(bytes_).last(is_ipv4() ? 4 : 16); }
  const std::array<uint8_t, 16>& ipv6_bytes() const { return bytes_; }
  uint32_t scope() const { return scope_; }  // The interface of a link-local address, or 0.
  std::string Text() const;

  // Whether its first `bits`, of all 128, are those of `network`.
  bool IsIn(const IpAddress& network, int bits = kBits) const;
  // 0.0.0.0 or ::.
  bool IsWildcard() const;
  bool IsLoopback() const;
  // It is not of this machine, a private network, a link or a multicast group.
  bool IsPublic() const;

 private:
  std::array<uint8_t, 16> bytes_{};
  uint32_t scope_ = 0;
};

struct Endpoint {
  std::string Text() const;

  IpAddress address;
  uint16_t port = 0;
};

// What the system's calls take and fill in.
struct SocketAddress {
  SocketAddress() = default;
  SocketAddress(const Endpoint& endpoint, bool for_ipv6_socket);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

  sockaddr_in6 storage{};
  socklen_t length = sizeof storage;
};

// Empty for null, and for any family but IPv4 and IPv6.
std::optional<Endpoint> EndpointOf(const sockaddr* address);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_NETWORK_ADDRESS_H_
