#ifndef GANGWAY_RUNTIME_NATIVES_MISC_NATIVE_MEMORY_H_
#define GANGWAY_RUNTIME_NATIVES_MISC_NATIVE_MEMORY_H_

#include <cstddef>
#include <mutex>

#include "runtime/vm.h"

namespace gangway {

// What the class library allocates outside the heap, chiefly for direct buffers. It is charged to
// the VM, and whatever is left goes with the VM.
class NativeMemory : public VmPart {
 public:
  static constexpr PartId kId = PartId::kNativeMemory;

  explicit NativeMemory(Vm& vm) : account_(vm.memory()) {}
  NativeMemory(const NativeMemory&) = delete;
  NativeMemory& operator=(const NativeMemory&) = delete;
  ~NativeMemory() override;

  // Null at the memory limit.
  void* Allocate(size_t bytes);
  void* Reallocate(void* memory, size_t bytes);
  void Free(void* memory);

  bool empty() const { return blocks_.next == &blocks_; }

 private:
  // Precedes each allocation.
  struct alignas(std::max_align_t) Block {
    Block* previous;
    Block* next;
    size_t bytes;
  };

  gc::MemoryAccount& account_;
  std::mutex mutex_;
  Block blocks_ = {&blocks_, &blocks_, 0};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_NATIVES_MISC_NATIVE_MEMORY_H_
