// The semantics of allocation, type tests, monitors, and throwing and catching.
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

// The properties that branches, casts and instanceof can test. The object is not null. The short
// ones are not marked GW_INLINE, since GCC then lays out a guard that passes as a taken branch.

struct IsOfClass {
  static bool Holds(auto at, const Object* object) {
    return object->shape_id() == at.Get(kExpectedClass);
  }
};

// For a class that is shallow enough to be in Class::display.
struct IsSubclass {
  static bool Holds(auto at, const Object* object) {
    return at.thread.ClassOf(object).display[at.Get(kClassDepth)] == at.Get(kClassId);
  }
};

struct Implements {
  GW_INLINE static bool Holds(auto at, const Object* object) {
    return at.thread.ClassOf(object).FindItable(at.Get(kClassId)) != nullptr;
  }
};

// For an array class, or a class that is too deep for the display.
struct IsSubtype {
  GW_INLINE static bool Holds(auto at, const Object* object) {
    JavaThread& thread = at.thread;
    return thread.ClassOf(object).IsSubtypeOf(thread.Metadata<Class>(at.Get(kClassId)));
  }
};

// Whether a virtual call on the object would run the expected method.
struct Selects {
  static bool Holds(auto at, const Object* object) {
    JavaThread& thread = at.thread;
    return &*thread.ClassOf(object).vtable()[at.Get(kVtableIndex)] ==
           &thread.Metadata<Method>(at.Get(kExpectedMethod));
  }
};

template <typename Property>
struct CheckCast {
  GW_RUN {
    const auto* object = As<Object*>(at.b());
    if (object != nullptr && !Property::Holds(at, object)) [[unlikely]]
      return at.SlowPath(ThrowClassCast);
    return at.Next();
  }
};

template <typename Property>
struct InstanceOf {
  GW_RUN {
    const auto* object = As<Object*>(at.b());
    return at.Produce(object != nullptr && Property::Holds(at, object));
  }
};

struct NullCheck {
  GW_RUN {
    if (at.b().bits == 0) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    return at.Next();
  }
};

struct New {
  GW_RUN {
    Object* object = TryNewObject(at.thread, at.Get(kClassId), at.Get(kObjectSize));
    if (object == nullptr) [[unlikely]]
      return at.SlowPath(NewSlowly);
    return at.Produce(object);
  }
};

struct NewArray {
  GW_RUN {
    JavaThread& thread = at.thread;
    Object* array =
        TryNewArray(thread, thread.Metadata<Class>(at.Get(kClassId)), As<int32_t>(at.b()));
    if (array == nullptr) [[unlikely]]
      return at.SlowPath(NewArraySlowly);
    return at.Produce(array);
  }
};

// The semantics of an op that has no fast path.
template <Handler kCold>
struct Cold {
  GW_RUN { return at.SlowPath(kCold); }
};

template <bool (*kTry)(JavaThread&, Object*), Handler kSlowly>
struct Monitor {
  GW_RUN {
    auto* object = As<Object*>(at.b());
    if (object == nullptr) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    if (!kTry(at.thread, object)) [[unlikely]]
      return at.SlowPath(kSlowly);
    return at.Next();
  }
};

struct ThrowObject {
  GW_RUN {
    at.thread.exception = As<Object*>(at.b());
    return at.SlowPath(at.thread.exception == nullptr ? ThrowNullPointer : Unwind);
  }
};

struct Catch {
  GW_RUN { return at.Produce(at.thread.TakeException()); }
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_OBJECTS_H_
