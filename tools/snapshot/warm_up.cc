#include <array>
#include <string_view>

#include "runtime/link/call_sites.h"
#include "runtime/link/class_loading.h"
#include "runtime/link/initialization.h"
#include "runtime/link/resolution.h"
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
  for (uint16_t i = 1; i < pool.size(); ++i) {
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
  std::vector<Class*> loaded;
  ForEachClass(thread, [&](Class& type) {
    if (type.owner->is_permanent() && !type.bytes.empty()) loaded.push_back(&type);
  });
  for (Class* type : loaded) ResolveLoadedConstants(thread, *type);
  return true;
}

}  // namespace gangway
