// Pages for machine code. They can be run and read, but never written at that address. To change
// some, the same memory is mapped for a moment at another address, where it cannot be run.

#ifndef GANGWAY_BASE_OS_CODE_PAGES_H_
#define GANGWAY_BASE_OS_CODE_PAGES_H_

#include <cstddef>
#include <span>

#include "absl/functional/function_ref.h"

namespace gangway {

// They read as zero, and take no memory until they are written. Null if the system refuses, as a
// seccomp filter or a security module may. Free them with UnmapPages.
[[nodiscard]] char* MapCodePages(size_t bytes);

// `write` gets the address at which it can change these bytes. False if the system refuses.
[[nodiscard]] bool WriteCodePages(std::span<char> bytes, absl::FunctionRef<void(char*)> write);

// Gives whole pages back to the system. False if it refuses.
[[nodiscard]] bool DiscardCodePages(std::span<char> pages);

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_CODE_PAGES_H_
