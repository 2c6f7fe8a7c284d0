// A link is recorded in one of two places.
//
// The JVM specification links each invokedynamic instruction separately, even if several use one
// constant. A short cut has no side effect that could differ between them, so they share its link,
// which is kept in Class::resolved. Every other link belongs to one instruction, and is kept in
// Method::linked_sites under its bytecode index. An entry there without a target records a failure,
// which the site must repeat each time that it runs.
//
// Threads may race to link a site. No lock is held while they work; the first to record its result
// wins, and the others adopt that result.
#include "runtime/jdk/invoke/call_sites.h"

#include <utility>

#include "base/mutex.h"
#include "runtime/classfile/attributes.h"
#include "runtime/jdk/invoke/generated_code.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/link/load/modules.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::Tag;

// Added to a bytecode index, for the key of a link made by CallInLibrary.
constexpr uint32_t kFallbackKey = 1 << 16;

struct ShortCut {
  jdk::AnyMethodBinding bootstrap;
  Method* (*link)(JavaThread&, const DynamicSite&);
};

constexpr ShortCut kShortCuts[] = {
    {jdk::kLambdaMetafactoryMetafactory, LinkLambda},
    {jdk::kLambdaMetafactoryAltMetafactory, LinkAltLambda},
    {jdk::kStringConcatFactoryWithConstants, LinkConcatenation},
    {jdk::kObjectMethodsBootstrap, LinkRecordMethod},
    {jdk::kSwitchBootstrapsTypeSwitch, LinkTypeSwitch},
    {jdk::kSwitchBootstrapsEnumSwitch, LinkEnumSwitch},
};

// A target that knows its site, so that it can ask for the library's link of it.
struct DecliningTarget : Method {
  Rel<Method> caller;
  uint32_t bci = 0;
  uint16_t index = 0;
};

constexpr std::pair<jdk::AnyMethodBinding, Polymorphic> kMethodHandleCalls[] = {
    {jdk::kMethodHandleInvoke, Polymorphic::kLinkedByLibrary},
    {jdk::kMethodHandleInvokeExact, Polymorphic::kLinkedByLibrary},
    {jdk::kMethodHandleInvokeBasic, Polymorphic::kInvokeBasic},
    {jdk::kMethodHandleLinkToStatic, Polymorphic::kLinkToStatic},
    {jdk::kMethodHandleLinkToSpecial, Polymorphic::kLinkToSpecial},
    {jdk::kMethodHandleLinkToVirtual, Polymorphic::kLinkToVirtual},
    {jdk::kMethodHandleLinkToInterface, Polymorphic::kLinkToInterface},
};

bool IsInInvokePackage(const Class& type) {
  return type.loader->kind == LoaderData::Kind::kBoot &&
         type.package->name() == PackageNameOf(jdk::kMethodHandle);
}

bool IsDynamic(const Class& from, uint16_t index) {
  return from.pool().tag(index) == Tag::kInvokeDynamic;
}

Method* TryDynamicShortCut(JavaThread& thread, const SitePlace& place, Local& appendix) {
  Class& from = *place.caller.holder;
  const classfile::BootstrapMethod bootstrap = from.BootstrapMethodOf(place.index);
  for (const ShortCut& cut : kShortCuts) {
    if (!IsHandleTo(from, bootstrap.handle, cut.bootstrap)) continue;
    const classfile::NameAndType site = from.pool().Member(place.index);
    return cut.link(thread,
                    {place, from, site.name, site.descriptor, bootstrap.arguments, appendix});
  }
  return nullptr;
}

Method* TryShortCut(JavaThread& thread, const SitePlace& place, Local& appendix) {
  const Class& from = *place.caller.holder;
  const bool dynamic = IsDynamic(from, place.index);
  if (!dynamic &&
      (Is(from, jdk::kHandleMethodAccessor) || Is(from, jdk::kHandleConstructorAccessor)))
    return LinkReflectiveCall(thread, place);
  if (!dynamic && Is(*from.super, jdk::kHandleFieldAccessor) && from.loader->is_library())
    return LinkReflectiveFieldAccess(thread, place);
  if (!thread.vm().options().indy_short_cuts) return nullptr;
  Method* target = dynamic ? TryDynamicShortCut(thread, place, appendix)
                           : LinkVarHandleAccess(thread, place, appendix);
  if (target == nullptr && IsPending(thread, kLinkageError)) thread.TakeException();
  return target;
}

const LinkedSite* FindShared(JavaThread& thread, const Class& from, uint16_t index) {
  if (!IsDynamic(from, index)) return nullptr;
  const MetaOffset site = from.resolved[index].load(std::memory_order_acquire);
  return site == 0 ? nullptr : &thread.Metadata<LinkedSite>(site);
}

LinkedSite* NewSite(JavaThread& thread, Class& from, Method* target, Handle appendix) {
  auto* site = thread.vm().metaspace().New<LinkedSite>(from.owner->arena);
  if (site == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  site->target = target;
  if (appendix) {
    site->appendix = AddClassRoot(thread, from, appendix);
    if (site->appendix == 0) return nullptr;
  }
  return site;
}

// Gives the link that was recorded first, which may be another thread's.
const LinkedSite* RecordShared(JavaThread& thread, Class& from, uint16_t index,
                               const LinkedSite& site) {
  MetaOffset none = 0;
  from.resolved[index].compare_exchange_strong(none, thread.OffsetOf(&site));
  return FindShared(thread, from, index);
}

// Gives the entry that was recorded first under `key`, which may be another thread's.
const LinkedSite& RecordInCaller(JavaThread& thread, Method& caller, uint32_t key,
                                 LinkedSite& site) {
  const ScopedLock lock(thread.vm().metadata_mutex());
  site.key = key;
  return caller.linked_sites.Add(site);
}

uint64_t FailureKey(JavaThread& thread, const Method& caller, uint32_t key) {
  return uint64_t{thread.OffsetOf(&caller)} << 32 | key;
}

// If the entry records a failure, throws that again.
const LinkedSite* SiteOrFailure(JavaThread& thread, Method& caller, const LinkedSite& site) {
  if (site.target != nullptr) return &site;
  if (RethrowFailure(thread, *caller.holder, FailureKey(thread, caller, site.key))) return nullptr;
  return Throw(thread, kBootstrapMethodError, "this call site failed to link before");
}

// Records the pending LinkageError for the site. If another thread has decided the site meanwhile,
// its result holds instead. Other errors, such as a lack of memory, leave the site unlinked.
const LinkedSite* RecordLinkFailure(JavaThread& thread, Method& caller, uint32_t key) {
  if (!IsPending(thread, kLinkageError)) return nullptr;
  RecordFailure(thread, *caller.holder, FailureKey(thread, caller, key));
  auto* failed = thread.vm().metaspace().New<LinkedSite>(caller.holder->owner->arena);
  if (failed == nullptr) return nullptr;
  const LinkedSite& first = RecordInCaller(thread, caller, key, *failed);
  if (&first == failed || !IsPending(thread, kLinkageError)) return nullptr;
  thread.TakeException();
  return SiteOrFailure(thread, caller, first);
}

// `key` is the bytecode index, plus kFallbackKey if no short cut may be taken.
const LinkedSite* Link(JavaThread& thread, Method& caller, uint32_t key, uint16_t index) {
  if (const LinkedSite* site = caller.linked_sites.Find(key))
    return SiteOrFailure(thread, caller, *site);
  Class& from = *caller.holder;
  const bool dynamic = IsDynamic(from, index);
  Local appendix(thread);
  Method* target =
      key < kFallbackKey ? TryShortCut(thread, {caller, key, index}, appendix) : nullptr;
  const bool shared = dynamic && target != nullptr;
  if (target == nullptr && !thread.has_exception()) {
    target = dynamic ? LinkDynamicInLibrary(thread, from, index, appendix)
                     : LinkPolymorphicInLibrary(thread, from, index, appendix);
  }
  if (target == nullptr ||
      (!target->Has(Method::kSynthetic) && !InitializeClass(thread, *target->holder))) {
    return RecordLinkFailure(thread, caller, key);
  }
  GW_ASSERT(target->is_static());
  LinkedSite* site = NewSite(thread, from, target, appendix);
  if (site == nullptr) return nullptr;
  if (shared) return RecordShared(thread, from, index, *site);
  return SiteOrFailure(thread, caller, RecordInCaller(thread, caller, key, *site));
}

}  // namespace

Polymorphic ClassifyCall(const Class& from, uint16_t index) {
  const classfile::ConstantPool pool = from.pool();
  if (pool.tag(index) != Tag::kMethodRef) return Polymorphic::kNo;
  const std::string_view owner = pool.Text(pool.Owner(index));
  if (owner == jdk::kVarHandle.name)
    return IsAccessMode(pool.Member(index).name) ? Polymorphic::kLinkedByLibrary : Polymorphic::kNo;
  if (owner != jdk::kMethodHandle.name) return Polymorphic::kNo;
  for (const auto& [method, kind] : kMethodHandleCalls) {
    if (jdk::RowOf(method.id).name != pool.Member(index).name) continue;
    // Those that the engine carries out check no type, and are private to their package.
    if (kind == Polymorphic::kLinkedByLibrary || IsInInvokePackage(from)) return kind;
  }
  return Polymorphic::kNo;
}

const LinkedSite* FindLinkedSite(JavaThread& thread, const Method& caller, uint32_t bci,
                                 uint16_t index) {
  const NoSafepointScope no_safepoint(thread);
  if (const LinkedSite* site = caller.linked_sites.Find(bci)) {
    return site->target == nullptr ? nullptr : site;
  }
  return FindShared(thread, *caller.holder, index);
}

const LinkedSite* LinkSite(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index) {
  thread.MaybeSafepoint();
  const LinkedSite* site = FindLinkedSite(thread, caller, bci, index);
  return site != nullptr ? site : Link(thread, caller, bci, index);
}

bool IsHandleTo(const Class& from, uint16_t handle, jdk::AnyMethodBinding method) {
  const classfile::ConstantPool pool = from.pool();
  if (pool.tag(handle) != Tag::kMethodHandle ||
      pool.KindOfHandle(handle) != classfile::HandleKind::kInvokeStatic) {
    return false;
  }
  const uint16_t member = pool.MemberOfHandle(handle);
  const auto [name, descriptor] = pool.Member(member);
  const jdk::Row row = jdk::RowOf(method.id);
  // ClassDesc is the only interface whose methods are asked about.
  const Tag tag = row.owner == jdk::kClassDesc.id ? Tag::kInterfaceMethodRef : Tag::kMethodRef;
  return row.name == name && pool.tag(member) == tag &&
         jdk::RowOf(row.owner).name == pool.Text(pool.Owner(member)) &&
         row.descriptor == descriptor;
}

Method* NewDecliningTarget(JavaThread& thread, const SitePlace& place, std::string_view descriptor,
                           std::string_view entry) {
  GW_ASSERT(place.bci < kFallbackKey);
  Class& from = *place.caller.holder;
  auto* target = NewSyntheticMethod<DecliningTarget>(
      thread, from, from.pool().Member(place.index).name, descriptor, entry);
  if (target == nullptr) return nullptr;
  target->caller = &place.caller;
  target->bci = place.bci;
  target->index = place.index;
  return target;
}

// The library's appendix takes the place of the short cut's.
Slot CallInLibrary(JavaThread& thread, Slot* arguments, const void* target) {
  thread.MaybeSafepoint();
  const auto& declined = static_cast<const DecliningTarget&>(*static_cast<const Method*>(target));
  const LinkedSite* site =
      Link(thread, *declined.caller, kFallbackKey + declined.bci, declined.index);
  if (site == nullptr) return {};
  arguments[declined.argument_slots - 1] = Slot::Of(GetRoot(thread, site->appendix));
  return Invoke(thread, *site->target, {arguments, declined.argument_slots});
}

}  // namespace gangway
