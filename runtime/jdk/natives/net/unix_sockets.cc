// The natives of Unix sockets. The library gives and takes each path as an array of bytes.
#include <sys/un.h>

#include <cstring>
#include <string>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/net/sockets.h"
#include "runtime/jdk/natives/results.h"

namespace gangway {
namespace {

std::string PathIn(const sockaddr_un& address) {
  return {address.sun_path, strnlen(address.sun_path, sizeof address.sun_path)};
}

// `call` is BindToPath or ConnectToPath.
int64_t CallWithPath(JavaThread& thread, int64_t (*call)(JavaThread&, OpenFile&, std::string_view),
                     Handle descriptor, Handle bytes) {
  const std::string path(bytes->elements<char>(), bytes->length());
  if (path.size() + 1 >= sizeof(sockaddr_un::sun_path))
    Throw(thread, jdk::kSocketException, "Unix domain path too long");
  if (thread.has_exception()) return -ENAMETOOLONG;
  return WithSocket(thread, descriptor,
                    [&](OpenFile& socket) { return call(thread, socket, path); });
}

int32_t NewSocket(JavaThread& thread) {
  return OrSocketException(thread, OpenSocket(thread, AF_UNIX, SOCK_STREAM));
}

void BindSocket(JavaThread& thread, Handle descriptor, Handle path) {
  OrSocketException(thread, CallWithPath(thread, BindToPath, descriptor, path));
}

int32_t ConnectSocket(JavaThread& thread, Handle descriptor, Handle path) {
  const int64_t result = CallWithPath(thread, ConnectToPath, descriptor, path);
  // Unlike an internet socket's, a connection that would block has not been begun.
  if (result == -EAGAIN) return OrSocketException(thread, result);
  return result == 0 ? 1 : ToSocketStatus(thread, result);
}

int32_t AcceptSocket(JavaThread& thread, Handle descriptor, Handle accepted, Handle peers) {
  sockaddr_un peer{};
  const int32_t status =
      AcceptInto(thread, descriptor, accepted, reinterpret_cast<sockaddr*>(&peer), sizeof peer);
  if (Object* path = status < 0 ? nullptr : NewBytes(thread, PathIn(peer)))
    SetElement(thread, *peers, 0, path);
  return status;
}

Object* LocalPath(JavaThread& thread, Handle descriptor) {
  FileTable& files = FilesOf(thread);
  const std::shared_ptr<OpenFile> socket = files.Find(NumberOf(thread, *descriptor));
  if (socket != nullptr) return NewBytes(thread, files.NameOfSocket(*socket));
  OrSocketException(thread, -EBADF);
  return nullptr;
}

}  // namespace

NativeTable UnixSocketNatives() {
  constexpr std::string_view kSockets = "sun/nio/ch/UnixDomainSockets";
  static constexpr NativeEntry kEntries[] = {
      Native<Always<true>>(kSockets, "init", "()Z"),
      Native<NewSocket>(kSockets, "socket0", "()I"),
      Native<BindSocket>(kSockets, "bind0", "(Ljava/io/FileDescriptor;[B)V"),
      Native<ConnectSocket>(kSockets, "connect0", "(Ljava/io/FileDescriptor;[B)I"),
      Native<AcceptSocket>(
          kSockets, "accept0",
          "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)I"),
      Native<LocalPath>(kSockets, "localAddress0", "(Ljava/io/FileDescriptor;)[B"),
  };
  return kEntries;
}

}  // namespace gangway
