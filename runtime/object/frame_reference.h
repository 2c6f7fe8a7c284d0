// A reference in a frame takes one of two forms. The interpreter keeps plain addresses. Machine
// code keeps "compact" references, which are distances from the heap's base. Under G1 and
// Shenandoah those have the very bits of a field, so that loading and storing convert nothing.

#ifndef GANGWAY_RUNTIME_OBJECT_FRAME_REFERENCE_H_
#define GANGWAY_RUNTIME_OBJECT_FRAME_REFERENCE_H_

#include <cstdint>

#include "gc/mutator.h"
#include "gc/select/access.h"
#include "runtime/object/slot.h"

namespace gangway {

// By how many bits the distance is shifted right.
inline int CompactShift(gc::Collector collector) {
  return gc::WithPolicy(collector, []<typename P>(P) { return P::kFastPaths.field_shift; });
}

// No object lies at the heap's base, so zero is null in both forms.
inline uint64_t Compact(const gc::Mutator& thread, const Object* object) {
  if (object == nullptr) return 0;
  const auto distance = reinterpret_cast<const char*>(object) - thread.heap_base;
  return static_cast<uint64_t>(distance) >> CompactShift(thread.collector);
}

inline Object* Expand(const gc::Mutator& thread, uint64_t compact) {
  if (compact == 0) return nullptr;
  return reinterpret_cast<Object*>(thread.heap_base + (compact << CompactShift(thread.collector)));
}

// Names a slot of a frame that holds a reference, and says in which form.
class FrameReference {
 public:
  static FrameReference Plain(Slot* slot) { return FrameReference(slot, 0); }
  static FrameReference OfCompact(Slot* slot) { return FrameReference(slot, kIsCompact); }

  bool is_compact() const { return (bits_ & kIsCompact) != 0; }
  Slot& slot() const { return *std::bit_cast<Slot*>(bits_ & ~kIsCompact); }
  Object* Get(const gc::Mutator& thread) const {
    return is_compact() ? Expand(thread, slot().bits) : slot().reference;
  }

 private:
  static constexpr uintptr_t kIsCompact = 1;

  FrameReference(Slot* slot, uintptr_t form) : bits_(std::bit_cast<uintptr_t>(slot) | form) {}

  uintptr_t bits_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_FRAME_REFERENCE_H_
