// The format of a boot snapshot: a file that holds a booted VM. It is good for one build of
// Gangway, one class library and one width of references.
//
//   | SnapshotHeader | the metadata zone of the metaspace | the heap's image |
//
// The last two parts start at page boundaries and hold no address, so every VM can map them
// copy-on-write wherever it has room.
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
// snapshot is made with a placeholder string for each value. Restoring replaces the characters
// inside those strings, which patches every field that refers to one.
inline constexpr std::array<std::string_view, 10> kPlaceholderProperties = {
    "java.class.path", "java.home",  "java.io.tmpdir",        "java.library.path",
    "java.vm.info",    "os.version", "sun.boot.library.path", "user.dir",
    "user.home",       "user.name"};

struct SnapshotHeader {
  // Where the metadata starts; a multiple of any page size.
  static constexpr size_t kAlignment = size_t{64} << 10;

  struct Placeholder {
    uint32_t property;  // An index into kPlaceholderProperties.
    gc::RootId string;  // 0 ends the list.
  };

  BuildKey build_key;
  uint64_t library_key;
  uint64_t metadata_bytes;
  uint64_t heap_offset;
  uint64_t heap_bytes;
  std::array<Placeholder, 32> placeholders;
  // The values that the other properties had when the snapshot was made, each as a PropertyEntry.
  std::array<char, 1536> properties;
  // The sorted hashes of those string constants that the library had used and that could name a
  // property. So it cannot have acted on any other property, unless it computed the name.
  uint32_t name_count;
  std::array<uint32_t, 3000> name_hashes;
};

// Gives "name=value" with a null character on each side, so that a search finds only whole entries.
std::string PropertyEntry(std::string_view name, std::string_view value);

// Tells one lib/modules from another, by its length and a hash of the start of its index.
uint64_t LibraryKey(const Vm& vm);
// Where the snapshot for this VM's java.home and collector would be.
std::string SnapshotPath(const Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_SNAPSHOT_FORMAT_H_
