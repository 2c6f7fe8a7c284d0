// The natives of java.lang.ref. The referent is a weak field, which needs barriers of its own, so
// even Reference.get, which has a Java body, is replaced.
#include <string_view>

#include "gc/heap.h"
#include "gc/select/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

template <typename Access>
auto WithReferent(JavaThread& thread, Object* reference, Access access) {
  return gc::WithPolicy(thread.collector, [&]<typename P>(P policy) {
    return access(policy, reference->At<typename P::Field>(gc::kReferentOffset));
  });
}

Object* Get(JavaThread& thread, Object* self) {
  return WithReferent(thread, self,
                      [&]<typename P>(P, auto* field) { return P::LoadWeak(thread, field); });
}

// Unlike Get, this does not keep the referent alive.
bool RefersTo(JavaThread& thread, Object* self, Object* object) {
  return WithReferent(thread, self,
                      [&]<typename P>(P, auto* field) { return P::Peek(thread, field) == object; });
}

void Clear(JavaThread& thread, Object* self) {
  WithReferent(thread, self, [&]<typename P>(P, auto* field) { P::ClearReferent(thread, field); });
}

Object* TakePending(JavaThread& thread) { return thread.vm().heap().TakePendingReferences(thread); }

bool IsHandlerAboutToWork(JavaThread& thread) {
  return thread.vm().Part<LibraryDaemons>().IsHandlerAboutToWork();
}

void AwaitPendingReferences(JavaThread& thread) {
  thread.vm().Part<LibraryDaemons>().AwaitPendingReferences(thread);
}

// A constructor may call Finalizer.register for an object without a finalizer;
// runtime/link/resolve/finalization.h says why.
void RegisterFinalizer(JavaThread& thread, Handle object) {
  if (thread.ClassOf(*object).Has(Class::kHasFinalizer))
    Construct(thread, jdk::kNewFinalizerOf, object);
}

}  // namespace

NativeTable ReferenceNatives() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<Get>(jdk::kReference, "get", "()Ljava/lang/Object;"),
      Leaf<Get>(jdk::kReference, "get0", "()Ljava/lang/Object;", jdk::kInSomeUpdatesOf25),
      Leaf<RefersTo>(jdk::kReference, "refersTo0", "(Ljava/lang/Object;)Z"),
      Leaf<RefersTo>(jdk::kPhantomReference, "refersTo0", "(Ljava/lang/Object;)Z"),
      Leaf<Clear>(jdk::kReference, "clear0", "()V"),
      Leaf<Clear>(jdk::kPhantomReference, "clear0", "()V", jdk::kOnlyIn25),
      Native<Always<true>>(jdk::kFinalizer, "isFinalizationEnabled", "()Z", jdk::kOnlyIn25),
      NoOp(jdk::kFinalizer, "reportComplete", "(Ljava/lang/Object;)V", jdk::kOnlyIn25),
      Native<TakePending>(jdk::kReference, "getAndClearReferencePendingList",
                          "()Ljava/lang/ref/Reference;"),
      Native<IsHandlerAboutToWork>(jdk::kReference, "hasReferencePendingList", "()Z"),
      Native<AwaitPendingReferences>(jdk::kReference, "waitForReferencePendingList", "()V"),
      Native<RegisterFinalizer>(jdk::kFinalizer, "register", "(Ljava/lang/Object;)V"),
  };
  return kEntries;
}

}  // namespace gangway
