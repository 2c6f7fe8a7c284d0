// A short cut for invokedynamic has no side effect that differs between sites, so all the sites of
// a constant share it, through Class::resolved. Every other link belongs to one instruction, and
// is listed in Method::linked_sites, where an entry without a target stands for a failure.
#include "runtime/jdk/invoke/call_sites.h"

#include <algorithm>
#include <array>

#include "base/mutex.h"
#include "runtime/classfile/attributes.h"
#include "runtime/jdk/invoke/short_cuts.h"
#include "runtime/jdk/invoke/upcalls.h"
#include "runtime/link/load/modules.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::Tag;

// Added to a bytecode index, for the key of a link made by LinkFallback.
constexpr uint32_t kFallbackKey = 1 << 16;

struct ShortCut {
  std::string_view type;
  std::string_view name;
  std::string_view descriptor;
  Method* (*link)(JavaThread&, const DynamicSite&);
};

#define GW_LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
constexpr std::array kShortCuts = {
    ShortCut{"java/lang/invoke/LambdaMetafactory", "metafactory",
             GW_LOOKUP_AND_NAME "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;"
                                "Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)"
                                "Ljava/lang/invoke/CallSite;",
             LinkLambda},
    ShortCut{"java/lang/invoke/LambdaMetafactory", "altMetafactory",
             GW_LOOKUP_AND_NAME
             "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
             LinkFlaggedLambda},
    ShortCut{"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
             GW_LOOKUP_AND_NAME "Ljava/lang/invoke/MethodType;Ljava/lang/String;"
                                "[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
             LinkConcatenation},
    ShortCut{"java/lang/runtime/ObjectMethods", "bootstrap",
             GW_LOOKUP_AND_NAME
             "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;"
             "[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
             LinkRecordMethod},
};
#undef GW_LOOKUP_AND_NAME

bool IsAccessMode(std::string_view name) {
  static constexpr std::array<std::string_view, 31> kModes = {"get",
                                                              "getVolatile",
                                                              "getAcquire",
                                                              "getOpaque",
                                                              "set",
                                                              "setVolatile",
                                                              "setRelease",
                                                              "setOpaque",
                                                              "compareAndSet",
                                                              "compareAndExchange",
                                                              "compareAndExchangeAcquire",
                                                              "compareAndExchangeRelease",
                                                              "weakCompareAndSet",
                                                              "weakCompareAndSetPlain",
                                                              "weakCompareAndSetAcquire",
                                                              "weakCompareAndSetRelease",
                                                              "getAndSet",
                                                              "getAndSetAcquire",
                                                              "getAndSetRelease",
                                                              "getAndAdd",
                                                              "getAndAddAcquire",
                                                              "getAndAddRelease",
                                                              "getAndBitwiseOr",
                                                              "getAndBitwiseOrAcquire",
                                                              "getAndBitwiseOrRelease",
                                                              "getAndBitwiseAnd",
                                                              "getAndBitwiseAndAcquire",
                                                              "getAndBitwiseAndRelease",
                                                              "getAndBitwiseXor",
                                                              "getAndBitwiseXorAcquire",
                                                              "getAndBitwiseXorRelease"};
  return std::ranges::find(kModes, name) != kModes.end();
}

bool IsDynamic(const Class& from, uint16_t index) {
  return from.pool().tag(index) == Tag::kInvokeDynamic;
}

// Names suffice, since only the class library can define a class in java.*.
Method* TryDynamicShortCut(JavaThread& thread, Method& caller, uint16_t index, Local& appendix) {
  Class& from = *caller.holder;
  const classfile::ConstantPool pool = from.pool();
  const classfile::BootstrapMethod bootstrap = from.BootstrapMethodOf(index);
  const uint16_t member = pool.MemberOfHandle(bootstrap.handle);
  if (pool.KindOfHandle(bootstrap.handle) != classfile::HandleKind::kInvokeStatic ||
      pool.tag(member) != Tag::kMethodRef) {
    return nullptr;
  }
  const auto [name, descriptor] = pool.Member(member);
  for (const ShortCut& cut : kShortCuts) {
    if (cut.name == name && cut.type == pool.Text(pool.Owner(member)) &&
        cut.descriptor == descriptor) {
      const classfile::NameAndType site = pool.Member(index);
      return cut.link(thread,
                      {caller, from, site.name, site.descriptor, bootstrap.arguments, appendix});
    }
  }
  return nullptr;
}

Method* TryShortCut(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index,
                    Local& appendix) {
  if (!thread.vm().options().indy_short_cuts) return nullptr;
  Method* target = IsDynamic(*caller.holder, index)
                       ? TryDynamicShortCut(thread, caller, index, appendix)
                       : LinkVarHandleAccess(thread, caller, bci, index, appendix);
  if (target == nullptr && IsPending(thread, kLinkageError)) thread.TakeException();
  return target;
}

const LinkedSite* FindShared(JavaThread& thread, const Class& from, uint16_t index) {
  if (!IsDynamic(from, index)) return nullptr;
  const MetaOffset site = from.resolved.get()[index].load(std::memory_order_acquire);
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

const LinkedSite* Share(JavaThread& thread, Class& from, uint16_t index, const LinkedSite& site) {
  MetaOffset none = 0;
  from.resolved.get()[index].compare_exchange_strong(none, thread.OffsetOf(&site));
  return FindShared(thread, from, index);
}

// Gives the entry that was listed first under `key`.
const LinkedSite& List(JavaThread& thread, Method& caller, uint32_t key, LinkedSite& site) {
  const ScopedLock lock(thread.vm().metadata_mutex());
  site.key = key;
  return caller.linked_sites.Add(site);
}

uint64_t FailureKey(JavaThread& thread, const Method& caller, uint32_t key) {
  return uint64_t{thread.OffsetOf(&caller)} << 32 | key;
}

const LinkedSite* Outcome(JavaThread& thread, Method& caller, const LinkedSite& site) {
  if (site.target != nullptr) return &site;
  if (RethrowFailure(thread, *caller.holder, FailureKey(thread, caller, site.key))) return nullptr;
  return Throw(thread, kBootstrapMethodError, "this call site failed to link before");
}

// Lists the pending LinkageError, unless another thread has decided the site meanwhile.
const LinkedSite* ListFailure(JavaThread& thread, Method& caller, uint32_t key) {
  if (!IsPending(thread, kLinkageError)) return nullptr;
  RecordFailure(thread, *caller.holder, FailureKey(thread, caller, key));
  auto* failed = thread.vm().metaspace().New<LinkedSite>(caller.holder->owner->arena);
  if (failed == nullptr) return nullptr;
  const LinkedSite& first = List(thread, caller, key, *failed);
  if (&first == failed || !IsPending(thread, kLinkageError)) return nullptr;
  thread.TakeException();
  return Outcome(thread, caller, first);
}

const LinkedSite* Link(JavaThread& thread, Method& caller, uint32_t key, uint16_t index) {
  if (const LinkedSite* site = caller.linked_sites.Find(key)) return Outcome(thread, caller, *site);
  Class& from = *caller.holder;
  const bool dynamic = IsDynamic(from, index);
  Local appendix(thread);
  Method* target = key < kFallbackKey ? TryShortCut(thread, caller, key, index, appendix) : nullptr;
  const bool shared = dynamic && target != nullptr;
  if (target == nullptr && !thread.has_exception()) {
    target = dynamic ? LinkDynamicInLibrary(thread, from, index, appendix)
                     : LinkPolymorphicInLibrary(thread, from, index, appendix);
  }
  if (target == nullptr ||
      (!target->Has(Method::kSynthetic) && !InitializeClass(thread, *target->holder))) {
    return ListFailure(thread, caller, key);
  }
  LinkedSite* site = NewSite(thread, from, target, appendix);
  if (site == nullptr) return nullptr;
  if (shared) return Share(thread, from, index, *site);
  return Outcome(thread, caller, List(thread, caller, key, *site));
}

}  // namespace

Polymorphic ClassifyCall(const Class& from, uint16_t index) {
  const classfile::ConstantPool pool = from.pool();
  if (pool.tag(index) != Tag::kMethodRef) return Polymorphic::kNo;
  const std::string_view owner = pool.Text(pool.Owner(index));
  if (owner != kMethodHandleName && owner != kVarHandleName) return Polymorphic::kNo;
  const std::string_view name = pool.Member(index).name;
  if (owner == kVarHandleName) {
    return IsAccessMode(name) ? Polymorphic::kLinkedByLibrary : Polymorphic::kNo;
  }
  if (name == "invoke" || name == "invokeExact") return Polymorphic::kLinkedByLibrary;
  // The rest check no type, and are private to their package.
  if (from.loader->kind != LoaderData::Kind::kBoot || from.package->name() != "java/lang/invoke") {
    return Polymorphic::kNo;
  }
  if (name == "invokeBasic") return Polymorphic::kInvokeBasic;
  if (name == "linkToStatic") return Polymorphic::kLinkToStatic;
  if (name == "linkToSpecial") return Polymorphic::kLinkToSpecial;
  if (name == "linkToVirtual") return Polymorphic::kLinkToVirtual;
  return name == "linkToInterface" ? Polymorphic::kLinkToInterface : Polymorphic::kNo;
}

const LinkedSite* FindLinkedSite(JavaThread& thread, const Method& caller, uint32_t bci,
                                 uint16_t index) {
  if (const LinkedSite* site = caller.linked_sites.Find(bci)) {
    return site->target == nullptr ? nullptr : site;
  }
  return FindShared(thread, *caller.holder, index);
}

const LinkedSite* LinkSite(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index) {
  const LinkedSite* site = FindLinkedSite(thread, caller, bci, index);
  return site != nullptr ? site : Link(thread, caller, bci, index);
}

const LinkedSite* LinkFallback(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index) {
  return Link(thread, caller, kFallbackKey + bci, index);
}

}  // namespace gangway
