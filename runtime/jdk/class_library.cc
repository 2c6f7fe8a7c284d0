// Answers the calls of objects and threads, mostly by passing them to runtime/jdk/threads.
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/threads/cleaners.h"
#include "runtime/jdk/threads/code_kinds.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/jdk/threads/lock_waits.h"
#include "runtime/jdk/threads/task_scopes.h"
#include "runtime/jdk/upper_layers.h"
#include "runtime/jdk/virtual_threads/scheduler.h"
#include "runtime/jdk/virtual_threads/states.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

class OpenJdk final : public ClassLibrary {
 public:
  bool IsOfKind(const Method& method, CodeKind kind) const override {
    return gangway::IsOfKind(method, kind);
  }
  bool HasVitalHandlers(const Class& type) const override {
    return gangway::HasVitalHandlers(type);
  }

  Object* NewThrowable(JavaThread& thread, std::string_view name, Handle message) const override {
    Class* type = RequireBootClass(thread, name);
    if (type == nullptr || !InitializeClass(thread, *type)) return nullptr;
    const std::string_view descriptor = message ? "(Ljava/lang/String;)V" : "()V";
    Method* constructor = type->FindMethod("<init>", descriptor);
    // The class may be one that a guest or a host has thrown before, and so is not in the table.
    if (constructor == nullptr)
      return Throw(thread, kNoSuchMethodError, Cat(type->JavaName(), ".<init>", descriptor));
    return message ? Construct(thread, constructor, message) : Construct(thread, constructor);
  }
  void RegisterFinalizer(JavaThread& thread, Handle object) const override {
    Construct(thread, jdk::kNewFinalizerOf, object);
  }

  bool CreateThreadObject(JavaThread& thread, std::string_view name, bool daemon) const override {
    return gangway::CreateThreadObject(thread, name, daemon);
  }
  void FinishThread(JavaThread& thread) const override { gangway::FinishThread(thread); }

  bool TryLeaveCondition(JavaThread& thread) const override {
    return gangway::TryLeaveCondition(thread);
  }
  bool IsInLockQueue(JavaThread& thread) const override { return gangway::IsInLockQueue(thread); }
  void AbandonTaskScopes(JavaThread& thread, size_t kept) const override {
    gangway::AbandonTaskScopes(thread, kept);
  }

  void NoteBlocking(JavaThread& thread) const override { gangway::NoteBlocking(thread); }
  void NoteWaiting(JavaThread& thread, int64_t millis) const override {
    gangway::NoteWaiting(thread, millis);
  }
  void NoteNotified(JavaThread& thread, Object* virtual_thread) const override {
    gangway::NoteNotified(thread, virtual_thread);
  }
  void Unblock(JavaThread& thread, Object* virtual_thread) const override {
    thread.vm().Part<VirtualThreadScheduler>().Unblock(thread, virtual_thread);
  }

  void OnReferencesPending(Vm& vm) const override {
    vm.Part<LibraryDaemons>().OnReferencesPending();
  }
  void AwaitCleaners(JavaThread& thread, absl::FunctionRef<bool()> enough) const override {
    gangway::AwaitCleaners(thread, enough);
  }
};

}  // namespace

const ClassLibrary& OpenJdkLibrary() {
  static constexpr OpenJdk kLibrary;
  return kLibrary;
}

}  // namespace gangway
