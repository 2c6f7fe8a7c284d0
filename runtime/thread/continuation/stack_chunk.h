// A stack chunk is the one object in which a suspended continuation keeps all that it had on its
// thread's stacks. To the collectors it is an ordinary object with a tail of references
// (gc::ShapeKind::kExtended), so they need no code of their own for it, and an old one costs a
// young pause nothing.
//
//   | class's fields | waiter | monitors | frames' references | Header | flags | frames' bytes |
//
// There is a waiter only if the continuation is waiting for a monitor, and one flag for each
// monitor entry, which says whether it is the outermost. Once a chunk is made, only Header::wait
// changes.
#ifndef GANGWAY_RUNTIME_THREAD_CONTINUATION_STACK_CHUNK_H_
#define GANGWAY_RUNTIME_THREAD_CONTINUATION_STACK_CHUNK_H_

#include <atomic>
#include <cstdint>
#include <span>

#include "runtime/object/handle.h"
#include "runtime/vm/saved_frames.h"

namespace gangway {

// A view of a chunk. It holds a raw reference, and nothing but New reaches a safepoint.
class StackChunk {
 public:
  // What the continuation is waiting for, other than being resumed.
  enum class Wait : uint8_t {
    kNone,
    kEntering,  // To enter a monitor.
    kWaiting,   // In Object.wait.
    // That wait is over, with or without a notification, and it must get the monitor back.
    kNotified,
    kUnnotified,
  };

  // `type` is the library's class for chunks. Gives null, and throws nothing, if the heap is full.
  // `locks` are on the thread's lock stack.
  static Object* New(JavaThread& thread, const Class& type, const FrameCopy& frames,
                     std::span<const HeldLock> locks, Wait wait, Handle waiter);

  StackChunk(JavaThread& thread, Object* chunk);

  Wait wait() const { return std::atomic_ref(header_->wait).load(std::memory_order_relaxed); }
  void set_wait(Wait wait) {
    std::atomic_ref(header_->wait).store(wait, std::memory_order_relaxed);
  }
  // See runtime/thread/sync/virtual_waiters.h. It is null for Wait::kNone.
  Object* waiter() const;
  // Oldest first.
  size_t lock_count() const { return header_->lock_count; }
  HeldLock LockAt(size_t index) const;
  // How far the frames reach above the frame that resumes them.
  size_t slots() const { return header_->slots; }
  SavedFrames frames() const;

 private:
  struct Header {
    uint32_t slots;
    uint32_t lock_count : 24;
    Wait wait;
  };

  char* ReferenceAfterWaiter(size_t index) const;
  uint8_t* flags() const { return reinterpret_cast<uint8_t*>(header_ + 1); }

  JavaThread& thread_;
  char* references_;
  Header* header_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_CONTINUATION_STACK_CHUNK_H_
