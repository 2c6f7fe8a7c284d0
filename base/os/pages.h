// Every system call that manages the VM's own pages. A page is in one of three states:
//
//   reserved    It has an address, and faults when touched. It does not count towards ulimit -d
//               or strict overcommit, and a host's mlockall does not fill it.
//   committed   It can be read and written. It reads as zero and takes no memory until written.
//   resident    It has been written. Discarding makes it merely committed again.
//
// No range has huge pages unless it asks for them, whatever the system's default. In a process
// that locks all its memory, pages are locked as they are first touched, not all in advance.
#ifndef GANGWAY_BASE_OS_PAGES_H_
#define GANGWAY_BASE_OS_PAGES_H_

#include <cstddef>

#include "base/sizes.h"

namespace gangway {

inline constexpr size_t kPageBytes = 4 * kKiB;
inline constexpr size_t kHugePageBytes = 2 * kMiB;

// Returns reserved pages, or null if the system refuses.
[[nodiscard]] char* ReservePages(size_t bytes);
// `start` is the start of a page. Committing a page again changes nothing.
[[nodiscard]] bool CommitPages(void* start, size_t bytes);
// Commits reserved pages for a stack, but for the first `guard_bytes`, which go on faulting.
[[nodiscard]] bool CommitStackPages(char* start, size_t bytes, size_t guard_bytes);
// Replaces pages of a reservation with a writable, private copy of part of a file.
[[nodiscard]] bool MapFileOverPages(void* start, size_t bytes, int descriptor, size_t offset);
// The same for a whole file that is only read. It may grow later, up to `bytes`.
[[nodiscard]] bool ViewFileOverPages(void* start, size_t bytes, int descriptor);
// Ends a reservation, or a mapping of a file.
void UnmapPages(void* start, size_t bytes);

// Gives back the committed pages that lie wholly in the range. They always read as zero
// afterwards, unless they map a file.
void DiscardPages(void* start, size_t bytes);

// These two are hints, which change no contents.
void AllowHugePages(void* start, size_t bytes, bool allowed);
void PrefaultPages(void* start, size_t bytes);

// Whether the host has set a limit on committed pages, with ulimit -d.
bool IsDataLimited();

// If the system has refused this thread pages since it last asked: which limit was met, and how
// to raise it. Otherwise null.
const char* TakePageRefusal();

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_PAGES_H_
