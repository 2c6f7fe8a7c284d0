#ifndef GANGWAY_RUNTIME_LINK_CLASS_PATH_PLAIN_FILE_H_
#define GANGWAY_RUNTIME_LINK_CLASS_PATH_PLAIN_FILE_H_

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gangway {

class JavaThread;

// A regular file that the guest may read, opened for the VM's own use.
class PlainFile {
 public:
  PlainFile() = default;
  PlainFile(const PlainFile&) = delete;
  PlainFile& operator=(const PlainFile&) = delete;
  ~PlainFile() { Close(); }

  enum class Outcome : uint8_t { kOpened, kMissing, kFailed };
  Outcome Open(JavaThread& thread, std::string_view path);
  void Close();
  bool is_open() const { return descriptor_ >= 0; }

  // As of the last opening.
  uint64_t size() const { return status_.st_size; }
  // Opens it again. False if that is no longer the same file with the same contents.
  [[nodiscard]] bool Reopen(JavaThread& thread, std::string_view path);

  // Empty unless all the bytes are there, and are few enough to hold outside the heap.
  std::optional<std::vector<uint8_t>> Read(JavaThread& thread, uint64_t offset,
                                           uint64_t count) const;

  static constexpr uint64_t kMostBytes = uint64_t{8} << 20;

 private:
  int descriptor_ = -1;
  struct stat status_ = {};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_CLASS_PATH_PLAIN_FILE_H_
