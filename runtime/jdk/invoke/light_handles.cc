#include "runtime/jdk/invoke/light_handles.h"

#include "runtime/jdk/natives/results.h"

namespace gangway {

Object* NewLightPart(JavaThread& thread, jdk::ClassBinding type) {
  const Class* loaded = RequireClass(thread, type);
  return loaded == nullptr ? nullptr : NewObject(thread, *loaded);
}

Object* NewLightMemberName(JavaThread& thread, const Member& target) {
  Object* member = NewLightPart(thread, jdk::kMemberName);
  if (member == nullptr) return nullptr;
  SetField(thread, member, jdk::kMemberNameClass, MirrorOf(thread, *target.holder));
  SetField(thread, member, jdk::kMemberNameTarget, static_cast<int32_t>(thread.OffsetOf(&target)));
  return member;
}

Object* NewLightHandle(JavaThread& thread, const Member& target, Handle type) {
  const Local member(thread, NewLightMemberName(thread, target));
  Object* handle = member ? NewLightPart(thread, jdk::kDirectMethodHandle) : nullptr;
  if (handle == nullptr) return nullptr;
  SetField(thread, *member, jdk::kMemberNameType, *type);
  SetField(thread, handle, jdk::kDirectMethodHandleMember, *member);
  return handle;
}

}  // namespace gangway
