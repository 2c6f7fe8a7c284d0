#include "runtime/jdk/natives/replaced_body.h"

#include "base/mutex.h"
#include "runtime/object/exceptions.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The body runs as a copy of the method that has no native. A replaced method has no call sites of
// its own, so its table of those is free to hold the copy.
Method* CopyWithBody(JavaThread& thread, Method& replaced) {
  if (const LinkedSite* known = replaced.linked_sites.Find(0)) return known->target;
  Metaspace& space = thread.vm().metaspace();
  auto* copy = space.New<Method>(replaced.holder->owner->arena);
  auto* entry = space.New<LinkedSite>(replaced.holder->owner->arena);
  if (copy == nullptr || entry == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  static_cast<Member&>(*copy) = replaced;
  copy->argument_slots = replaced.argument_slots;
  copy->flags = replaced.flags;
  copy->code_offset = replaced.code_offset;
  entry->target = copy;
  const ScopedLock lock(thread.vm().metadata_mutex());
  return replaced.linked_sites.Add(*entry).target;
}

}  // namespace

Slot RunReplacedBody(JavaThread& thread, Slot* arguments, const void* method) {
  Method* body = CopyWithBody(thread, thread.Metadata<Method>(thread.OffsetOf(method)));
  return body == nullptr ? Slot{} : Invoke(thread, *body, {arguments, body->argument_slots});
}

}  // namespace gangway
