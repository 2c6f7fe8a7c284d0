// What a guest may reach outside its VM. Nothing is granted by default, except reading the class
// path, the class library and the system's source of random numbers.
//
// This folder is where such access is decided and carried out, and it knows nothing of the class
// library's classes. The natives only convert their arguments and results, and use these files:
//
//   permissions.h: what the host has granted.
//   guest_path.h: checks each path that a guest names, and makes the call on it.
//   file_table.h: the guest's descriptors, which are never the process's own numbers.
//   system_calls.h: reading, writing and waiting on those descriptors.
//   network_grants.h, sockets.h, network_names.h: the same for addresses, sockets and look-ups.
//   restricted_calls.h: the other services that need a permission, such as the environment.
//   subprocesses.h, process_list.h: the guest's children, and the system's other processes.
#ifndef GANGWAY_RUNTIME_SANDBOX_PERMISSIONS_H_
#define GANGWAY_RUNTIME_SANDBOX_PERMISSIONS_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "runtime/sandbox/network_grants.h"
#include "runtime/vm/vm.h"

namespace gangway {

enum class Permission : uint8_t {
  kAllFiles,
  kEnvironment,
  kAllUnixSockets,
  kStandardInput,  // Without it, System.in is empty.
  kMapFiles,       // If another process truncates a mapped file, the host gets SIGBUS.
  kTrusted,        // Opening a JDK package, and restricted methods. They give up isolation.
  kSubprocesses,   // Starting, seeing and ending other processes. A child has the host's rights.
};

enum class FileAccess : uint8_t {
  kRead,
  kWrite,
  kRemove,  // As kWrite, but never a granted folder itself.
  // These two are for a Unix socket, and no grant of files includes them.
  kConnect,
  kListen,
};

struct PathGrant {
  std::string path;
  FileAccess access;  // kWrite includes kRead and kRemove.
};

// Thread-safe. Grants add up, and none is ever taken back.
class Permissions : public VmPart {
 public:
  static constexpr PartId kId = PartId::kPermissions;

  explicit Permissions(Vm& vm) : vm_(vm) {}

  void Grant(Permission permission) { granted_.fetch_or(Bit(permission)); }
  // All that `java` allows.
  void GrantEverything();
  // Call it once, before boot. Each path is a folder with all below it, or one file, and a relative
  // one starts at the process's working directory. `working_directory` is the VM's, as the host
  // wrote it, from which relative entries of the class path start.
  //
  // A link inside a writable path may be an earlier guest's work. So if a path or an entry of the
  // class path goes through such a link, it must end in something that is granted anyway.
  absl::Status GrantPaths(std::span<const PathGrant> paths, const std::string& working_directory);

  bool Has(Permission permission) const { return (granted_.load() & Bit(permission)) != 0; }
  // `path` is absolute, and free of symbolic links, "." and "..".
  bool Allows(std::string_view path, FileAccess access);
  bool AllowsAnyPath(FileAccess access) const;
  NetworkGrants& network() { return network_; }

  void AddTo(Capture& capture) override;

 private:
  static uint32_t Bit(Permission permission) { return 1U << static_cast<int>(permission); }
  void GrantCodeAndRandomness();
  bool Covers(std::string_view path, FileAccess access) const;

  Vm& vm_;
  std::atomic<uint32_t> granted_{0};
  // Many VMs never open a file. So the paths of code, whose grants cannot fail, are resolved only
  // in the first call of Allows.
  std::vector<std::string> unresolved_code_;
  std::once_flag code_granted_;
  // These are absolute and free of links. They need no lock, since they change only before boot and
  // inside `code_granted_`.
  std::vector<PathGrant> paths_;
  NetworkGrants network_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_PERMISSIONS_H_
