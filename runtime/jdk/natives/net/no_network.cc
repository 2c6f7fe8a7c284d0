// Makes java.net and the socket channels behave as on a machine with no network. Addresses work,
// and the loopback one has a name, but opening any socket fails with an exception that says why.
#include "runtime/jdk/natives/native.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

constexpr std::string_view kLocalHost = "localhost";

void RefuseSocket(JavaThread& thread) {
  Throw(thread, jdk::kSocketException, "Gangway does not support sockets");
}

Object* LocalHostName(JavaThread& thread) { return NewString(thread, kLocalHost); }

Object* LookUpName(JavaThread& thread, Handle self, Handle name) {
  std::string host = ToUtf8(thread, *name);
  if (host != kLocalHost) {
    return Throw(thread, jdk::kUnknownHostException,
                 Cat(host, ": Gangway does not support networking"));
  }
  Local address(thread, Call(thread, jdk::kInet4AddressImplLoopback, self).reference);
  if (!address) return nullptr;
  Object* array = NewArrayOf(thread, *thread.ClassOf(*address).super, 1);
  if (array != nullptr) SetElement(thread, array, 0, *address);
  return array;
}

Object* LookUpAddress(JavaThread& thread, Handle self, Handle bytes) {
  if (bytes->length() == 4 && bytes->elements<uint8_t>()[0] == 127) return LocalHostName(thread);
  return Throw(thread, jdk::kUnknownHostException);
}

}  // namespace

NativeTable NoNetworkNatives() {
  constexpr std::string_view kInterface = "java/net/NetworkInterface";
  constexpr std::string_view kProvider = "sun/nio/ch/SelectorProviderImpl";
  constexpr std::string_view kAsynchronous = "sun/nio/ch/LinuxAsynchronousChannelProvider";
  static constexpr NativeEntry kEntries[] = {
      NoOp("java/net/InetAddress", "init", "()V"),
      NoOp("java/net/Inet4Address", "init", "()V"),
      NoOp("java/net/Inet6Address", "init", "()V"),
      NoOp("java/net/DatagramPacket", "init", "()V", jdk::kOnlyIn17),
      NoOp("java/net/InetAddressImplFactory", "isIPv6Supported", "()Z", jdk::kOnlyIn17),
      NoOp("java/net/InetAddress", "isIPv6Supported", "()Z", jdk::kOnlyIn25),
      Native<Always<true>>("java/net/InetAddress", "isIPv4Available", "()Z", jdk::kOnlyIn25),
      Native<LocalHostName>(jdk::kInet4AddressImpl, "getLocalHostName", "()Ljava/lang/String;"),
      Native<LookUpName>(jdk::kInet4AddressImpl, "lookupAllHostAddr",
                         "(Ljava/lang/String;)[Ljava/net/InetAddress;"),
      Native<LookUpAddress>(jdk::kInet4AddressImpl, "getHostByAddr", "([B)Ljava/lang/String;"),
      Native<RefuseSocket>(jdk::kInet4AddressImpl, "isReachable0", "([BI[BI)Z"),
      NoOp(kInterface, "init", "()V"),
      NoOp(kInterface, "getAll", "()[Ljava/net/NetworkInterface;"),
      NoOp(kInterface, "getByName0", "(Ljava/lang/String;)Ljava/net/NetworkInterface;"),
      NoOp(kInterface, "getByIndex0", "(I)Ljava/net/NetworkInterface;"),
      NoOp(kInterface, "getByInetAddress0", "(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;"),
      NoOp(kInterface, "boundInetAddress0", "(Ljava/net/InetAddress;)Z"),
      NoOp("sun/net/spi/DefaultProxySelector", "init", "()Z"),
      Native<RefuseSocket>("sun/nio/ch/NioSocketImpl", "create", "(Z)V"),
      Native<RefuseSocket>("java/net/DatagramSocket", "createDelegate",
                           "(Ljava/net/SocketAddress;Ljava/lang/Class;)Ljava/net/DatagramSocket;"),
      Native<RefuseSocket>(kProvider, "openDatagramChannel",
                           "()Ljava/nio/channels/DatagramChannel;"),
      Native<RefuseSocket>(kProvider, "openDatagramChannel",
                           "(Ljava/net/ProtocolFamily;)Ljava/nio/channels/DatagramChannel;"),
      Native<RefuseSocket>(kProvider, "openSocketChannel", "()Ljava/nio/channels/SocketChannel;"),
      Native<RefuseSocket>(kProvider, "openSocketChannel",
                           "(Ljava/net/ProtocolFamily;)Ljava/nio/channels/SocketChannel;"),
      Native<RefuseSocket>(kProvider, "openServerSocketChannel",
                           "()Ljava/nio/channels/ServerSocketChannel;"),
      Native<RefuseSocket>(kProvider, "openServerSocketChannel",
                           "(Ljava/net/ProtocolFamily;)Ljava/nio/channels/ServerSocketChannel;"),
      Native<RefuseSocket>("sun/nio/ch/EPollSelectorProvider", "openSelector",
                           "()Ljava/nio/channels/spi/AbstractSelector;"),
      NoOp("sun/nio/ch/EPollSelectorProvider", "inheritedChannel", "()Ljava/nio/channels/Channel;"),
      Native<RefuseSocket>(kAsynchronous, "defaultEventPort", "()Lsun/nio/ch/EPollPort;"),
      Native<RefuseSocket>(
          kAsynchronous, "openAsynchronousChannelGroup",
          "(ILjava/util/concurrent/ThreadFactory;)Ljava/nio/channels/AsynchronousChannelGroup;"),
      Native<RefuseSocket>(
          kAsynchronous, "openAsynchronousChannelGroup",
          "(Ljava/util/concurrent/ExecutorService;I)Ljava/nio/channels/AsynchronousChannelGroup;"),
  };
  return kEntries;
}

}  // namespace gangway
