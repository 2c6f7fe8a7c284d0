#include "runtime/link/load/modules.h"

#include <algorithm>

#include "base/mutex.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

bool SetText(Metaspace& space, LoaderData& loader, RelText& place, std::string_view text) {
  const char* copy = space.Copy<char>(loader.arena, text);
  if (copy != nullptr) place = {copy, text.size()};
  return copy != nullptr;
}

// Needs Vm::metadata_mutex().
Package* FindOrAddLocked(Metaspace& space, LoaderData& loader, std::string_view name) {
  if (Package* known = loader.packages.Find(name)) return known;
  auto* package = space.New<Package>(loader.arena);
  return package != nullptr && SetText(space, loader, package->name_text, name) &&
                 loader.packages.Add(space, *package)
             ? package
             : nullptr;
}

// Why the packages cannot form a new module of this loader; empty if they can.
std::string FindConflict(const LoaderData& loader, std::string_view name,
                         std::span<const std::string> packages, bool is_base) {
  for (const Module* other = loader.modules; other != nullptr; other = other->next) {
    if (other->name() == name) return Cat("Module ", name, " is already defined");
  }
  for (const std::string& package_name : packages) {
    const Package* package = loader.packages.Find(package_name);
    if (package == nullptr || (package->module == nullptr && (is_base || !package->has_classes)))
      continue;
    return Cat("Package ", classfile::BinaryName(package_name), " for module ", name,
               " is already in ",
               package->module == nullptr ? "the unnamed module"
                                          : Cat("another module, ", package->module->name(), ","),
               " defined to the class loader");
  }
  return {};
}

const Module* ModuleOf(const Class& type) {
  return type.package == nullptr ? nullptr : type.package->module.get();
}

std::string DescribeModule(JavaThread& thread, const Class& type) {
  const Module* module = ModuleOf(type);
  std::string name = "unnamed module";
  if (module != nullptr) {
    bool shows_version = !type.loader->is_library() && !module->version.get().empty();
    name = Cat("module ", module->name(), shows_version ? Cat("@", module->version.get()) : "");
  }
  return Cat(name, " of loader ", DescribeLoader(thread, *type.loader));
}

}  // namespace

bool DefineModule(JavaThread& thread, Handle object, std::string_view version,
                  std::string_view location, std::span<const std::string> packages) {
  Local loader_object(thread, GetField<Object*>(thread, *object, thread.fields().module_loader));
  LoaderData* loader = LoaderDataOf(thread, loader_object);
  if (loader == nullptr) return false;
  if (!loader->is_permanent() &&
      !KeepAliveIn(thread, loader_object, thread.fields().loader_kept_alive, object))
    return false;
  std::string name =
      ToModifiedUtf8(thread, GetField<Object*>(thread, *object, thread.fields().module_name));
  Universe& universe = thread.universe();
  Metaspace& space = thread.vm().metaspace();
  bool is_base = universe.base_module == nullptr;

  ScopedLock lock(thread.vm().metadata_mutex());
  if (std::string conflict = FindConflict(*loader, name, packages, is_base); !conflict.empty()) {
    lock.Unlock();
    return Throw(thread, kIllegalStateException, conflict);
  }
  auto* module = space.New<Module>(loader->arena);
  auto add_package = [&](const std::string& package) {
    return FindOrAddLocked(space, *loader, package) != nullptr;
  };
  if (module != nullptr && SetText(space, *loader, module->name_text, name) &&
      SetText(space, *loader, module->version, version) &&
      SetText(space, *loader, module->location, location) &&
      std::ranges::all_of(packages, add_package)) {
    module->object = AddRoot(
        thread, loader->is_permanent() ? gc::RootKind::kStrong : gc::RootKind::kClass, *object);
  }
  if (module == nullptr || module->object == 0) {
    lock.Unlock();
    return ThrowOutOfMemory(thread, "Metaspace");
  }
  for (const std::string& package : packages) loader->packages.Find(package)->module = module;
  module->next = loader->modules;
  loader->modules = module;
  SetField<MetaOffset>(thread, *object, universe.fields.module_data, thread.OffsetOf(module));
  if (is_base) {
    // The first module is java.base, and all classes so far are its.
    universe.base_module = module;
    for (const Class* type = loader->owned_classes; type != nullptr; type = type->next_owned) {
      SetField<Object*>(thread, MirrorOf(thread, *type), universe.fields.class_module, *object);
    }
  }
  return true;
}

Object* ModuleObjectOf(JavaThread& thread, const Class& type) {
  if (thread.universe().base_module == nullptr) return nullptr;
  if (const Module* module = ModuleOf(type)) return GetRoot(thread, module->object);
  Object* loader = LoaderObject(thread, *type.loader);
  if (loader == nullptr) return GetRoot(thread, thread.universe().boot_unnamed_module);
  return GetField<Object*>(thread, loader, thread.fields().loader_unnamed_module);
}

std::string_view PackageNameOf(std::string_view class_name) {
  size_t slash = class_name.rfind('/');
  return class_name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

Package* FindPackage(JavaThread& thread, const LoaderData& loader, std::string_view name) {
  ScopedLock lock(thread.vm().metadata_mutex());
  return loader.packages.Find(name);
}

Package* FindOrAddPackage(JavaThread& thread, LoaderData& loader, std::string_view name) {
  ScopedLock lock(thread.vm().metadata_mutex());
  return FindOrAddLocked(thread.vm().metaspace(), loader, name);
}

std::string DescribeLoader(JavaThread& thread, const LoaderData& loader) {
  Object* object = LoaderObject(thread, loader);
  return object == nullptr ? "'bootstrap'"
                           : ToUtf8(thread, GetField<Object*>(thread, object,
                                                              thread.fields().loader_name_and_id));
}

std::string DescribePlace(JavaThread& thread, const Class& type) {
  return Cat(type.JavaName(), " is in ", DescribeModule(thread, type));
}

std::string DescribePlaces(JavaThread& thread, const Class& first, const Class& second) {
  if (ModuleOf(first) != ModuleOf(second) || first.loader != second.loader) {
    return Cat(DescribePlace(thread, first), "; ", DescribePlace(thread, second));
  }
  return Cat(first.JavaName(), " and ", second.JavaName(), " are in ",
             DescribeModule(thread, first));
}

}  // namespace gangway
