// The semantics of reading and writing fields, static fields and array elements. An op is put
// together from three parts, so that each is written once:
//
//   a place     OnField, OnStatic or OnElement   checks its inputs and finds the address
//   an action   Load, Store and their variants   moves a value between that address and register a
//   a cell      Primitive, Boolean or Reference  knows the width, and the barriers of a reference
//
// A collector's barrier never reaches a safepoint, so the slow paths here keep raw addresses and do
// not save the frame.
#ifndef GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_
#define GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_

#include <atomic>

#include "interp/exec/arithmetic.h"

namespace gangway::interp {

// Every load acquires and every store releases. That is free on x86-64, and `volatile` then only
// has to add a fence after a store. TryLoad and TryStore are the fast paths, which for a reference
// fail when its barrier has work to do.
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

template <typename Cell>
GW_INLINE auto LoadWithBarrier(JavaThread& thread, typename Cell::Field* field) {
  const NoSafepointScope no_safepoint(thread);
  return Cell::Load(thread, field);
}

template <typename Cell>
GW_INLINE void StoreWithBarrier(JavaThread& thread, Object* holder, typename Cell::Field* field,
                                Slot value) {
  const NoSafepointScope no_safepoint(thread);
  Cell::Store(thread, holder, field, Cell::Narrow(value));
}

// The signature of an action. `holder` is the object that contains the field.
#define GW_ACTION GW_INLINE static void Run(auto at, Object* holder, typename Cell::Field* field)

template <typename Cell>
struct Load {
  using Field = typename Cell::Field;

  GW_ACTION {
    typename Cell::Value value;
    if (!Cell::TryLoad(at.thread, field, value)) [[unlikely]]
      return at.SlowPath(Slowly<typename decltype(at)::Alone>, field);
    return at.Produce(value);
  }

  template <typename At>
  [[gnu::noinline]] static void Slowly(GW_HANDLER_PARAMETERS, Field* field) {
    return At{pc, fp, thread}.Produce(LoadWithBarrier<Cell>(thread, field));
  }
};

template <typename Cell>
struct Store {
  using Field = typename Cell::Field;

  GW_ACTION {
    if (!Cell::TryStore(at.thread, field, Cell::Narrow(at.a()))) [[unlikely]]
      return at.SlowPath(Slowly<typename decltype(at)::Alone>, holder, field);
    return at.Next();
  }

  template <typename At>
  [[gnu::noinline]] static void Slowly(GW_HANDLER_PARAMETERS, Object* holder, Field* field) {
    StoreWithBarrier<Cell>(thread, holder, field, SlotAt(fp, pc->a));
    return At{pc, fp, thread}.Next();
  }
};

template <typename Cell>
struct StoreVolatile {
  using Field = typename Cell::Field;

  GW_ACTION {
    StoreWithBarrier<Cell>(at.thread, holder, field, at.a());
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return at.Next();
  }
};

template <typename Cell>
struct StoreElement : Store<Cell> {};

// The bytecode bastore serves arrays of booleans and of bytes, and only the array tells which.
template <>
struct StoreElement<Boolean> {
  using Cell = Primitive<int8_t>;
  using Field = int8_t;

  GW_ACTION {
    bool is_boolean =
        &at.thread.ClassOf(holder) == &at.thread.universe().ArrayOfType(BasicType::kBoolean);
    Cell::Store(at.thread, holder, field,
                is_boolean ? Boolean::Narrow(at.a()) : Cell::Narrow(at.a()));
    return at.Next();
  }
};

// The bytecode aastore, which checks the value against the array's component type. One comparison
// settles the common cases, and CheckFully the others.
template <typename Policy>
struct StoreElement<Reference<Policy>> {
  using Cell = Reference<Policy>;
  using Field = typename Cell::Field;

  GW_ACTION {
    if (const auto* value = As<Object*>(at.a())) {
      const Class& expected = *at.thread.ClassOf(holder).component;
      const Class& actual = at.thread.ClassOf(value);
      bool fits = expected.depth < Class::kDisplaySize
                      ? actual.display[expected.depth] == expected.id
                      : &actual == &expected;
      if (!fits) [[unlikely]]
        return at.SlowPath(CheckFully, holder, field);
    }
    return Store<Cell>::Run(at, holder, field);
  }

  [[gnu::noinline]] static void CheckFully(GW_HANDLER_PARAMETERS, Object* array, Field* element) {
    if (!thread.ClassOf(SlotAt(fp, pc->a).reference).IsSubtypeOf(*thread.ClassOf(array).component))
      return ThrowArrayStore(pc, fp, thread);
    return Store<Cell>::Run(Cursor<LayoutOf<Op::kPutElementRef>>{pc, fp, thread}, array, element);
  }
};

#undef GW_ACTION

template <typename Action>
GW_INLINE void AccessField(auto at, Object* holder) {
  return Action::Run(at, holder, holder->At<typename Action::Field>(at.Get(kFieldOffset)));
}

// Register b holds the object.
template <typename Action>
struct OnField {
  GW_RUN {
    auto* object = As<Object*>(at.b());
    if (object == nullptr) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    return AccessField<Action>(at, object);
  }
};

// Register b holds the array, and c the index.
template <typename Action>
struct OnElement {
  GW_RUN {
    auto* array = As<Object*>(at.b());
    if (array == nullptr) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    auto index = As<uint32_t>(at.c());
    if (index >= static_cast<uint32_t>(array->length())) [[unlikely]]
      return at.SlowPath(ThrowIndexOutOfBounds);
    return Action::Run(at, array, array->template elements<typename Action::Field>() + index);
  }
};

template <typename Policy>
GW_INLINE typename Policy::Field* RootOf(auto at) {
  return at.thread.template RootSlot<typename Policy::Field>(at.Get(kRoot));
}

template <typename Policy>
struct LoadRoot {
  GW_RUN { return Load<Reference<Policy>>::Run(at, nullptr, RootOf<Policy>(at)); }
};

// A static field lies in its class's mirror, which the instruction's root slot holds.
template <typename Policy, typename Action>
struct OnStatic {
  GW_RUN {
    Object* mirror;
    if (!Policy::TryLoad(at.thread, RootOf<Policy>(at), mirror)) [[unlikely]]
      return at.SlowPath(Slowly<typename decltype(at)::Alone>);
    if (mirror == nullptr) __builtin_unreachable();
    return AccessField<Action>(at, mirror);
  }

  template <typename At>
  [[gnu::noinline]] static void Slowly(GW_HANDLER_PARAMETERS) {
    const At at{pc, fp, thread};
    return AccessField<Action>(at, LoadWithBarrier<Policy>(thread, RootOf<Policy>(at)));
  }
};

struct ArrayLength {
  GW_RUN {
    const auto* array = As<Object*>(at.b());
    if (array == nullptr) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    return at.Produce(array->length());
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_
