// Allocation, type tests, monitors and exceptions.
#ifndef GANGWAY_INTERP_EXEC_OBJECTS_H_
#define GANGWAY_INTERP_EXEC_OBJECTS_H_

#include "interp/exec/arithmetic.h"
#include "runtime/object/allocation.h"
#include "runtime/thread/monitors.h"

namespace gangway::interp {

void NewSlowly(GW_HANDLER_PARAMETERS);
void NewArraySlowly(GW_HANDLER_PARAMETERS);
void NewMultiArraySlowly(GW_HANDLER_PARAMETERS);
void EnterMonitorSlowly(GW_HANDLER_PARAMETERS);
void ExitMonitorSlowly(GW_HANDLER_PARAMETERS);
bool IsSubtypeUncached(const Instruction* pc, const Object* object, JavaThread& thread);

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

// l is the first class that was found to be a subtype.
struct IsSubtype {
  [[gnu::always_inline]] static bool Holds(const Instruction* pc, const Object* object,
                                           JavaThread& thread) {
    return object->shape_id() == static_cast<gc::ShapeId>(ReadShared(pc->l)) ||
           IsSubtypeUncached(pc, object, thread);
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
    const Object* object = fp[pc->b].reference;
    if (object != nullptr && !Property::Holds(pc, object, thread)) [[unlikely]]
      return ThrowClassCast(pc, fp, thread);
    return Then::Next(pc, fp, thread);
  }
};

template <typename Property>
struct InstanceOf {
  GW_RUN {
    const Object* object = fp[pc->b].reference;
    Write(fp, pc->a, object != nullptr && Property::Holds(pc, object, thread));
    return Then::Next(pc, fp, thread);
  }
};

struct NullCheck {
  GW_RUN {
    if (fp[pc->b].reference == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    return Then::Next(pc, fp, thread);
  }
};

// k is the class, and l the size.
struct New {
  GW_RUN {
    Object* object = TryNewObject(thread, pc->k, static_cast<uint32_t>(pc->l));
    if (object == nullptr) [[unlikely]]
      return NewSlowly(pc, fp, thread);
    Write(fp, pc->a, object);
    return Then::Next(pc, fp, thread);
  }
};

struct NewArray {
  GW_RUN {
    Object* array = TryNewArray(thread, thread.Metadata<Class>(pc->k), Read<int32_t>(fp, pc->b));
    if (array == nullptr) [[unlikely]]
      return NewArraySlowly(pc, fp, thread);
    Write(fp, pc->a, array);
    return Then::Next(pc, fp, thread);
  }
};

struct NewMultiArray {
  GW_RUN { return NewMultiArraySlowly(pc, fp, thread); }
};

struct MonitorEnter {
  GW_RUN {
    Object* object = fp[pc->b].reference;
    if (object == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    if (!TryEnterMonitor(thread, object)) [[unlikely]]
      return EnterMonitorSlowly(pc, fp, thread);
    return Then::Next(pc, fp, thread);
  }
};

struct MonitorExit {
  GW_RUN {
    Object* object = fp[pc->b].reference;
    if (object == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    if (!TryExitMonitor(thread, object)) [[unlikely]]
      return ExitMonitorSlowly(pc, fp, thread);
    return Then::Next(pc, fp, thread);
  }
};

struct ThrowObject {
  GW_RUN {
    thread.exception = fp[pc->b].reference;
    if (thread.exception == nullptr) return ThrowNullPointer(pc, fp, thread);
    return Unwind(pc, fp, thread);
  }
};

struct Catch {
  GW_RUN {
    Write(fp, pc->a, thread.TakeException());
    return Then::Next(pc, fp, thread);
  }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_OBJECTS_H_
