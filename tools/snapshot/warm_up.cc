#include <algorithm>
#include <string_view>

#include "runtime/jdk/by_name.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/link/resolve/resolution.h"
#include "tools/snapshot/generator.h"

namespace gangway {
namespace {

using classfile::Tag;

// An initialiser belongs here only if its result is the same in every VM. It may read a property:
// a VM that is given that property then boots cold.
constexpr std::string_view kInitialized[] = {
#include "tools/snapshot/initialized_classes.inc"
};

// Saves each VM the look-ups, and the pages that recording their results would make private.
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

// Formatting the first number starts the locale providers, which would take most of a short
// program's time. They cache by the locale asked for, and ignore the default one.
bool LoadNumberSymbols(JavaThread& thread) {
  const Class* locales = RequireBootClass(thread, "java/util/Locale");
  for (const std::string_view name : {"ROOT", "ENGLISH", "US"}) {
    if (thread.has_exception()) return false;
    const Local locale(thread, GetStatic<Object*>(thread, *locales, name));
    CallStatic(thread, "java/text/DecimalFormatSymbols", "getInstance",
               "(Ljava/util/Locale;)Ljava/text/DecimalFormatSymbols;", locale);
  }
  return !thread.has_exception();
}

bool InitializingRunsNoCode(const Class& type) {
  auto is_silent = [](const Class& each) {
    return each.is_initialized() || each.FindMethod("<clinit>", "()V") == nullptr;
  };
  return is_silent(type) && (type.super == nullptr || InitializingRunsNoCode(*type.super)) &&
         std::ranges::all_of(type.itable, [&](const ItableEntry& entry) {
           return is_silent(type.Sibling(entry.interface_id));
         });
}

}  // namespace

bool WarmUp(JavaThread& thread, const std::vector<std::string>& classes) {
  // Another update of the library may lack a class.
  for (const std::string& name : classes) {
    Class* type = LoadBootClassOrNull(thread, name);
    if (type != nullptr ? !LinkClass(thread, *type) : thread.has_exception()) return false;
  }
  for (const std::string_view name : kInitialized) {
    Class* type = LoadBootClassOrNull(thread, name);
    if (type != nullptr ? !InitializeClass(thread, *type) : thread.has_exception()) return false;
  }
  if (!LoadNumberSymbols(thread)) return false;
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

}  // namespace gangway
