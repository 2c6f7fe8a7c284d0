// Fields, statics and array elements. Each access is written once, over a
// storage type that knows the width and, for references, the barriers.
#ifndef GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_
#define GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_

#include <atomic>

#include "interp/exec/arithmetic.h"

namespace gangway::interp {

// Loads acquire and stores release. That is free on x86-64, and leaves only the
// fence after a store for `volatile` to add. Each Try fails where it would need a call.
template <typename T>
struct Primitive {
  using Field = T;
  using Value = T;

  GW_INLINE static bool TryLoad(JavaThread& thread, Field* field, T& value) {
    value = Load(thread, field);
    return true;
  }
  GW_INLINE static bool TryStore(JavaThread& thread, Field* field, T value) {
    Store(thread, nullptr, field, value);
    return true;
  }
  static T Load(JavaThread& thread, Field* field) {
    return __atomic_load_n(field, __ATOMIC_ACQUIRE);
  }
  static void Store(JavaThread& thread, Object* holder, Field* field, T value) {
    __atomic_store_n(field, value, __ATOMIC_RELEASE);
  }
  static T Narrow(Slot value) { return As<T>(value); }
};

struct Boolean : Primitive<int8_t> {
  static int8_t Narrow(Slot value) { return static_cast<int8_t>(value.bits & 1); }
};

template <typename Policy>
struct Reference : Policy {
  using Value = Object*;

  static Object* Narrow(Slot value) { return As<Object*>(value); }
};

// An access has `Run(at, holder, field)`, and moves a value between the field and register a.
#define GW_ACCESS GW_INLINE static void Run(auto at, Object* holder, typename Storage::Field* field)

template <typename Storage>
struct Load {
  using Field = typename Storage::Field;

  GW_ACCESS {
    typename Storage::Value value;
    if (!Storage::TryLoad(at.thread, field, value)) [[unlikely]]
      return at.Leave(Slowly<decltype(at)::kSize>, field);
    return at.Give(value);
  }

  template <size_t kSize>
  [[gnu::noinline]] static void Slowly(GW_HANDLER_PARAMETERS, Field* field) {
    return Cursor<kSize>{pc, fp, thread}.Give(Storage::Load(thread, field));
  }
};

template <typename Storage>
struct Store {
  using Field = typename Storage::Field;

  GW_ACCESS {
    if (!Storage::TryStore(at.thread, field, Storage::Narrow(at.a()))) [[unlikely]]
      return at.Leave(Slowly<decltype(at)::kSize>, holder, field);
    return at.Next();
  }

  template <size_t kSize>
  [[gnu::noinline]] static void Slowly(GW_HANDLER_PARAMETERS, Object* holder, Field* field) {
    Storage::Store(thread, holder, field, Storage::Narrow(fp[pc->a]));
    return Cursor<kSize>{pc, fp, thread}.Next();
  }
};

template <typename Storage>
struct StoreVolatile {
  using Field = typename Storage::Field;

  GW_ACCESS {
    Storage::Store(at.thread, holder, field, Storage::Narrow(at.a()));
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return at.Next();
  }
};

template <typename Storage>
struct StoreElement : Store<Storage> {};

// bastore, which serves arrays of booleans and of bytes.
template <>
struct StoreElement<Boolean> {
  using Storage = Primitive<int8_t>;
  using Field = int8_t;

  GW_ACCESS {
    bool is_boolean =
        &at.thread.ClassOf(holder) == &at.thread.universe().ArrayOfType(BasicType::kBoolean);
    Storage::Store(at.thread, holder, field,
                   is_boolean ? Boolean::Narrow(at.a()) : Storage::Narrow(at.a()));
    return at.Next();
  }
};

template <typename Policy>
struct StoreElement<Reference<Policy>> {
  using Storage = Reference<Policy>;
  using Field = typename Storage::Field;

  GW_ACCESS {
    if (const auto* value = As<Object*>(at.a())) {
      const Class& expected = *at.thread.ClassOf(holder).component;
      const Class& actual = at.thread.ClassOf(value);
      bool fits = expected.depth < Class::kDisplaySize
                      ? actual.display[expected.depth] == expected.id
                      : &actual == &expected;
      if (!fits) [[unlikely]]
        return at.Leave(CheckFully, holder, field);
    }
    return Store<Storage>::Run(at, holder, field);
  }

  [[gnu::noinline]] static void CheckFully(GW_HANDLER_PARAMETERS, Object* array, Field* element) {
    if (!thread.ClassOf(fp[pc->a].reference).IsSubtypeOf(*thread.ClassOf(array).component))
      return ThrowArrayStore(pc, fp, thread);
    return Store<Storage>::Run(Cursor<InfoOf(Op::kPutElementRef).size>{pc, fp, thread}, array,
                               element);
  }
};

#undef GW_ACCESS

// k is the field's offset.
template <typename Access>
GW_INLINE void AccessField(auto at, Object* holder) {
  return Access::Run(at, holder,
                     holder->At<typename Access::Field>(static_cast<uint32_t>(at.pc->k)));
}

// Register b holds the object.
template <typename Access>
struct OnField {
  GW_RUN {
    auto* object = As<Object*>(at.b());
    if (object == nullptr) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    return AccessField<Access>(at, object);
  }
};

// Register b holds the array, and c the index.
template <typename Access>
struct OnElement {
  GW_RUN {
    auto* array = As<Object*>(at.b());
    if (array == nullptr) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    auto index = As<uint32_t>(at.c());
    if (index >= static_cast<uint32_t>(array->length())) [[unlikely]]
      return at.Leave(ThrowIndexOutOfBounds);
    return Access::Run(at, array, array->template elements<typename Access::Field>() + index);
  }
};

// `wide` is the address of a root slot.
template <typename Policy>
GW_INLINE typename Policy::Field* RootOf(const Instruction* pc) {
  return std::bit_cast<typename Policy::Field*>(pc->wide);
}

template <typename Policy>
struct LoadRoot {
  GW_RUN { return Load<Reference<Policy>>::Run(at, nullptr, RootOf<Policy>(at.pc)); }
};

// The root is the mirror that holds the field.
template <typename Policy, typename Access>
struct OnStatic {
  GW_RUN {
    Object* mirror;
    if (!Policy::TryLoad(at.thread, RootOf<Policy>(at.pc), mirror)) [[unlikely]]
      return at.Leave(Slowly<decltype(at)::kSize>);
    if (mirror == nullptr) __builtin_unreachable();
    return AccessField<Access>(at, mirror);
  }

  template <size_t kSize>
  [[gnu::noinline]] static void Slowly(GW_HANDLER_PARAMETERS) {
    return AccessField<Access>(Cursor<kSize>{pc, fp, thread},
                               Policy::Load(thread, RootOf<Policy>(pc)));
  }
};

struct ArrayLength {
  GW_RUN {
    const auto* array = As<Object*>(at.b());
    if (array == nullptr) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    return at.Give(array->length());
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_
