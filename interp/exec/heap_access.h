// Fields, statics and array elements. Each access is written once, over a
// storage type that knows the width and, for references, the barriers.
#ifndef GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_
#define GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_

#include <atomic>

#include "interp/exec/arithmetic.h"

namespace gangway::interp {

// Loads acquire and stores release. That is free on x86-64, and leaves only the
// fence after a store for `volatile` to add.
template <typename T>
struct Primitive {
  using Field = T;

  static Slot Load(JavaThread& thread, Field* field) {
    return Slot::Of(__atomic_load_n(field, __ATOMIC_ACQUIRE));
  }
  static bool TryStore(JavaThread& thread, Field* field, Slot value) {
    __atomic_store_n(field, value.As<T>(), __ATOMIC_RELEASE);
    return true;
  }
  static void Store(JavaThread& thread, Object* holder, Field* field, Slot value) {
    TryStore(thread, field, value);
  }
};

struct Boolean : Primitive<int8_t> {
  static bool TryStore(JavaThread& thread, Field* field, Slot value) {
    return Primitive::TryStore(thread, field, {value.bits & 1});
  }
  static void Store(JavaThread& thread, Object* holder, Field* field, Slot value) {
    TryStore(thread, field, value);
  }
};

template <typename Policy>
struct Reference {
  using Field = typename Policy::Field;

  [[gnu::always_inline]] static Slot Load(JavaThread& thread, Field* field) {
    return Slot::Of(Policy::Load(thread, field));
  }
  [[gnu::always_inline]] static bool TryStore(JavaThread& thread, Field* field, Slot value) {
    return Policy::TryStore(thread, field, value.reference);
  }
  static void Store(JavaThread& thread, Object* holder, Field* field, Slot value) {
    Policy::Store(thread, holder, field, value.reference);
  }
};

template <typename Policy>
[[gnu::always_inline]] inline Object* ReadRoot(JavaThread& thread, uint64_t slot) {
  return Policy::Load(thread, std::bit_cast<typename Policy::Field*>(slot));
}

// The whole store of register a, with its barrier's calls.
template <typename Storage, size_t kSize>
GW_COLD_HANDLER StoreSlowly(GW_HANDLER_PARAMETERS, Object* holder, typename Storage::Field* field) {
  Storage::Store(thread, holder, field, fp[pc->a]);
  return Dispatch(pc->After(kSize), fp, thread);
}

template <typename Storage, typename Then>
[[gnu::always_inline]] inline void StoreAndGoOn(GW_HANDLER_PARAMETERS, Object* holder,
                                                typename Storage::Field* field) {
  if (!Storage::TryStore(thread, field, fp[pc->a])) [[unlikely]]
    return StoreSlowly<Storage, Then::kSize>(pc, fp, thread, holder, field);
  return Then::Next(pc, fp, thread);
}

template <typename Storage>
[[gnu::always_inline]] inline typename Storage::Field* FieldOf(Object* object,
                                                               const Instruction* pc) {
  return object->At<typename Storage::Field>(static_cast<uint32_t>(pc->k));
}

template <typename Storage>
void StoreVolatile(GW_HANDLER_PARAMETERS, Object* holder) {
  Storage::Store(thread, holder, FieldOf<Storage>(holder, pc), fp[pc->a]);
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

template <typename Policy>
struct LoadRoot {
  GW_RUN {
    Write(fp, pc->a, ReadRoot<Policy>(thread, pc->wide));
    return Then::Next(pc, fp, thread);
  }
};

// Register b holds the object, and k is the field's offset.
template <typename Storage>
struct GetField {
  GW_RUN {
    Object* object = fp[pc->b].reference;
    if (object == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    fp[pc->a] = Storage::Load(thread, FieldOf<Storage>(object, pc));
    return Then::Next(pc, fp, thread);
  }
};

template <typename Storage>
struct PutField {
  GW_RUN {
    Object* object = fp[pc->b].reference;
    if (object == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    return StoreAndGoOn<Storage, Then>(pc, fp, thread, object, FieldOf<Storage>(object, pc));
  }
};

template <typename Storage>
struct PutVolatile {
  GW_RUN {
    Object* object = fp[pc->b].reference;
    if (object == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    StoreVolatile<Storage>(pc, fp, thread, object);
    return Then::Next(pc, fp, thread);
  }
};

// `wide` is the root slot of the mirror that holds the field.
template <typename Policy>
struct Statics {
  template <typename Storage>
  struct Get {
    GW_RUN {
      fp[pc->a] = Storage::Load(thread, FieldOf<Storage>(ReadRoot<Policy>(thread, pc->wide), pc));
      return Then::Next(pc, fp, thread);
    }
  };

  template <typename Storage>
  struct Put {
    GW_RUN {
      Object* mirror = ReadRoot<Policy>(thread, pc->wide);
      return StoreAndGoOn<Storage, Then>(pc, fp, thread, mirror, FieldOf<Storage>(mirror, pc));
    }
  };

  template <typename Storage>
  struct PutVolatile {
    GW_RUN {
      StoreVolatile<Storage>(pc, fp, thread, ReadRoot<Policy>(thread, pc->wide));
      return Then::Next(pc, fp, thread);
    }
  };
};

struct ArrayLength {
  GW_RUN {
    const Object* array = fp[pc->b].reference;
    if (array == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    Write(fp, pc->a, array->length());
    return Then::Next(pc, fp, thread);
  }
};

// Checks the array in register b and the index in c, and runs Access on the element.
template <typename Storage, typename Access>
struct WithElement {
  GW_RUN {
    Object* array = fp[pc->b].reference;
    if (array == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    auto index = Read<uint32_t>(fp, pc->c);
    if (index >= static_cast<uint32_t>(array->length())) [[unlikely]]
      return ThrowIndexOutOfBounds(pc, fp, thread);
    return Access::template Run<Then>(pc, fp, thread, array,
                                      array->elements<typename Storage::Field>() + index);
  }
};

#define GW_RUN_ON_ELEMENT                                                      \
  template <typename Then>                                                     \
  [[gnu::always_inline]] static void Run(GW_HANDLER_PARAMETERS, Object* array, \
                                         typename Storage::Field* element)

template <typename Storage>
struct LoadElement {
  GW_RUN_ON_ELEMENT {
    fp[pc->a] = Storage::Load(thread, element);
    return Then::Next(pc, fp, thread);
  }
};

template <typename Storage>
struct StoreElement {
  GW_RUN_ON_ELEMENT { return StoreAndGoOn<Storage, Then>(pc, fp, thread, array, element); }
};

// bastore, which serves arrays of booleans and of bytes.
template <>
struct StoreElement<Boolean> {
  using Storage = Primitive<int8_t>;

  GW_RUN_ON_ELEMENT {
    bool is_boolean = &thread.ClassOf(array) == &thread.universe().ArrayOfType(BasicType::kBoolean);
    Storage::TryStore(thread, element, {fp[pc->a].bits & (is_boolean ? 1 : 0xff)});
    return Then::Next(pc, fp, thread);
  }
};

template <typename Policy>
struct StoreElement<Reference<Policy>> {
  using Storage = Reference<Policy>;

  GW_RUN_ON_ELEMENT {
    if (const Object* value = fp[pc->a].reference) {
      const Class& expected = *thread.ClassOf(array).component;
      const Class& actual = thread.ClassOf(value);
      if (&actual != &expected && (expected.depth == Class::kDisplaySize ||
                                   actual.display[expected.depth] != expected.id)) [[unlikely]] {
        return CheckFully(pc, fp, thread, array, element);
      }
    }
    return StoreAndGoOn<Storage, Then>(pc, fp, thread, array, element);
  }

  [[gnu::noinline]] static void CheckFully(GW_HANDLER_PARAMETERS, Object* array,
                                           typename Storage::Field* element);
};

template <typename Policy>
void StoreElement<Reference<Policy>>::CheckFully(GW_HANDLER_PARAMETERS, Object* array,
                                                 typename Storage::Field* element) {
  if (!thread.ClassOf(fp[pc->a].reference).IsSubtypeOf(*thread.ClassOf(array).component))
    return ThrowArrayStore(pc, fp, thread);
  return StoreSlowly<Storage, InfoOf(Op::kPutElementRef).size>(pc, fp, thread, array, element);
}

#undef GW_RUN_ON_ELEMENT

template <typename Storage>
using GetElement = WithElement<Storage, LoadElement<Storage>>;
template <typename Storage>
using PutElement = WithElement<Storage, StoreElement<Storage>>;

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_HEAP_ACCESS_H_
