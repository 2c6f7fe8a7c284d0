// What a guest may reach outside its VM. Nothing is granted by default, but the
// class path, the class library and the system's random source can be read.
#ifndef GANGWAY_RUNTIME_NATIVES_IO_PERMISSIONS_H_
#define GANGWAY_RUNTIME_NATIVES_IO_PERMISSIONS_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/vm.h"

namespace gangway {

enum class Permission : uint8_t {
  kAllFiles,
  kEnvironment,
  kStandardInput,  // Without it, System.in is empty.
  kMapFiles,       // A mapped file that is truncated raises SIGBUS in the host.
  kTrusted,        // Opening or exporting a JDK package, which gives up isolation.
};

enum class FileAccess : uint8_t {
  kRead,
  kWrite,
  kRemove,  // As kWrite, but never a granted folder itself.
};

// Thread-safe. Grants add up, and none is ever taken back.
class Permissions : public VmPart {
 public:
  static constexpr PartId kId = PartId::kPermissions;

  explicit Permissions(Vm& vm) : vm_(vm) {}

  void Grant(Permission permission) { granted_.fetch_or(Bit(permission)); }
  // All that `java` allows.
  void GrantEverything() { granted_.store(~uint32_t{0}); }
  // A folder with all below it, or one file. A relative path starts at the process's
  // working directory. False, with errno set, if there is no such path.
  [[nodiscard]] bool GrantPath(const std::string& path, bool writable);

  bool Has(Permission permission) const { return (granted_.load() & Bit(permission)) != 0; }
  // `path` is absolute, and free of symbolic links, "." and "..".
  bool Allows(std::string_view path, FileAccess access);

 private:
  struct PathGrant {
    std::string path;
    bool writable;
  };

  static uint32_t Bit(Permission permission) { return 1U << static_cast<int>(permission); }
  void GrantCodeAndRandomness();

  Vm& vm_;
  std::atomic<uint32_t> granted_{0};
  std::once_flag code_granted_;
  std::mutex mutex_;
  std::vector<PathGrant> paths_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_NATIVES_IO_PERMISSIONS_H_
