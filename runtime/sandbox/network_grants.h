// Where a guest may connect and listen, and which names it may look up.
//
// A socket's address is always checked as the system will use it. A grant of a name reaches an
// address only through this VM's own look-up of that name, which is remembered here. So what a
// guest calls an address makes no difference.
#ifndef GANGWAY_RUNTIME_SANDBOX_NETWORK_GRANTS_H_
#define GANGWAY_RUNTIME_SANDBOX_NETWORK_GRANTS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/mutex.h"
#include "runtime/sandbox/network_address.h"

namespace gangway {

enum class NetworkUse : uint8_t { kLookUp, kConnect, kListen };

struct NetworkGrant {
  // Takes "HOST:PORTS", as docs/network.md describes it. An error names the part that is wrong.
  static absl::StatusOr<NetworkGrant> Parse(NetworkUse use, std::string_view text);

  bool is_for_any_host() const { return !network && name.empty(); }
  bool CoversName(std::string_view wanted) const;
  bool CoversAddress(const IpAddress& address) const;

  NetworkUse use;
  std::string name;  // In lower case. One that begins with a dot stands for all names below it.
  std::optional<IpAddress> network;
  int network_bits = IpAddress::kBits;
  uint16_t first_port = 0;
  uint16_t last_port = UINT16_MAX;
};

// The host's answer where no grant covers a request. `name` is empty if the address has none, and
// `endpoint` is null for a look-up.
using NetworkCheck =
    std::function<bool(NetworkUse use, const std::string& name, const Endpoint* endpoint)>;

// It is thread-safe once the VM has booted. A question may run the host's check, so the thread that
// asks must count as stopped.
class NetworkGrants {
 public:
  struct KnownName {
    std::string name;
    IpAddress address;
  };

  // These three are for before boot.
  void Add(NetworkGrant grant) { grants_.push_back(std::move(grant)); }
  void AddEverything();
  void set_check(NetworkCheck check) { check_ = std::move(check); }

  bool AllowsLookUp(std::string_view name) const;
  bool Allows(NetworkUse use, Endpoint endpoint);

  // These two ask no check.
  bool CoversAnyHost(NetworkUse use) const;
  // On some port.
  bool CoversListeningOn(const IpAddress& address) const;

  // For each answer to a look-up.
  void Remember(std::string_view name, const IpAddress& address);
  std::vector<KnownName> known_names();

 private:
  std::vector<NetworkGrant> grants_;
  NetworkCheck check_;
  Mutex mutex_{LockRank::kKnownNames};
  std::vector<KnownName> known_names_ ABSL_GUARDED_BY(mutex_);  // The latest is last.
};

// Names differ neither by the case of their letters, nor by a dot at the end.
std::string NormalName(std::string_view name);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_NETWORK_GRANTS_H_
