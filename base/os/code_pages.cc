#include "base/os/code_pages.h"

#include <sys/mman.h>

#include <cstdint>

#include "base/os/pages.h"

namespace gangway {

char* MapCodePages(size_t bytes) {
  // Only shared memory can have two addresses. It begins with no access, so that a host's mlockall
  // does not fill it.
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  AllowHugePages(start, bytes, false);
  // A child of fork would otherwise share it.
  if (munlock(start, bytes) == 0 && madvise(start, bytes, MADV_DONTFORK) == 0 &&
      mprotect(start, bytes, PROT_READ | PROT_EXEC) == 0) {
    return static_cast<char*>(start);
  }
  UnmapPages(start, bytes);
  return nullptr;
}

bool WriteCodePages(std::span<char> bytes, absl::FunctionRef<void(char*)> write) {
  const size_t before = reinterpret_cast<uintptr_t>(bytes.data()) % kPageBytes;
  const size_t length = before + bytes.size();
  // With an old size of zero, this makes a second mapping.
  void* alias = mremap(bytes.data() - before, 0, length, MREMAP_MAYMOVE);
  if (alias == MAP_FAILED) return false;
  const bool is_writable = mprotect(alias, length, PROT_READ | PROT_WRITE) == 0;
  if (is_writable) write(static_cast<char*>(alias) + before);
  UnmapPages(alias, length);
  return is_writable;
}

bool DiscardCodePages(std::span<char> pages) {
  bool is_discarded = false;
  return WriteCodePages(
             pages,
             [&](char* alias) { is_discarded = madvise(alias, pages.size(), MADV_REMOVE) == 0; }) &&
         is_discarded;
}

}  // namespace gangway
