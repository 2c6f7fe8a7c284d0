// The file that holds a booted VM, for one build, class library and reference width:
//
//   | SnapshotHeader | the metadata zone | the heap's image |
//
// The last two start at page boundaries, hold no address, and are mapped copy-on-write.
#ifndef GANGWAY_RUNTIME_JDK_BOOT_SNAPSHOT_FORMAT_H_
#define GANGWAY_RUNTIME_JDK_BOOT_SNAPSHOT_FORMAT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "gc/shape.h"

namespace gangway {

class Vm;

// A digest of the code that decides what a snapshot's bytes mean. The build defines it.
using BuildKey = std::array<char, 65>;
extern const BuildKey kBuildKey;

// Properties that differ from VM to VM, and that the library only stores while it boots. The
// snapshot is made with placeholders for them, whose characters are replaced on restoring.
inline constexpr std::array<std::string_view, 9> kPlaceholderProperties = {
    "java.class.path",       "java.home", "java.io.tmpdir", "java.library.path", "os.version",
    "sun.boot.library.path", "user.dir",  "user.home",      "user.name"};

struct SnapshotHeader {
  // Where the metadata starts; a multiple of any page size.
  static constexpr size_t kAlignment = size_t{64} << 10;

  struct Placeholder {
    uint32_t property;  // Into kPlaceholderProperties.
    gc::RootId string;  // 0 ends the list.
  };

  BuildKey build_key;
  uint64_t library_key;
  uint64_t metadata_bytes;
  uint64_t heap_offset;
  uint64_t heap_bytes;
  std::array<Placeholder, 32> placeholders;
  // The other properties that it was made with, each as "name=value" between null characters.
  std::array<char, 1536> properties;
  // The sorted hashes of the string constants that have been used and could name a property. The
  // library has acted on no other property yet, but for those whose names it computes.
  uint32_t name_count;
  std::array<uint32_t, 3000> name_hashes;
};

// An entry of SnapshotHeader::properties, with the null characters on both sides.
std::string PropertyEntry(std::string_view name, std::string_view value);

uint64_t LibraryKey(const Vm& vm);
std::string SnapshotPath(const Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_SNAPSHOT_FORMAT_H_
