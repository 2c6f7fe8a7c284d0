// What the VM keeps for each class loader: its classes, packages and modules, and the memory that
// they lie in. A loader's metadata is all freed together, once the loader is unreachable.
#ifndef GANGWAY_RUNTIME_OBJECT_LOADER_DATA_H_
#define GANGWAY_RUNTIME_OBJECT_LOADER_DATA_H_

#include <atomic>
#include <string_view>

#include "gc/shape.h"
#include "runtime/object/metaspace.h"
#include "runtime/object/name_table.h"
#include "runtime/object/rel.h"

namespace gangway {

struct Class;

// A named module. What it reads and exports is known to its Java object.
struct Module {
  std::string_view name() const { return name_text.get(); }

  RelText name_text;
  RelText version;
  RelText location;
  gc::RootId object = 0;
  Rel<Module> next;  // Of the same loader.
};

// A run-time package: two classes share one exactly when these are the same.
struct Package {
  std::string_view name() const { return name_text.get(); }  // With slashes.

  RelText name_text;
  Rel<Module> module;  // Null in the loader's unnamed module.
  std::atomic<bool> exported_to_all{false};
  std::atomic<bool> has_classes{false};
};

// A root that is removed when its loader is freed.
struct OwnedRoot {
  gc::RootId root = 0;
  Rel<OwnedRoot> next;
};

// What the VM keeps for one class loader, or for one hidden class that may be
// unloaded before its loader. It lives in its own arena.
struct LoaderData {
  // The boot, platform and application loaders are never unloaded.
  enum class Kind : uint8_t { kBoot, kPlatform, kApplication, kUser, kHiddenClass };

  bool is_permanent() const { return kind <= Kind::kApplication; }
  bool is_library() const { return kind <= Kind::kPlatform; }

  Kind kind = Kind::kBoot;
  // The ClassLoader (none for kBoot), or the mirror for kHiddenClass. Once the
  // collector has cleared it, everything here is freed.
  gc::RootId object = 0;
  Arena arena;
  Arena code_arena{.zone = Zone::kCode};
  NameTable<Class> classes;  // Those it defined or was asked for.
  NameTable<Package> packages;
  Rel<Module> modules;
  Rel<Class> owned_classes;  // Linked by Class::next_owned.
  Rel<OwnedRoot> owned_roots;
  Rel<LoaderData> next;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_LOADER_DATA_H_
