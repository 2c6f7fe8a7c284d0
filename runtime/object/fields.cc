#include "runtime/object/fields.h"

#include "base/check.h"

namespace gangway {
namespace {

// Calls `action` with the collector's policy and the root's slot.
template <typename Action>
auto WithRoot(JavaThread& thread, gc::RootId root, Action action) {
  GW_ASSERT(thread.is_running());
  return gc::WithPolicy(thread.collector, [&]<typename P>(P policy) {
    return action(policy, static_cast<typename P::Field*>(thread.heap->roots().slot(root)));
  });
}

// Calls `action` with a zero of the C++ type that stands for `type`.
template <typename Action>
auto WithType(BasicType type, Action action) {
  switch (type) {
    case BasicType::kBoolean:
    case BasicType::kByte:
      return action(int8_t{});
    case BasicType::kChar:
      return action(char16_t{});
    case BasicType::kShort:
      return action(int16_t{});
    case BasicType::kInt:
    case BasicType::kFloat:
      return action(int32_t{});
    case BasicType::kLong:
    case BasicType::kDouble:
      return action(int64_t{});
    default:
      return action(static_cast<Object*>(nullptr));
  }
}

}  // namespace

[[gnu::flatten]] Object* LoadWithAnyBarrier(JavaThread& thread, void* field) {
  return gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    return P::Load(thread, static_cast<typename P::Field*>(field));
  });
}

[[gnu::flatten]] void StoreWithAnyBarrier(JavaThread& thread, Object* object, size_t offset,
                                          Object* value) {
  gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    P::Store(thread, object, object->At<typename P::Field>(offset), value);
  });
}

Slot GetValue(JavaThread& thread, Object* object, size_t offset, BasicType type) {
  return WithType(type,
                  [&]<typename T>(T) { return Slot::Of(GetField<T>(thread, object, offset)); });
}

void SetValue(JavaThread& thread, Object* object, size_t offset, BasicType type, Slot value) {
  WithType(type, [&]<typename T>(T) { SetField<T>(thread, object, offset, value.As<T>()); });
}

uint32_t SizeOfType(const JavaThread& thread, BasicType type) {
  return WithType(type, [&]<typename T>(T) -> uint32_t {
    if constexpr (std::is_pointer_v<T>) {
      return ReferenceSize(thread);
    } else {
      return sizeof(T);
    }
  });
}

Object* GetRoot(JavaThread& thread, gc::RootId root) {
  if (root == 0) return nullptr;
  return WithRoot(thread, root,
                  [&](auto policy, auto* slot) { return policy.LoadWeak(thread, slot); });
}

void SetRoot(JavaThread& thread, gc::RootId root, Object* value) {
  WithRoot(thread, root, [&](auto policy, auto* slot) { policy.StoreRoot(thread, slot, value); });
}

bool IsRootCleared(JavaThread& thread, gc::RootId root) {
  return WithRoot(thread, root,
                  [&](auto policy, auto* slot) { return policy.Peek(thread, slot) == nullptr; });
}

gc::RootId AddRoot(JavaThread& thread, gc::RootKind kind, Object* value) {
  gc::RootId root = thread.heap->roots().Add(kind);
  if (root != 0) SetRoot(thread, root, value);
  return root;
}

int32_t IdentityHash(JavaThread& thread, Object* object) {
  using gc::header::kHashMask;
  uint64_t header = object->header().load(std::memory_order_relaxed);
  while ((header & kHashMask) == 0) {
    uint64_t hashed = header | (thread.NextRandom() & kHashMask);
    if (object->header().compare_exchange_weak(header, hashed)) header = hashed;
  }
  // An odd multiplier spreads the header's bits over 31, and keeps them distinct.
  auto bits = static_cast<uint32_t>((header & kHashMask) >> gc::header::kHashShift);
  return static_cast<int32_t>(bits * 0x9e3779b1U & 0x7fffffff);
}

}  // namespace gangway
