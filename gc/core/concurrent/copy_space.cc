#include "gc/core/concurrent/copy_space.h"

#include "base/mutex.h"

namespace gangway::gc {

Block CopySpace::Allocate(size_t minimum, size_t desired) {
  for (;;) {
    Region* region = current();
    if (region != nullptr) {
      if (const Block block = region->Allocate(minimum, desired)) return block;
    }
    ScopedLock lock(mutex_);
    if (current() != region) continue;
    region = regions_.Take(RegionKind::kOld);
    if (region == nullptr) return {};
    taken_.push_back(region);
    current_.store(region, std::memory_order_release);
  }
}

char* CopySpace::AllocateSlow(size_t bytes, Buffer* buffer) {
  constexpr size_t kBufferBytes = 16 * kKiB;
  constexpr size_t kMaxWasteBytes = 256;
  if (buffer == nullptr || bytes > kBufferBytes / 2 ||
      static_cast<size_t>(buffer->end_ - buffer->top_) > kMaxWasteBytes) {
    return Allocate(bytes, bytes).start;
  }
  const Block block = Allocate(bytes, kBufferBytes);
  if (!block) return nullptr;
  ObjectModel::Fill(buffer->top_, buffer->end_);
  buffer->top_ = block.start + bytes;
  buffer->end_ = block.start + block.bytes;
  return block.start;
}

void CopySpace::Adopt(Region& region) {
  ScopedLock lock(mutex_);
  if (current() == nullptr || region.used() < current()->used()) {
    current_.store(&region, std::memory_order_release);
  }
}

void CopySpace::Reset() {
  ScopedLock lock(mutex_);
  current_ = nullptr;
  taken_.clear();
}

}  // namespace gangway::gc
