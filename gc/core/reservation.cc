#include "gc/core/reservation.h"

#include <sys/mman.h>

#include <cstdint>

namespace gangway::gc {
namespace {

char* AlignPointerUp(void* pointer, size_t alignment) {
  auto address = reinterpret_cast<uintptr_t>(pointer);
  return static_cast<char*>(pointer) + (AlignUp(address, alignment) - address);
}

}  // namespace

Reservation::~Reservation() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_bytes_);
}

bool Reservation::Reserve(size_t bytes, size_t alignment) {
  size_t padded = bytes + alignment - kPageBytes;
  void* mapping = mmap(nullptr, padded, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return false;
  mapping_ = mapping;
  mapped_bytes_ = padded;
  start_ = AlignPointerUp(mapping, alignment);
  // Where huge pages are the default, one touched byte would cost 2 MiB.
  madvise(mapping, padded, MADV_NOHUGEPAGE);
  return true;
}

void Reservation::Discard(void* start, size_t bytes) {
  char* first = AlignPointerUp(start, kPageBytes);
  auto skipped = static_cast<size_t>(first - static_cast<char*>(start));
  if (bytes < skipped + kPageBytes) return;
  madvise(first, (bytes - skipped) / kPageBytes * kPageBytes, MADV_DONTNEED);
}

}  // namespace gangway::gc
