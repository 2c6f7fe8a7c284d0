#include "runtime/sandbox/network_grants.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/text.h"

namespace gangway {
namespace {

// The library itself keeps an answer for 30 seconds, so the oldest of these are long out of use.
constexpr size_t kMostKnownNames = 1024;

template <typename Number>
bool ParseNumber(std::string_view text, Number& number) {
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  return failure == std::errc() && end == text.end();
}

bool ParsePorts(std::string_view text, NetworkGrant& grant) {
  if (text == "*") return true;
  const size_t dash = text.find('-');
  return ParseNumber(text.substr(0, dash), grant.first_port) &&
         ParseNumber(dash == std::string_view::npos ? text : text.substr(dash + 1),
                     grant.last_port) &&
         grant.first_port <= grant.last_port;
}

// A last label that is a number would be read as a part of an address.
bool IsName(std::string_view name) {
  const std::string_view last_label = name.substr(name.rfind('.') + 1);
  return !last_label.empty() && !absl::ascii_isdigit(last_label[0]) &&
         name.find("..") == std::string_view::npos && std::ranges::all_of(name, [](char letter) {
           return absl::ascii_isalnum(letter) || letter == '-' || letter == '_' || letter == '.';
         });
}

bool ParseHost(std::string_view text, NetworkGrant& grant) {
  if (text == "*") return true;
  const size_t slash = std::min(text.find('/'), text.size());
  std::string_view host = text.substr(0, slash);
  const bool is_ipv6 = host.starts_with('[') && host.ends_with(']');
  if (is_ipv6) host = host.substr(1, host.size() - 2);
  if (is_ipv6 != (host.find(':') != std::string_view::npos)) return false;
  grant.network = IpAddress::Parse(std::string(host));
  if (!grant.network) {
    grant.name = NormalName(text.substr(text.starts_with("*.") ? 1 : 0));
    return !text.starts_with('.') && IsName(grant.name);
  }
  if (slash == text.size()) return true;
  uint8_t bits = 0;
  if (!ParseNumber(text.substr(slash + 1), bits)) return false;
  grant.network_bits = bits + (is_ipv6 ? 0 : IpAddress::kBitsBeforeIpv4);
  return grant.network_bits <= IpAddress::kBits;
}

}  // namespace

std::string NormalName(std::string_view name) {
  std::string normal(name.substr(0, name.size() - (name.ends_with('.') ? 1 : 0)));
  for (char& letter : normal) letter = absl::ascii_tolower(letter);
  return normal;
}

absl::StatusOr<NetworkGrant> NetworkGrant::Parse(NetworkUse use, std::string_view text) {
  NetworkGrant grant{use};
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || !ParsePorts(text.substr(colon + 1), grant)) {
    return InvalidArgumentError(
        Cat("The grant \"", text, "\" must end in its ports, such as :443, :8000-8999 or :*"));
  }
  if (!ParseHost(text.substr(0, colon), grant)) {
    return InvalidArgumentError(
        Cat("The grant \"", text,
            "\" must begin with a name in ASCII, an address or a range, such as db.example.com, "
            "*.example.com, 10.0.0.0/8, [::1] or *"));
  }
  return grant;
}

bool NetworkGrant::CoversName(std::string_view wanted) const {
  return is_for_any_host() ||
         (!network && (name.starts_with('.') ? wanted.ends_with(name) : wanted == name));
}

// A socket that listens on either wildcard hears both families.
bool NetworkGrant::CoversAddress(const IpAddress& address) const {
  if (!network) return is_for_any_host();
  return address.IsWildcard()
             ? network->IsWildcard()
             : address.is_ipv4() == network->is_ipv4() && address.IsIn(*network, network_bits);
}

void NetworkGrants::AddEverything() { grants_ = {{NetworkUse::kConnect}, {NetworkUse::kListen}}; }

bool NetworkGrants::AllowsLookUp(std::string_view name) const {
  const std::string normal = NormalName(name);
  if (CoversAnyHost(NetworkUse::kConnect)) return true;
  // Listening on any address is no reason to send a name out to a resolver.
  auto covers = [&](const NetworkGrant& grant) {
    return !grant.is_for_any_host() && grant.CoversName(normal);
  };
  return IsName(normal) && (std::ranges::any_of(grants_, covers) ||
                            (check_ && check_(NetworkUse::kLookUp, normal, nullptr)));
}

bool NetworkGrants::Allows(NetworkUse use, Endpoint endpoint) {
  IpAddress& address = endpoint.address;
  // What is sent to a wildcard goes to this machine.
  if (use == NetworkUse::kConnect && address.IsWildcard())
    address = IpAddress::Loopback(address.is_ipv4());
  auto any_grant = [&](auto covers_host) {
    return std::ranges::any_of(grants_, [&](const NetworkGrant& grant) {
      return grant.use == use && endpoint.port >= grant.first_port &&
             endpoint.port <= grant.last_port && covers_host(grant);
    });
  };
  if (any_grant([&](const NetworkGrant& grant) { return grant.CoversAddress(address); }))
    return true;

  std::vector<std::string> names;
  {
    ScopedLock lock(mutex_);
    for (const KnownName& known : known_names_) {
      if (known.address.IsIn(address)) names.push_back(known.name);
    }
  }
  if (address.IsIn(IpAddress::Loopback(address.is_ipv4())) &&
      std::ranges::count(names, "localhost") == 0) {
    names.emplace_back("localhost");
  }
  if (names.empty()) return check_ && check_(use, "", &endpoint);
  return std::ranges::any_of(names, [&](const std::string& name) {
    // Whoever owns a name below a granted domain chooses its address, and could choose one of ours.
    return any_grant([&](const NetworkGrant& grant) {
             return grant.CoversName(name) && (grant.name == name || address.IsPublic());
           }) ||
           (check_ && check_(use, name, &endpoint));
  });
}

bool NetworkGrants::CoversAnyHost(NetworkUse use) const {
  return std::ranges::any_of(grants_, [&](const NetworkGrant& grant) {
    return grant.use == use && grant.is_for_any_host();
  });
}

bool NetworkGrants::CoversListeningOn(const IpAddress& address) const {
  return std::ranges::any_of(grants_, [&](const NetworkGrant& grant) {
    return grant.use == NetworkUse::kListen &&
           (grant.CoversAddress(address) || grant.CoversAddress(IpAddress()));
  });
}

void NetworkGrants::Remember(std::string_view name, const IpAddress& address) {
  KnownName added{NormalName(name), address};
  ScopedLock lock(mutex_);
  std::erase_if(known_names_, [&](const KnownName& known) {
    return known.address.IsIn(address) && known.name == added.name;
  });
  if (known_names_.size() == kMostKnownNames) known_names_.erase(known_names_.begin());
  known_names_.push_back(std::move(added));
}

std::vector<NetworkGrants::KnownName> NetworkGrants::known_names() {
  ScopedLock lock(mutex_);
  return known_names_;
}

}  // namespace gangway
