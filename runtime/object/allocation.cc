#include "runtime/object/allocation.h"

#include "base/mutex.h"
#include "runtime/object/copy_elements.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// This is HotSpot's limit, which the library's growing collections are written to stay under.
constexpr int32_t kMaxArrayLength = INT32_MAX - 2;

Object* Allocate(JavaThread& thread, const Class& type, size_t bytes, int32_t length) {
  Object* object = AllocateOrNull(thread, type, bytes, length);
  if (object == nullptr) return ThrowHeapExhausted(thread, bytes);
  return object;
}

// Copies in steps, so that a pause or a time limit need not wait for the whole array.
Object* CloneLongArray(JavaThread& thread, const Class& type, Handle original) {
  const int32_t length = original->length();
  Local copy(thread, NewArray(thread, type, length));
  for (int32_t done = 0, step = 0; copy && done < length; done += step) {
    if (!thread.Poll()) return nullptr;
    step = std::min(length - done, kCopyStep);
    CopyElements(thread, type.shape, *original, done, *copy, done, step);
  }
  return *copy;
}

}  // namespace

Object* AllocateOrNull(JavaThread& thread, const Class& type, size_t bytes, int32_t length) {
  thread.AssertSafepointAllowed();
  Object* object = nullptr;
  if (type.is_array()) {
    object = TryNewArray(thread, type, length);
  } else {
    object = TryNewObject(thread, type.id, bytes);
    if (object != nullptr && type.shape.kind == gc::ShapeKind::kExtended) {
      *object->At<uint32_t>(gc::kExtendedSizeOffset) = static_cast<uint32_t>(bytes);
      *object->At<int32_t>(gc::kExtendedCountOffset) = length;
    }
  }
  if (object != nullptr) return object;
  PrepareForHeapAllocation(thread);
  if (thread.IsRequested(JavaThread::kStressRequest)) thread.SampleEnginePolls();
  object = thread.heap->AllocateSlow(thread, type.id, bytes, length);
  FinishHeapAllocation(thread);
  return object;
}

Object* NewObject(JavaThread& thread, const Class& type) {
  return Allocate(thread, type, type.shape.size, 0);
}

Object* NewArray(JavaThread& thread, const Class& array_class, int32_t length) {
  if (length < 0) return Throw(thread, kNegativeArraySizeException, Cat(length));
  if (length > kMaxArrayLength)
    return ThrowOutOfMemory(thread, "Requested array size exceeds VM limit");
  return Allocate(thread, array_class, array_class.shape.ArraySize(length), length);
}

Object* NewMultiArray(JavaThread& thread, const Class& array_class,
                      std::span<const int32_t> lengths) {
  for (int32_t length : lengths) {
    if (length < 0) return Throw(thread, kNegativeArraySizeException, Cat(length));
  }
  Local array(thread, NewArray(thread, array_class, lengths[0]));
  for (int32_t i = 0; array && lengths.size() > 1 && i < lengths[0]; ++i) {
    if (!thread.Poll()) return nullptr;
    Object* row = NewMultiArray(thread, *array_class.component, lengths.subspan(1));
    if (row == nullptr) return nullptr;
    SetElement(thread, *array, i, row);
  }
  return *array;
}

Object* NewByteArray(JavaThread& thread, std::span<const uint8_t> bytes) {
  auto length = static_cast<int32_t>(std::min<size_t>(bytes.size(), INT32_MAX));
  Object* array = NewArray(thread, BasicType::kByte, length);
  if (array != nullptr) std::copy(bytes.begin(), bytes.end(), array->elements<uint8_t>());
  return array;
}

Object* CloneObject(JavaThread& thread, Handle original) {
  const Class& type = thread.ClassOf(*original);
  if (type.is_array() && original->length() > kCopyStep)
    return CloneLongArray(thread, type, original);
  Object* copy = type.is_array() ? NewArray(thread, type, original->length())
                                 : Allocate(thread, type, type.shape.size, 0);
  if (copy == nullptr) return nullptr;
  gc::WithPolicy(thread.collector, [&](auto policy) { policy.Clone(thread, copy, *original); });
  if (!type.Has(Class::kHasFinalizer)) return copy;
  Local object(thread, copy);
  thread.vm().library().RegisterFinalizer(thread, object);
  return thread.has_exception() ? nullptr : *object;
}

// A link is an Object[2] of the object and the next link.
Object* NewKeepAliveLink(JavaThread& thread, Handle object) {
  Object* link = NewArray(thread, BasicType::kReference, 2);
  if (link != nullptr) SetElement(thread, link, 0, *object);
  return link;
}

void AddKeepAliveLink(JavaThread& thread, Object* holder, uint32_t offset, Object* link) {
  thread.vm().metadata_mutex().AssertHeld();
  SetElement(thread, link, 1, GetField<Object*>(thread, holder, offset));
  SetField<Object*>(thread, holder, offset, link);
}

bool KeepAliveIn(JavaThread& thread, Handle holder, uint32_t offset, Handle object) {
  Object* link = NewKeepAliveLink(thread, object);
  if (link == nullptr) return false;
  ScopedLock lock(thread.vm().metadata_mutex());
  AddKeepAliveLink(thread, *holder, offset, link);
  return true;
}

bool KeepAlive(JavaThread& thread, const Class& type, Handle object) {
  Local mirror(thread, MirrorOf(thread, type));
  return KeepAliveIn(thread, mirror, thread.fields().class_kept_alive, object);
}

gc::RootId AddClassRoot(JavaThread& thread, Class& type, Handle object) {
  LoaderData& owner = *type.owner;
  bool permanent = owner.is_permanent();
  if (!permanent && !KeepAlive(thread, type, object)) return 0;
  auto* owned = thread.vm().metaspace().New<OwnedRoot>(owner.arena);
  if (owned != nullptr) {
    owned->root =
        AddRoot(thread, permanent ? gc::RootKind::kStrong : gc::RootKind::kClass, *object);
  }
  if (owned == nullptr || owned->root == 0) {
    ThrowOutOfMemory(thread, "Metaspace");
    return 0;
  }
  ScopedLock lock(thread.vm().metadata_mutex());
  owned->next = owner.owned_roots;
  owner.owned_roots = owned;
  return owned->root;
}

}  // namespace gangway
