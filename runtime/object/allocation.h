// Makes objects and arrays from C++, and keeps objects alive on behalf of classes.
//
// All but the Try functions may collect. Unless a comment says otherwise, they throw
// OutOfMemoryError and return null when the heap is full.
#ifndef GANGWAY_RUNTIME_OBJECT_ALLOCATION_H_
#define GANGWAY_RUNTIME_OBJECT_ALLOCATION_H_

#include <cstdint>
#include <span>

#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// These two take memory from the thread's allocation buffer (TLAB) alone. They reach no safepoint
// and throw nothing, and give null if the buffer is too full.
inline Object* TryNewObject(JavaThread& thread, gc::ShapeId id, size_t bytes) {
  void* memory = thread.TryAllocate(bytes);
  return memory == nullptr ? nullptr : Object::Format(memory, id);
}
inline Object* TryNewArray(JavaThread& thread, const Class& array_class, int32_t length) {
  if (length < 0) return nullptr;
  Object* array = TryNewObject(thread, array_class.id, array_class.shape.ArraySize(length));
  if (array != nullptr) *array->At<int32_t>(gc::kArrayLengthOffset) = length;
  return array;
}

// May collect, but throws nothing and runs no Java code. `length` is as in Heap::AllocateSlow.
Object* AllocateOrNull(JavaThread& thread, const Class& type, size_t bytes, int32_t length = 0);

// Runs no constructor. The class is initialised and can have instances.
Object* NewObject(JavaThread& thread, const Class& type);
Object* NewArray(JavaThread& thread, const Class& array_class, int32_t length);
inline Object* NewArray(JavaThread& thread, BasicType element, int32_t length) {
  return NewArray(thread, thread.universe().ArrayOfType(element), length);
}
Object* NewMultiArray(JavaThread& thread, const Class& array_class,
                      std::span<const int32_t> lengths);
// `bytes` must lie outside the heap, since the allocation may move objects.
Object* NewByteArray(JavaThread& thread, std::span<const uint8_t> bytes);
// Does not ask whether the class is Cloneable.
Object* CloneObject(JavaThread& thread, Handle original);

// Makes `object` reachable from `type` for as long as that stays loaded.
[[nodiscard]] bool KeepAlive(JavaThread& thread, const Class& type, Handle object);
// Adds `object` to the list in a reference field of `holder`.
[[nodiscard]] bool KeepAliveIn(JavaThread& thread, Handle holder, uint32_t offset, Handle object);
// KeepAliveIn as two steps, for a caller that must add the link while it holds Vm::metadata_mutex()
// and so cannot allocate there. The second step needs that mutex.
Object* NewKeepAliveLink(JavaThread& thread, Handle object);
void AddKeepAliveLink(JavaThread& thread, Object* holder, uint32_t offset, Object* link);
// Gives a root through which metadata can refer to `object`. The object lives as long as `type`,
// the root does not keep `type` loaded, and it is freed with the class. Zero after an exception.
gc::RootId AddClassRoot(JavaThread& thread, Class& type, Handle object);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_ALLOCATION_H_
