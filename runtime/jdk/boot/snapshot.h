#ifndef GANGWAY_RUNTIME_JDK_BOOT_SNAPSHOT_H_
#define GANGWAY_RUNTIME_JDK_BOOT_SNAPSHOT_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gc/heap_config.h"
#include "runtime/jdk/boot/snapshot_format.h"

namespace gangway {

class JavaThread;
class Metaspace;

// Restores one VM from the boot snapshot, in place of booting the class library.
class Snapshot {
 public:
  // Null when the VM must boot cold: it was asked to, there is no snapshot, or an option would
  // have changed what the library did as it booted. The VM has opened its class library.
  static absl::StatusOr<std::unique_ptr<Snapshot>> Open(Vm& vm);

  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  // Over the start of a metaspace that has just been reserved.
  [[nodiscard]] bool MapMetadata(Metaspace& space) const;
  gc::ImageLocation heap_image() const;

  // Patches what the library captured of the generator's surroundings. On the main thread.
  [[nodiscard]] bool Resume(JavaThread& thread) const;

 private:
  explicit Snapshot(int descriptor) : descriptor_(descriptor) {}

  absl::Status ReadHeader(const Vm& vm);
  // Gives the option that rules the snapshot out, if any.
  std::string SortProperties(Vm& vm);
  [[nodiscard]] bool FillPlaceholders(JavaThread& thread) const;
  [[nodiscard]] bool AddProperties(JavaThread& thread) const;

  int descriptor_;
  SnapshotHeader header_;
  std::array<std::string, kPlaceholderProperties.size()> placeholder_values_;
  std::vector<std::pair<std::string, std::string>> added_properties_;
  bool locale_differs_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_SNAPSHOT_H_
