// Reads and writes of the heap from C++, through the collector's barriers.
// Nothing here reaches a safepoint. T is a primitive type or `Object*`.
#ifndef GANGWAY_RUNTIME_OBJECT_FIELDS_H_
#define GANGWAY_RUNTIME_OBJECT_FIELDS_H_

#include <atomic>
#include <string_view>
#include <type_traits>

#include "gc/heap.h"
#include "gc/select/access.h"
#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

inline uint32_t ReferenceSize(const JavaThread& thread) {
  return gc::ReferenceSize(thread.collector);
}

Object* LoadWithAnyBarrier(JavaThread& thread, void* field);
void StoreWithAnyBarrier(JavaThread& thread, Object* object, size_t offset, Object* value);

// Only the shortest fast paths are worth having in line everywhere.
[[gnu::always_inline]] inline Object* LoadReference(JavaThread& thread, void* field) {
  auto* narrow = static_cast<gc::NarrowReference::Field*>(field);
  if (thread.collector == gc::Collector::kG1) return gc::G1Barrier::Load(thread, narrow);
  Object* object = nullptr;
  if (thread.collector == gc::Collector::kShenandoah &&
      gc::ShenandoahBarrier::TryLoad(thread, narrow, object))
    return object;
  return LoadWithAnyBarrier(thread, field);
}

template <typename T>
T GetField(JavaThread& thread, Object* object, size_t offset) {
  GW_ASSERT(thread.is_running());
  if constexpr (std::is_same_v<T, Object*>) {
    return LoadReference(thread, object->At(offset));
  } else {
    return std::atomic_ref(*object->At<T>(offset)).load(std::memory_order_acquire);
  }
}

// The caller must name T, so that a literal cannot pick the wrong width.
template <typename T>
void SetField(JavaThread& thread, Object* object, size_t offset, std::type_identity_t<T> value) {
  GW_ASSERT(thread.is_running());
  if constexpr (std::is_same_v<T, Object*>) {
    if (thread.collector != gc::Collector::kG1)
      return StoreWithAnyBarrier(thread, object, offset, value);
    gc::G1Barrier::Store(thread, object, object->At<gc::G1Barrier::Field>(offset), value);
  } else {
    std::atomic_ref(*object->At<T>(offset)).store(value, std::memory_order_release);
  }
}

// For a field whose type is known only at run time.
Slot GetValue(JavaThread& thread, Object* object, size_t offset, BasicType type);
void SetValue(JavaThread& thread, Object* object, size_t offset, BasicType type, Slot value);
uint32_t SizeOfType(const JavaThread& thread, BasicType type);

// These three are for arrays of references. Neither the index nor the element's type is checked.
inline size_t ElementOffset(const JavaThread& thread, size_t index) {
  return gc::kArrayDataOffset + index * ReferenceSize(thread);
}
inline Object* GetElement(JavaThread& thread, Object* array, size_t index) {
  return GetField<Object*>(thread, array, ElementOffset(thread, index));
}
inline void SetElement(JavaThread& thread, Object* array, size_t index, Object* value) {
  SetField<Object*>(thread, array, ElementOffset(thread, index), value);
}

// A root is a slot outside the heap that the collector knows. Root 0 reads as null. Reading a weak
// root keeps its object alive through the current marking, which IsRootCleared does not.
Object* GetRoot(JavaThread& thread, gc::RootId root);
void SetRoot(JavaThread& thread, gc::RootId root, Object* value);
bool IsRootCleared(JavaThread& thread, gc::RootId root);
// 0 when out of memory; throws nothing.
gc::RootId AddRoot(JavaThread& thread, gc::RootKind kind, Object* value);

inline Object* MirrorOf(JavaThread& thread, const Class& type) {
  return GetRoot(thread, type.mirror);
}
inline Class& ClassOfMirror(JavaThread& thread, Object* mirror) {
  return thread.Metadata<Class>(GetField<uint32_t>(thread, mirror, thread.fields().class_id));
}
// System.identityHashCode, which is never 0. It is chosen on first use, and kept in the header.
int32_t IdentityHash(JavaThread& thread, Object* object);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_FIELDS_H_
