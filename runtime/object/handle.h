// How C++ holds a reference across a safepoint.
//
// A collector may move an object at any safepoint, so a raw `Object*` is then stale. A function
// that can reach one (any that allocates, blocks, throws, loads a class or calls Java) therefore
// takes Handles, keeps what it makes in Locals, and makes the raw reference that it returns last of
// all.
#ifndef GANGWAY_RUNTIME_OBJECT_HANDLE_H_
#define GANGWAY_RUNTIME_OBJECT_HANDLE_H_

#include "runtime/object/slot.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// A view of a slot that the collector updates: a Local, or an argument of a native.
class Handle {
 public:
  Handle() = default;  // Null.
  explicit Handle(Object* const* slot) : slot_(slot) {}

  Object* get() const { return *slot_; }
  Object* operator*() const { return *slot_; }
  Object* operator->() const { return *slot_; }
  explicit operator bool() const { return *slot_ != nullptr; }

 private:
  static constexpr Object* kNull = nullptr;

  Object* const* slot_ = &kNull;
};

// GCC does not see that a Local's destructor takes it off the thread's list.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif

// One root, for the length of a C++ scope.
class Local : public Handle {
 public:
  explicit Local(JavaThread& thread, Object* object = nullptr)
      : Handle(&root_.object), thread_(thread), root_{object, thread.locals} {
    thread.locals = &root_;
  }
  Local(const Local&) = delete;
  Local& operator=(const Local&) = delete;
  ~Local() {
    GW_ASSERT(thread_.locals == &root_ && "Locals end in the reverse of their order");
    thread_.locals = root_.previous;
  }

  void set(Object* object) { root_.object = object; }

 private:
  JavaThread& thread_;
  JavaThread::LocalRoot root_;
};

#pragma GCC diagnostic pop

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_HANDLE_H_
