#include "runtime/link/resolve/finalization.h"

#include "base/mutex.h"
#include "runtime/link/library_linking.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// It may also be true of a `new` of the same class, which does no harm.
bool MayConstructFinalizable(JavaThread& thread, const Method& from, const Class& constructed) {
  const Class& caller = *from.holder;
  if (from.is_constructor()) {
    return (caller.Has(Class::kHasFinalizer) || from.Has(Method::kTwin)) &&
           (&constructed == &caller || &constructed == caller.super);
  }
  // Deserialisation runs a superclass's constructor on an object of any class.
  return caller.Has(Class::kPrivileged) &&
         thread.vm().linking().IsAccessor(*caller.super, Accessor::kSerialization);
}

Method* TwinOf(JavaThread& thread, const Method& constructor) {
  Class& holder = *constructor.holder;
  Metaspace& space = thread.vm().metaspace();
  ScopedLock lock(thread.vm().metadata_mutex());
  if (holder.twins == nullptr)
    holder.twins = space.New<Rel<Method>>(holder.owner->arena, holder.methods.size());
  if (holder.twins == nullptr) return nullptr;
  Rel<Method>& known = holder.twins.get()[&constructor - holder.methods.begin()];
  if (known != nullptr) return known;
  auto* twin = space.New<Method>(holder.owner->arena);
  if (twin == nullptr) return nullptr;
  static_cast<Member&>(*twin) = constructor;
  twin->argument_slots = constructor.argument_slots;
  twin->flags = constructor.flags | Method::kTwin;
  twin->code_offset = constructor.code_offset;
  return known = twin;
}

}  // namespace

Method* ConstructorToCall(JavaThread& thread, const Method& from, Method& constructor) {
  const Class& type = *constructor.holder;
  if (type.Has(Class::kHasFinalizer) || !MayConstructFinalizable(thread, from, type))
    return &constructor;
  if (type.super != nullptr) return TwinOf(thread, constructor);
  return &thread.vm().linking().FinalizerRegistration(thread);
}

}  // namespace gangway
