// The natives of java.net.NetworkInterface. Each asks the system anew.
#include <net/if.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/net/sockets.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/network_names.h"

namespace gangway {
namespace {

// Empty after an exception.
std::vector<NetworkInterface> AllInterfaces(JavaThread& thread) {
  std::vector<NetworkInterface> all;
  OrSocketException(thread, FindVisibleInterfaces(thread, all));
  return all;
}

std::optional<NetworkInterface> Find(JavaThread& thread,
                                     absl::FunctionRef<bool(const NetworkInterface&)> is_wanted) {
  const std::vector<NetworkInterface> all = AllInterfaces(thread);
  const auto found = std::ranges::find_if(all, is_wanted);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

std::optional<NetworkInterface> FindByName(JavaThread& thread, Handle name) {
  const std::string wanted = ToUtf8(thread, *name);
  return Find(thread, [&](const NetworkInterface& each) { return each.name == wanted; });
}

std::optional<NetworkInterface> FindByAddress(JavaThread& thread, Handle address) {
  const std::optional<IpAddress> wanted = AddressOf(thread, address);
  if (!wanted) return {};
  return Find(thread, [&](const NetworkInterface& each) {
    return std::ranges::any_of(each.addresses,
                               [&](const auto& own) { return own.address.IsIn(*wanted); });
  });
}

// An IPv6 address is scoped to its interface.
Object* NewOwnAddress(JavaThread& thread, IpAddress address, uint32_t index, Handle owner) {
  Object* made = NewInetAddress(thread, IpAddress(address.bytes(), address.is_ipv4() ? 0 : index));
  if (made == nullptr || address.is_ipv4()) return made;
  Object* parts = GetField(thread, made, jdk::kInet6AddressParts);
  SetField(thread, parts, jdk::kInet6HolderInterface, *owner);
  SetField(thread, parts, jdk::kInet6HolderHasInterface, true);
  return made;
}

Object* NewBinding(JavaThread& thread, const NetworkInterface::Address& own, Handle address) {
  const Local binding(thread, NewLibraryObject(thread, jdk::kInterfaceAddress));
  if (!binding) return nullptr;
  SetField(thread, *binding, jdk::kInterfaceAddressAddress, *address);
  SetField(thread, *binding, jdk::kInterfaceAddressPrefixBits,
           static_cast<int16_t>(own.prefix_bits));
  return !own.broadcast || FillField(thread, binding, jdk::kInterfaceAddressBroadcast,
                                     NewInetAddress(thread, *own.broadcast))
             ? *binding
             : nullptr;
}

Object* NewInterface(JavaThread& thread, const std::optional<NetworkInterface>& found) {
  const Local made(thread, found ? NewLibraryObject(thread, jdk::kNetworkInterface) : nullptr);
  const Local name(thread, made ? NewString(thread, found->name) : nullptr);
  if (!name) return nullptr;
  SetField(thread, *made, jdk::kNetworkInterfaceName, *name);
  SetField(thread, *made, jdk::kNetworkInterfaceDisplayName, *name);
  SetField(thread, *made, jdk::kNetworkInterfaceIndex, static_cast<int32_t>(found->index));
  const std::vector<NetworkInterface::Address>& own = found->addresses;
  const Local addresses(
      thread,
      NewArrayFrom(thread, RequireClass(thread, jdk::kInetAddress), own.size(), [&](size_t i) {
        return NewOwnAddress(thread, own[i].address, found->index, made);
      }));
  auto new_binding = [&](size_t i) {
    const Local address(thread, GetElement(thread, *addresses, i));
    return NewBinding(thread, own[i], address);
  };
  const bool is_whole = FillField(thread, made, jdk::kNetworkInterfaceAddresses, *addresses) &&
                        FillField(thread, made, jdk::kNetworkInterfaceBindings,
                                  NewArrayFrom(thread, RequireClass(thread, jdk::kInterfaceAddress),
                                               own.size(), new_binding)) &&
                        FillField(thread, made, jdk::kNetworkInterfaceChildren,
                                  NewArrayOf(thread, thread.ClassOf(*made), 0));
  return is_whole ? *made : nullptr;
}

Object* GetAll(JavaThread& thread) {
  const std::vector<NetworkInterface> all = AllInterfaces(thread);
  if (all.empty()) return nullptr;
  return NewArrayFrom(thread, RequireClass(thread, jdk::kNetworkInterface), all.size(),
                      [&](size_t i) { return NewInterface(thread, all[i]); });
}

Object* GetByName(JavaThread& thread, Handle name) {
  return NewInterface(thread, FindByName(thread, name));
}

Object* GetByIndex(JavaThread& thread, int32_t index) {
  return NewInterface(thread, Find(thread, [&](const NetworkInterface& each) {
                        return std::cmp_equal(each.index, index);
                      }));
}

Object* GetByAddress(JavaThread& thread, Handle address) {
  return NewInterface(thread, FindByAddress(thread, address));
}

bool IsOwnAddress(JavaThread& thread, Handle address) {
  return FindByAddress(thread, address).has_value();
}

// It throws if the interface has gone.
NetworkInterface Require(JavaThread& thread, Handle name) {
  const std::optional<NetworkInterface> found = FindByName(thread, name);
  if (!found) OrSocketException(thread, -ENODEV);
  return found.value_or(NetworkInterface());
}

template <uint32_t kFlags>
bool HasFlags(JavaThread& thread, Handle name) {
  return (Require(thread, name).flags & kFlags) == kFlags;
}

int32_t Mtu(JavaThread& thread, Handle name) { return Require(thread, name).mtu; }

Object* HardwareAddress(JavaThread& thread, Handle /*address*/, Handle name) {
  const std::vector<uint8_t> bytes = Require(thread, name).hardware_address;
  return std::ranges::all_of(bytes, [](uint8_t byte) { return byte == 0; })
             ? nullptr
             : NewByteArray(thread, bytes);
}

}  // namespace

NativeTable InterfaceNatives() {
  constexpr std::string_view kType = jdk::kNetworkInterface;
  static constexpr NativeEntry kEntries[] = {
      NoOp(kType, "init", "()V"),
      Native<GetAll>(kType, "getAll", "()[Ljava/net/NetworkInterface;"),
      Native<GetByName>(kType, "getByName0", "(Ljava/lang/String;)Ljava/net/NetworkInterface;"),
      Native<GetByIndex>(kType, "getByIndex0", "(I)Ljava/net/NetworkInterface;"),
      Native<GetByAddress>(kType, "getByInetAddress0",
                           "(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;"),
      Native<IsOwnAddress>(kType, "boundInetAddress0", "(Ljava/net/InetAddress;)Z"),
      Native<HasFlags<IFF_UP | IFF_RUNNING>>(kType, "isUp0", "(Ljava/lang/String;I)Z"),
      Native<HasFlags<IFF_LOOPBACK>>(kType, "isLoopback0", "(Ljava/lang/String;I)Z"),
      Native<HasFlags<IFF_POINTOPOINT>>(kType, "isP2P0", "(Ljava/lang/String;I)Z"),
      Native<HasFlags<IFF_MULTICAST>>(kType, "supportsMulticast0", "(Ljava/lang/String;I)Z"),
      Native<Mtu>(kType, "getMTU0", "(Ljava/lang/String;I)I"),
      Native<HardwareAddress>(kType, "getMacAddr0", "([BLjava/lang/String;I)[B"),
  };
  return kEntries;
}

}  // namespace gangway
