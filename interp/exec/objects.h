// Allocation, type tests, monitors and exceptions.
#ifndef GANGWAY_INTERP_EXEC_OBJECTS_H_
#define GANGWAY_INTERP_EXEC_OBJECTS_H_

#include "interp/exec/arithmetic.h"
#include "runtime/object/allocation.h"
#include "runtime/thread/sync/monitors.h"

namespace gangway::interp {

void NewSlowly(GW_HANDLER_PARAMETERS);
void NewArraySlowly(GW_HANDLER_PARAMETERS);
void NewMultiArraySlowly(GW_HANDLER_PARAMETERS);
void EnterMonitorSlowly(GW_HANDLER_PARAMETERS);
void ExitMonitorSlowly(GW_HANDLER_PARAMETERS);

// Properties of an object that is not null. In each, k is the id of a class.
struct IsOfClass {
  static bool Holds(const Instruction* pc, const Object* object, JavaThread& thread) {
    return object->shape_id() == static_cast<gc::ShapeId>(pc->k);
  }
};

// l is the class's depth in the display.
struct IsSubclass {
  static bool Holds(const Instruction* pc, const Object* object, JavaThread& thread) {
    return thread.ClassOf(object).display[pc->l] == static_cast<gc::ShapeId>(pc->k);
  }
};

struct Implements {
  GW_INLINE static bool Holds(const Instruction* pc, const Object* object, JavaThread& thread) {
    return thread.ClassOf(object).FindItable(pc->k) != nullptr;
  }
};

// For an array class, or one too deep for the display.
struct IsSubtype {
  GW_INLINE static bool Holds(const Instruction* pc, const Object* object, JavaThread& thread) {
    return thread.ClassOf(object).IsSubtypeOf(thread.Metadata<Class>(pc->k));
  }
};

// Here k is a method, and l its index in the vtable.
struct Selects {
  static bool Holds(const Instruction* pc, const Object* object, JavaThread& thread) {
    return &*thread.ClassOf(object).vtable()[pc->l] == &thread.Metadata<Method>(pc->k);
  }
};

template <typename Property>
struct CheckCast {
  GW_RUN {
    const auto* object = As<Object*>(at.b());
    if (object != nullptr && !Property::Holds(at.pc, object, at.thread)) [[unlikely]]
      return at.Leave(ThrowClassCast);
    return at.Next();
  }
};

template <typename Property>
struct InstanceOf {
  GW_RUN {
    const auto* object = As<Object*>(at.b());
    return at.Give(object != nullptr && Property::Holds(at.pc, object, at.thread));
  }
};

struct NullCheck {
  GW_RUN {
    if (at.b().bits == 0) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    return at.Next();
  }
};

// k is the class, and l the size.
struct New {
  GW_RUN {
    Object* object = TryNewObject(at.thread, at.pc->k, static_cast<uint32_t>(at.pc->l));
    if (object == nullptr) [[unlikely]]
      return at.Leave(NewSlowly);
    return at.Give(object);
  }
};

struct NewArray {
  GW_RUN {
    JavaThread& thread = at.thread;
    Object* array = TryNewArray(thread, thread.Metadata<Class>(at.pc->k), As<int32_t>(at.b()));
    if (array == nullptr) [[unlikely]]
      return at.Leave(NewArraySlowly);
    return at.Give(array);
  }
};

// An instruction that is all slow path.
template <Handler kCold>
struct Cold {
  GW_RUN { return at.Leave(kCold); }
};

template <bool (*kTry)(JavaThread&, Object*), Handler kSlowly>
struct Monitor {
  GW_RUN {
    auto* object = As<Object*>(at.b());
    if (object == nullptr) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    if (!kTry(at.thread, object)) [[unlikely]]
      return at.Leave(kSlowly);
    return at.Next();
  }
};

struct ThrowObject {
  GW_RUN {
    at.thread.exception = As<Object*>(at.b());
    return at.Leave(at.thread.exception == nullptr ? ThrowNullPointer : Unwind);
  }
};

struct Catch {
  GW_RUN { return at.Give(at.thread.TakeException()); }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_OBJECTS_H_
