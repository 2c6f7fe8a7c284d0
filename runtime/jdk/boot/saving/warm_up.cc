// Brings a cold-booted VM into the state that is saved: with the commonly needed work done, and
// with no garbage.
#include <algorithm>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/boot/saving/class_lists.h"
#include "runtime/jdk/boot/saving/saving.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::Tag;

// Resolves the constants whose classes are loaded. That spares each VM the look-ups, and also the
// private copies of the pages that it would write the results to.
void ResolveLoadedConstants(JavaThread& thread, Class& type) {
  const classfile::ConstantPool pool = type.pool();
  const auto count = static_cast<uint16_t>(pool.size());
  for (uint16_t i = 1; i < count; ++i) {
    const Tag tag = pool.tag(i);
    if (tag == Tag::kClass) {
      ResolveClass(thread, type, i, Effort::kIfLoaded);
    } else if (tag == Tag::kFieldRef) {
      ResolveField(thread, type, i, Effort::kIfLoaded);
    } else if ((tag == Tag::kMethodRef || tag == Tag::kInterfaceMethodRef) &&
               ClassifyCall(type, i) == Polymorphic::kNo) {
      ResolveMethod(thread, type, i, Effort::kIfLoaded);
    }
  }
}

// Runs `action` on each class of the list that the library has, until it gives false.
bool ForEachListed(JavaThread& thread, std::span<const ListedClass> list,
                   absl::FunctionRef<bool(Class&)> action) {
  return std::ranges::all_of(list, [&](const ListedClass& listed) {
    if (!MayBeIn(jdk::ReleaseOf(thread), listed.presence)) return true;
    Class* type = LoadBootClassOrNull(thread, listed.name);
    return type != nullptr ? LinkClass(thread, *type) && action(*type) : !thread.has_exception();
  });
}

bool InitializeListedClasses(JavaThread& thread) {
  auto pass_for_initialized = [&](Class& type) {
    GW_CHECK(type.state == Class::State::kLinked);
    type.state = Class::State::kInitialized;
    return InitializeClass(thread, *type.super);
  };
  auto initialize = [&](Class& type) { return InitializeClass(thread, type); };
  // A subclass may have been initialised meanwhile, and must not stay so without its superclass.
  auto reset = [&](Class& type) {
    ForEachClass(thread, [&](Class& each) {
      if (!each.IsSubtypeOf(type) || !each.is_initialized()) return;
      GW_CHECK(&each == &type || each.FindMethod("<clinit>", "()V") == nullptr);
      each.state = Class::State::kLinked;
    });
    return true;
  };
  return ForEachListed(thread, kInitializedLater, pass_for_initialized) &&
         ForEachListed(thread, kInitializedInSnapshot, initialize) &&
         ForEachListed(thread, kInitializedLater, reset);
}

// Formatting the first number starts the locale providers, which would take most of a short
// program's time. They cache by the locale asked for, and ignore the default one.
bool LoadNumberSymbols(JavaThread& thread) {
  if (RequireInitialized(thread, jdk::kLocale) == nullptr) return false;
  for (const auto constant : {jdk::kLocaleRoot, jdk::kLocaleEnglish, jdk::kLocaleUs}) {
    if (thread.has_exception()) return false;
    const Local locale(thread, GetStatic(thread, constant));
    Call(thread, jdk::kDecimalFormatSymbolsGetInstance, locale);
  }
  return !thread.has_exception();
}

bool InitializingRunsNoCode(const Class& type) {
  auto has_nothing_to_run = [](const Class& each) {
    return each.is_initialized() || each.FindMethod("<clinit>", "()V") == nullptr;
  };
  return has_nothing_to_run(type) &&
         (type.super == nullptr || InitializingRunsNoCode(*type.super)) &&
         std::ranges::all_of(type.itable, [&](const ItableEntry& entry) {
           return has_nothing_to_run(type.Sibling(entry.interface_id));
         });
}

}  // namespace

bool WarmUp(JavaThread& thread, const std::vector<std::string>& classes) {
  for (const std::string& name : classes) {
    Class* type = LoadBootClassOrNull(thread, name);
    // A class that the rehearsal generated is not in the library.
    if (type != nullptr ? !LinkClass(thread, *type) : thread.has_exception()) return false;
  }
  if (!InitializeListedClasses(thread) || !LoadNumberSymbols(thread)) return false;
  std::vector<Class*> loaded;
  ForEachClass(thread, [&](Class& type) {
    if (type.owner->is_permanent() && !type.bytes.empty()) loaded.push_back(&type);
  });
  for (Class* type : loaded) {
    if (InitializingRunsNoCode(*type) && !InitializeClass(thread, *type)) return false;
    ResolveLoadedConstants(thread, *type);
  }
  return true;
}

void DiscardGarbage(JavaThread& thread) {
  thread.vm().Part<LibraryDaemons>().KeepDormant();
  // Each VM has a class path of its own, which UrlClassPathOf makes on first use.
  SetField(thread, GetStatic(thread, jdk::kClassLoadersApplication),
           jdk::kBuiltinClassLoaderClassPath, nullptr);
  while (!thread.has_exception()) {
    thread.heap->Collect(thread, "Snapshot");
    if (!thread.heap->HasPendingReferences()) break;
    Call(thread, jdk::kReferenceProcessPending);
  }
  UnloadClasses(thread);
}

}  // namespace gangway
