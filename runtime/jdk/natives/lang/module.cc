// The natives of Module and BootLoader, by which the library tells the VM about modules, and asks
// which packages the boot loader has.
#include <string>
#include <string_view>
#include <vector>

#include "base/mutex.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/modules.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

void Define(JavaThread& thread, Handle module, bool /*open*/, Handle version, Handle location,
            Handle names) {
  std::vector<std::string> packages(names ? names->length() : 0);
  for (size_t i = 0; i < packages.size(); ++i) {
    packages[i] = classfile::InternalName(ToModifiedUtf8(thread, GetElement(thread, *names, i)));
  }
  (void)DefineModule(thread, module, ToModifiedUtf8(thread, *version),
                     ToModifiedUtf8(thread, *location), packages);
}

void ExportToAll(JavaThread& thread, Handle module, Handle name) {
  Local loader(thread, GetField(thread, *module, jdk::kModuleLoader));
  LoaderData* data = LoaderDataOf(thread, loader);
  if (data == nullptr) return;
  Package* package =
      FindPackage(thread, *data, classfile::InternalName(ToModifiedUtf8(thread, *name)));
  if (package != nullptr) package->exported_to_all = true;
}

void SetBootUnnamedModule(JavaThread& thread, Handle module) {
  gc::RootId root = AddRoot(thread, gc::RootKind::kStrong, *module);
  if (root == 0) ThrowOutOfMemory(thread, "no room for a root");
  thread.universe().boot_unnamed_module = root;
}

// Where the boot loader found the classes of a package. It is empty if there are none, and for a
// package of proxies. For the boot class path it is a folder, so the library looks for no manifest.
std::string_view LocationOf(JavaThread& thread, const Package* package) {
  if (package == nullptr || !package->has_classes) return "";
  if (package->module != nullptr) return package->module->location.get();
  return thread.vm().options().FindProperty(kBootClassPathProperty) != nullptr ? "/" : "";
}

Object* SystemPackageNames(JavaThread& thread) {
  std::vector<std::string> names;
  {
    ScopedLock lock(thread.vm().metadata_mutex());
    thread.universe().boot_loader->packages.ForEach([&](const Package& package) {
      if (!LocationOf(thread, &package).empty()) names.emplace_back(package.name());
    });
  }
  return NewStringArray(thread, names);
}

Object* SystemPackageLocation(JavaThread& thread, Handle name) {
  Package* package =
      FindPackage(thread, *thread.universe().boot_loader, ToModifiedUtf8(thread, *name));
  const std::string_view location = LocationOf(thread, package);
  return location.empty() ? nullptr : NewString(thread, location);
}

}  // namespace

NativeTable ModuleNatives() {
  constexpr std::string_view kModule = jdk::kModule;
  constexpr std::string_view kBoot = "jdk/internal/loader/BootLoader";
  static constexpr NativeEntry kEntries[] = {
      Native<Define>(
          kModule, "defineModule0",
          "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V"),
      Native<ExportToAll>(kModule, "addExportsToAll0", "(Ljava/lang/Module;Ljava/lang/String;)V"),
      // The VM keeps no record of these, since its access checks ask the Module object.
      NoOp(kModule, "addReads0", "(Ljava/lang/Module;Ljava/lang/Module;)V"),
      NoOp(kModule, "addExports0", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V"),
      NoOp(kModule, "addExportsToAllUnnamed0", "(Ljava/lang/Module;Ljava/lang/String;)V"),
      Native<SetBootUnnamedModule>(kBoot, "setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V"),
      Native<SystemPackageNames>(kBoot, "getSystemPackageNames", "()[Ljava/lang/String;"),
      Native<SystemPackageLocation>(kBoot, "getSystemPackageLocation",
                                    "(Ljava/lang/String;)Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway
