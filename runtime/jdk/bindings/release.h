// The releases of OpenJDK whose class libraries Gangway runs. One build of the runtime serves both,
// and each VM learns which it has when it opens its library.
//
// What differs between them is in three places only: the rows of the binding table, the entries of
// the natives, and the functions of runtime/jdk/releases. The first two say with a Presence which
// libraries have a name. No other code asks for the release, and the layering test checks that.
#ifndef GANGWAY_RUNTIME_JDK_BINDINGS_RELEASE_H_
#define GANGWAY_RUNTIME_JDK_BINDINGS_RELEASE_H_

#include <cstdint>

#include "runtime/classfile/versions.h"

namespace gangway::jdk {

// Each value is the major version of that release's class files.
enum class Release : uint16_t { k17 = classfile::kJava17, k25 = classfile::kJava25 };

// Gives 17 or 25.
constexpr int NumberOf(Release release) {
  return static_cast<int>(release) - classfile::kReleaseToMajor;
}

// Which libraries have a class, a field or a method. Each release has two bits: the lower says that
// some of its updates have it, and the higher that all of them do.
enum Presence : uint8_t {
  kOnlyIn17 = 0b0011,
  kOnlyIn25 = 0b1100,
  kAlways = kOnlyIn17 | kOnlyIn25,
  kInSomeUpdatesOf17 = 0b0001,
  kInSomeUpdatesOf25 = 0b0100,
  kInSomeUpdates = kInSomeUpdatesOf17 | kInSomeUpdatesOf25,
  kIn25AndSomeUpdatesOf17 = kOnlyIn25 | kInSomeUpdatesOf17,
};

// Where this is false, a name that the library happens to have means something else, and is
// ignored.
constexpr bool MayBeIn(Release release, Presence presence) {
  return (presence & (release == Release::k17 ? kInSomeUpdatesOf17 : kInSomeUpdatesOf25)) != 0;
}

constexpr bool MustBeIn(Release release, Presence presence) {
  const Presence all_updates = release == Release::k17 ? kOnlyIn17 : kOnlyIn25;
  return (presence & all_updates) == all_updates;
}

}  // namespace gangway::jdk

#endif  // GANGWAY_RUNTIME_JDK_BINDINGS_RELEASE_H_
