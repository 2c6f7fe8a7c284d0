#ifndef GANGWAY_RUNTIME_JDK_CLASS_PATH_JAR_H_
#define GANGWAY_RUNTIME_JDK_CLASS_PATH_JAR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/memory/memory_account.h"
#include "runtime/jdk/class_path/manifest.h"
#include "runtime/sandbox/shared_jar.h"

namespace gangway {

class JavaThread;

// Reads classes from an ordinary jar: one that is not signed, sealed, indexed or zip64, and has no
// comment. It is not thread-safe.
class Jar {
 public:
  Jar(std::shared_ptr<SharedJar> file, MemoryAccount& account)
      : file_(std::move(file)), account_(account) {}
  Jar(const Jar&) = delete;
  Jar& operator=(const Jar&) = delete;
  ~Jar() { account_.Release(charged_); }

  // False for any other jar.
  [[nodiscard]] bool Open(JavaThread& thread) {
    return ReadDirectory(thread) && ReadManifest(thread);
  }

  const Manifest& manifest() const { return manifest_; }

  // An entry's header in the central directory, or null. For "a/B.class", say.
  const uint8_t* FindClass(std::string_view name) const;
  std::optional<std::vector<uint8_t>> Read(JavaThread& thread, const uint8_t* entry) const;

 private:
  bool ReadDirectory(JavaThread& thread);
  bool Index(const uint8_t* entry, std::string_view name);
  bool ReadManifest(JavaThread& thread);
  bool Charge(size_t bytes);
  std::optional<std::vector<uint8_t>> ReadRange(JavaThread& thread, uint64_t offset,
                                                uint64_t count) const;

  std::shared_ptr<SharedJar> file_;
  MemoryAccount& account_;
  size_t charged_ = 0;
  uint64_t archive_start_ = 0;  // After any script that precedes it.
  std::vector<uint8_t> directory_;
  absl::flat_hash_map<std::string_view, const uint8_t*> classes_;
  const uint8_t* manifest_entry_ = nullptr;
  Manifest manifest_;
  bool has_versions_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_CLASS_PATH_JAR_H_
