#include "runtime/thread/thread_object.h"

#include <atomic>
#include <bit>

#include "runtime/object/fields.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Null if the thread's constructor has yet to make it.
Object* StatusHolder(JavaThread& thread, Object* object) {
  const uint32_t field = thread.fields().thread_holder;
  return field == 0 ? object : GetField<Object*>(thread, object, field);
}

}  // namespace

Object* ThreadObject(JavaThread& thread) { return GetRoot(thread, thread.identity.object_root); }

Object* CurrentThreadObject(JavaThread& thread) {
  return thread.virtual_thread != nullptr ? thread.virtual_thread : ThreadObject(thread);
}

ThreadStatus GetThreadStatus(JavaThread& thread, Object* object) {
  return GetField<ThreadStatus>(thread, StatusHolder(thread, object),
                                thread.fields().thread_status);
}

void SetThreadStatus(JavaThread& thread, Object* object, ThreadStatus status) {
  Object* holder = object != nullptr ? StatusHolder(thread, object) : nullptr;
  if (holder != nullptr)
    SetField<ThreadStatus>(thread, holder, thread.fields().thread_status, status);
}

StatusScope::StatusScope(JavaThread& thread, ThreadStatus status) : thread_(thread) {
  ++(status == ThreadStatus::kBlocked ? thread.waits.blocked_count : thread.waits.waited_count);
  SetThreadStatus(thread, ThreadObject(thread), status);
}

StatusScope::~StatusScope() {
  SetThreadStatus(thread_, ThreadObject(thread_), ThreadStatus::kRunnable);
}

void BindThreadObject(JavaThread& thread, JavaThread& target, Object* object) {
  const NoSafepointScope no_safepoint(thread);
  thread.vm().census().AddLiveThread();
  SetRoot(thread, target.identity.object_root, object);
  SetThreadStatus(thread, object, ThreadStatus::kRunnable);
  SetField<int64_t>(thread, object, thread.fields().thread_native,
                    reinterpret_cast<int64_t>(&target));
  // An interrupter sets the flag and then looks whether the thread is alive, to wake it. With this
  // fence, either it sees the thread alive or the thread sees the flag.
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void UnbindThreadObject(JavaThread& thread, Object* object, ThreadStatus status) {
  SetThreadStatus(thread, object, status);
  SetField<int64_t>(thread, object, thread.fields().thread_native, 0);
  thread.vm().census().RemoveLiveThread();
}

void WithJavaThread(JavaThread& thread, Object* object,
                    absl::FunctionRef<void(JavaThread&)> action) {
  thread.vm().threads().WhileStable([&] {
    auto address = GetField<int64_t>(thread, object, thread.fields().thread_native);
    if (address != 0) action(*std::bit_cast<JavaThread*>(address));
  });
}

bool IsInterrupted(JavaThread& thread, bool clear) {
  Object* object = ThreadObject(thread);
  if (object == nullptr) return false;
  std::atomic_ref flag(*object->At<bool>(thread.fields().thread_interrupted));
  return flag.load() && (!clear || flag.exchange(false));
}

}  // namespace gangway
