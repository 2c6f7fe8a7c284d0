// The regions into which a cycle of Shenandoah or ZGC copies objects. A mutator whose barrier must
// copy takes room for that one object, by CAS. A worker copies many, so it takes a buffer. Threads
// that race for an object each make a copy, and those that lose give theirs back.
#ifndef GANGWAY_GC_CORE_CONCURRENT_COPY_SPACE_H_
#define GANGWAY_GC_CORE_CONCURRENT_COPY_SPACE_H_

#include <atomic>
#include <vector>

#include "base/mutex.h"
#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

class CopySpace {
 public:
  class Buffer {
   public:
    Buffer() = default;
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { ObjectModel::Fill(top_, end_); }

   private:
    friend class CopySpace;
    char* top_ = nullptr;
    char* end_ = nullptr;
  };

  explicit CopySpace(CollectedHeap& heap)
      : regions_(heap.regions()), failure_interval_(heap.config().stress_copy_failure_interval) {}

  // A copy with the given header, or null if there is no room. Mutators have no buffer.
  Object* Copy(Object* object, uint64_t header, size_t bytes, Buffer* buffer) {
    if (failure_interval_ != 0 && ++attempts_ % failure_interval_ == 0) [[unlikely]]
      return nullptr;
    char* start = nullptr;
    if (buffer != nullptr && static_cast<size_t>(buffer->end_ - buffer->top_) >= bytes) [[likely]] {
      start = buffer->top_;
      buffer->top_ += bytes;
    } else if (start = AllocateSlow(bytes, buffer); start == nullptr) {
      return nullptr;
    }
    Object* copy = ObjectAt(start);
    copy->header().store(header, std::memory_order_relaxed);
    // The loads are atomic, because a thread that has lost the race may be reading an object that
    // is in use again.
    for (size_t offset = kHeaderSize; offset < bytes; offset += sizeof(uint64_t)) {
      *copy->At<uint64_t>(offset) = LoadRelaxed(object->At<uint64_t>(offset));
    }
    return copy;
  }
  static void GiveBack(Object* copy, size_t bytes) {
    ObjectModel::Fill(AddressOf(copy), AddressOf(copy) + bytes);
  }

  // Offers the free part of a region for the next copies. It is used if it has more room than the
  // current one.
  void Adopt(Region& region);
  // Visits the regions that have been taken for copies since Reset.
  template <typename Visit>
  void ForEachTaken(Visit visit) {
    ScopedLock lock(mutex_);
    for (Region* region : taken_) visit(*region);
  }
  // The region that is being filled, or null.
  Region* current() const { return current_.load(std::memory_order_acquire); }
  void Reset();

 private:
  char* AllocateSlow(size_t bytes, Buffer* buffer);
  Block Allocate(size_t minimum, size_t desired);

  RegionTable& regions_;
  const uint32_t failure_interval_;
  std::atomic<uint32_t> attempts_{0};
  std::atomic<Region*> current_{nullptr};
  Mutex mutex_{LockRank::kCopySpace};
  std::vector<Region*> taken_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_COPY_SPACE_H_
