// What a guest may learn of the network without a socket: the addresses of names, the names of
// addresses, and this machine's interfaces. Each function may reach a safepoint.
#ifndef GANGWAY_RUNTIME_SANDBOX_NETWORK_NAMES_H_
#define GANGWAY_RUNTIME_SANDBOX_NETWORK_NAMES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/sandbox/network_address.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

struct LookUpResult {
  std::vector<IpAddress> addresses;  // In the system's order, each once.
  std::string failure;               // Why there is none.
};

// `family` is as for getaddrinfo. A name that is not granted never reaches the resolver, but every
// guest knows "localhost". The wait ends if the thread is terminated.
LookUpResult LookUpName(JavaThread& thread, const std::string& name, int family);
// Empty if it has none. Only a guest that may connect to any host can ask the resolver.
std::string LookUpAddress(JavaThread& thread, const IpAddress& address);
// It is "localhost" unless the guest may look the real one up.
std::string VisibleHostName(JavaThread& thread);

struct NetworkInterface {
  struct Address {
    IpAddress address;
    int prefix_bits;
    std::optional<IpAddress> broadcast;
  };

  std::string name;
  uint32_t index = 0;
  uint32_t flags = 0;  // Such as IFF_UP.
  int mtu = 0;
  std::vector<uint8_t> hardware_address;
  std::vector<Address> addresses;
};

// Those that have an address which is a loopback one, or on which the guest may listen. Gives 0 or
// a negated errno.
int64_t FindVisibleInterfaces(JavaThread& thread, std::vector<NetworkInterface>& found);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_NETWORK_NAMES_H_
