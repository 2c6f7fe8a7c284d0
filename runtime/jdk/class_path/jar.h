// Reads classes from a jar for the class path's short cut (class_path.h). It accepts only an
// ordinary jar: one that is not signed, sealed, indexed, encrypted or zip64, and has no comment.
// Any other, and any damaged one, is left to the library.
#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_JAR_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_JAR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/memory/memory_account.h"
#include "runtime/jdk/class_path/manifest.h"
#include "runtime/sandbox/shared_file.h"

namespace gangway {

class JavaThread;

// Once it is open, any thread of any VM may read from it. What it keeps in memory is charged to the
// account of the VM that has opened it.
class Jar {
 public:
  Jar(std::shared_ptr<SharedFile> file, MemoryAccount& account)
      : file_(std::move(file)), account_(&account) {}
  Jar(const Jar&) = delete;
  Jar& operator=(const Jar&) = delete;
  ~Jar() { LeaveAccount(); }

  // Reads the central directory and the manifest. False unless the jar is ordinary.
  [[nodiscard]] bool Open(JavaThread& thread) {
    return ReadDirectory(thread) && ReadManifest(thread);
  }

  // Lets it outlive its VM, in a template.
  void LeaveAccount() {
    if (account_ != nullptr)
      std::exchange(account_, nullptr)->Release(charged_, MemoryUse::kClasses);
  }

  const Manifest& manifest() const { return manifest_; }

  // Takes a name such as "a/B.class", and gives the header of its entry in the central directory,
  // or null. In a multi-release jar it takes the newest version up to `newest_release`.
  const uint8_t* FindClass(std::string_view name, int newest_release) const;
  // Gives an entry's uncompressed bytes. Empty if they are damaged, or too many.
  std::optional<std::vector<uint8_t>> Read(JavaThread& thread, const uint8_t* entry) const;

 private:
  bool ReadDirectory(JavaThread& thread);
  // False if the entry shows that the jar is not ordinary.
  bool AddEntry(const uint8_t* entry, std::string_view name);
  bool ReadManifest(JavaThread& thread);
  bool Charge(size_t bytes);
  std::optional<std::vector<uint8_t>> ReadRange(JavaThread& thread, uint64_t offset,
                                                uint64_t count) const;

  std::shared_ptr<SharedFile> file_;
  MemoryAccount* account_;
  size_t charged_ = 0;
  uint64_t archive_start_ = 0;  // Where the zip data begins, after any script before it.
  std::vector<uint8_t> directory_;
  absl::flat_hash_map<std::string_view, const uint8_t*> classes_;  // Points into `directory_`.
  const uint8_t* manifest_entry_ = nullptr;
  Manifest manifest_;
  bool has_versions_ = false;  // Whether it is multi-release, and has versioned classes.
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_JAR_H_
