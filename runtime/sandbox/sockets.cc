#include "runtime/sandbox/sockets.h"

#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "base/text.h"
#include "runtime/sandbox/guest_path.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

bool IsGranted(JavaThread& thread, NetworkUse use, const Endpoint& endpoint) {
  NetworkGrants& grants = thread.vm().Part<Permissions>().network();
  const BlockingRegion region(thread);
  return grants.Allows(use, endpoint);
}

int64_t Check(JavaThread& thread, NetworkUse use, const std::optional<Endpoint>& endpoint) {
  if (!endpoint) return -EAFNOSUPPORT;
  return IsGranted(thread, use, *endpoint)
             ? 0
             : DenySocket(thread, use == NetworkUse::kListen, endpoint->Text());
}

std::optional<Endpoint> LocalEndpoint(const OpenFile& socket) {
  SocketAddress local;
  return getsockname(socket.fd, local.get(), &local.length) == 0 ? EndpointOf(local.get())
                                                                 : std::nullopt;
}

// What a socket that was not granted its port has asked for, if the system has chosen one since.
std::optional<Endpoint> OnAnyPort(std::optional<Endpoint> local) {
  if (local) local->port = 0;
  return local;
}

// `call` is bind or connect. It reports as they do.
int CallWithPath(int (*call)(int, const sockaddr*, socklen_t), int fd, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path) {
    errno = ENAMETOOLONG;
    return -1;
  }
  std::ranges::copy(path, address.sun_path);
  return call(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

}  // namespace

int64_t OpenSocket(JavaThread& thread, int family, int type) {
  FileTable& files = FilesOf(thread);
  return SystemCall(thread, [&] {
    const int fd = socket(family, type | kSocketFlags, 0);
    return fd < 0 ? -1 : files.AddPollable(fd, /*is_socket=*/true);
  });
}

int64_t Bind(JavaThread& thread, OpenFile& socket, SocketAddress local) {
  const std::optional<Endpoint> endpoint = EndpointOf(local.get());
  const bool has_port = !endpoint || endpoint->port != 0;
  if (const int64_t failure = has_port ? Check(thread, NetworkUse::kListen, endpoint) : 0)
    return failure;
  const int64_t result =
      SystemCall(thread, [&] { return bind(socket.fd, local.get(), local.length); });
  if (result == 0 && has_port) socket.may_listen = true;
  return result;
}

int64_t Listen(JavaThread& thread, OpenFile& socket, int backlog) {
  if (!socket.may_listen) {
    if (const int64_t failure =
            Check(thread, NetworkUse::kListen, OnAnyPort(LocalEndpoint(socket))))
      return failure;
  }
  return SystemCall(thread, [&] { return listen(socket.fd, backlog); });
}

int64_t Accept(JavaThread& thread, OpenFile& socket, sockaddr* peer, socklen_t& length) {
  FileTable& files = FilesOf(thread);
  if (socket.closed) return -EINTR;
  const int64_t number = TransferWhenReady(thread, socket, POLLIN, [&] {
    const int fd = accept4(socket.fd, peer, &length, kSocketFlags);
    // The peer has given up already, so there is still nothing to accept.
    if (fd < 0 && errno == ECONNABORTED) errno = EINTR;
    return fd < 0 ? -1 : files.AddPollable(fd, /*is_socket=*/true);
  });
  if (const std::shared_ptr<OpenFile> accepted = files.Find(static_cast<int>(number))) {
    accepted->lingers = socket.lingers.load();
    files.NameSocket(*accepted, files.NameOfSocket(socket));
  }
  return number;
}

int64_t Connect(JavaThread& thread, OpenFile& socket, SocketAddress peer) {
  if (const int64_t failure = Check(thread, NetworkUse::kConnect, EndpointOf(peer.get())))
    return failure;
  const int64_t result =
      SystemCall(thread, [&] { return connect(socket.fd, peer.get(), peer.length); });
  if (result != -EINPROGRESS || socket.nonblocking) return result;
  return std::min<int64_t>(AwaitConnection(thread, socket, kNoDeadline), 0);
}

int64_t AwaitConnection(JavaThread& thread, OpenFile& socket, Deadline deadline) {
  const int64_t ready = AwaitEvents(thread, socket, POLLOUT, deadline);
  if (ready <= 0) return ready;
  int failure = 0;
  socklen_t length = sizeof failure;
  if (getsockopt(socket.fd, SOL_SOCKET, SO_ERROR, &failure, &length) != 0) return -errno;
  if (failure != 0) return -failure;
  return (ready & POLLHUP) != 0 ? -ENOTCONN : 1;
}

int64_t SendDatagram(JavaThread& thread, OpenFile& socket, std::span<const char> bytes,
                     SocketAddress peer) {
  if (const int64_t failure = Check(thread, NetworkUse::kConnect, EndpointOf(peer.get())))
    return failure;
  return TransferWhenReady(thread, socket, POLLOUT, [&] {
    return sendto(socket.fd, bytes.data(), bytes.size(), MSG_NOSIGNAL, peer.get(), peer.length);
  });
}

int64_t ReceiveDatagram(JavaThread& thread, OpenFile& socket, std::span<char> buffer,
                        SocketAddress& peer) {
  while (!socket.closed && thread.Poll({PollSite::kWait})) {
    const int64_t count = TransferWhenReady(thread, socket, POLLIN, [&] {
      peer = {};
      return recvfrom(socket.fd, buffer.data(), buffer.size(), 0, peer.get(), &peer.length);
    });
    if (count < 0 || socket.may_listen) return count;
    const std::optional<Endpoint> sender = EndpointOf(peer.get());
    if (sender && IsGranted(thread, NetworkUse::kConnect, *sender)) return count;
    if (const std::optional<Endpoint> local = OnAnyPort(LocalEndpoint(socket));
        local && IsGranted(thread, NetworkUse::kListen, *local)) {
      socket.may_listen = true;
      return count;
    }
    std::ranges::fill(buffer.first(count), '\0');
  }
  return -EINTR;
}

int64_t CheckJoining(JavaThread& thread, OpenFile& socket, const IpAddress& group) {
  const uint16_t port = LocalEndpoint(socket).value_or(Endpoint()).port;
  return Check(thread, NetworkUse::kListen, Endpoint{group, port});
}

// There is no form of bind or connect that is relative to a folder, so the checked place is named
// through its descriptor.
int64_t BindToPath(JavaThread& thread, OpenFile& socket, std::string_view path) {
  const int64_t result = WithPath(
      thread, {.text = path, .access = FileAccess::kListen, .follow = false},
      [&](const HostPath& host) {
        return CallWithPath(
            bind, socket.fd,
            host.folder < 0 ? host.absolute : Cat("/proc/self/fd/", host.folder, '/', host.name));
      });
  if (result < 0) return result;
  socket.may_listen = true;
  FilesOf(thread).NameSocket(socket, std::string(path));
  return 0;
}

int64_t ConnectToPath(JavaThread& thread, OpenFile& socket, std::string_view path) {
  // The system cannot say when a server whose queue is full has room again.
  constexpr std::chrono::milliseconds kRetry{10};
  while (true) {
    const int64_t result = WithPinnedFile(
        thread, {.text = path, .access = FileAccess::kConnect},
        [&](int fd) { return CallWithPath(connect, socket.fd, Cat("/proc/self/fd/", fd)); });
    if (result != -EAGAIN || socket.nonblocking) return result;
    if (const int failure = FilesOf(thread).Await(thread, socket, {}, DeadlineAfter(kRetry)))
      return failure;
  }
}

}  // namespace gangway
