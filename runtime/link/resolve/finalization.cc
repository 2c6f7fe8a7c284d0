#include "runtime/link/resolve/finalization.h"

#include "base/mutex.h"
#include "runtime/link/library_linking.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Whether this call of a constructor may be constructing an object that has a finalizer. It is also
// true for a `new` of the caller's own superclass, which does no harm, since registering tests the
// object's class.
bool MayConstructFinalizable(JavaThread& thread, const Method& from, const Class& constructed) {
  const Class& caller = *from.holder;
  if (from.is_constructor()) {
    return (caller.Has(Class::kHasFinalizer) || from.Has(Method::kFinalizingCopy)) &&
           (&constructed == &caller || &constructed == caller.super);
  }
  // Deserialisation runs a superclass's constructor on an object of any class.
  return caller.Has(Class::kPrivileged) &&
         thread.vm().linking().IsAccessor(*caller.super, Accessor::kSerialization);
}

Method* FinalizingCopyOf(JavaThread& thread, const Method& constructor) {
  Class& holder = *constructor.holder;
  Metaspace& space = thread.vm().metaspace();
  ScopedLock lock(thread.vm().metadata_mutex());
  if (holder.finalizing_copies == nullptr)
    holder.finalizing_copies = space.New<Rel<Method>>(holder.owner->arena, holder.methods.size());
  if (holder.finalizing_copies == nullptr) return nullptr;
  Rel<Method>& known = holder.finalizing_copies[&constructor - holder.methods.begin()];
  if (known != nullptr) return known;
  auto* copy = space.New<Method>(holder.owner->arena);
  if (copy == nullptr) return nullptr;
  static_cast<Member&>(*copy) = constructor;
  copy->argument_slots = constructor.argument_slots;
  copy->flags = constructor.flags | Method::kFinalizingCopy;
  copy->code_offset = constructor.code_offset;
  return known = copy;
}

// What runs in place of `constructor` on an object that may have a finalizer.
Method* RegisteringConstructor(JavaThread& thread, Method& constructor) {
  const Class& type = *constructor.holder;
  if (type.Has(Class::kHasFinalizer)) return &constructor;
  if (type.super != nullptr) return FinalizingCopyOf(thread, constructor);
  return &thread.vm().linking().FinalizerRegistration(thread);
}

}  // namespace

Method* ConstructorToCall(JavaThread& thread, const Method& from, Method& constructor) {
  return MayConstructFinalizable(thread, from, *constructor.holder)
             ? RegisteringConstructor(thread, constructor)
             : &constructor;
}

Method* ConstructorToCall(JavaThread& thread, const Class& made, Method& constructor) {
  return made.Has(Class::kHasFinalizer) ? RegisteringConstructor(thread, constructor)
                                        : &constructor;
}

}  // namespace gangway
