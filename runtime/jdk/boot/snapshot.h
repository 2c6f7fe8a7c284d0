// Restores a VM from the boot snapshot, in place of running the class library's start-up.
//
// A restored VM must behave as one that booted cold with the same options. Whatever the library
// captured of the process that made the snapshot is therefore either patched by Resume, or compared
// by Open, which gives the snapshot up if it differs. The build refuses to save a VM that has
// captured anything else (saving/saving.h).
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

// An open snapshot file, with what one VM must patch in it. It is needed only during Boot.
class Snapshot {
 public:
  // Gives null when the VM must boot cold: it was asked to, there is no snapshot, or an option
  // would have changed what the library did as it booted. The VM must have opened its class
  // library.
  static absl::StatusOr<std::unique_ptr<Snapshot>> Open(Vm& vm);
  // Whether this build has made a snapshot of the VM's class library, whatever the options say. If
  // so, the build has also checked the binding table against that library.
  static bool ExistsFor(const Vm& vm);

  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  // Maps the saved metadata over the start of a metaspace that has just been reserved.
  [[nodiscard]] bool MapMetadata(Metaspace& space) const;
  gc::ImageLocation heap_image() const;

  // Patches what the library captured of the process that made the snapshot. `thread` becomes the
  // main thread.
  [[nodiscard]] bool Resume(JavaThread& thread) const;

 private:
  explicit Snapshot(int descriptor) : descriptor_(descriptor) {}

  // A failure's message is worded to follow the name of the file.
  absl::Status ReadHeader(const Vm& vm);
  // Compares the VM's system properties with the saved ones, and notes what Resume must patch.
  // Describes the first property that rules the snapshot out, or gives an empty text.
  std::string CompareProperties(Vm& vm);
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
