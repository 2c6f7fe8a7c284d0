// What keeps a class loaded: an instance marks its class's mirror, a mirror
// refers to its loader, and a loader keeps alive the mirror of every class that
// it has recorded. So all that a class has resolved lives as long as it does.
#include "runtime/link/load/class_registry.h"

#include <utility>
#include <vector>

#include "base/mutex.h"
#include "runtime/link/library_linking.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/field_layout.h"
#include "runtime/link/load/loader_constraints.h"
#include "runtime/link/load/modules.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/compiled_code.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using Kind = LoaderData::Kind;

gc::RootKind RootKindFor(const LoaderData& owner) {
  return owner.is_permanent() ? gc::RootKind::kStrong : gc::RootKind::kClass;
}

}  // namespace

LoaderData* NewLoaderData(JavaThread& thread, Kind kind, Object* loader) {
  Metaspace& space = thread.vm().metaspace();
  Arena arena;
  auto* data = space.New<LoaderData>(arena);
  if (data == nullptr) return nullptr;
  data->arena = arena;
  data->kind = kind;
  if (loader == nullptr) return data;
  data->object = AddRoot(thread, RootKindFor(*data), loader);
  if (data->object != 0) return data;
  space.Free(arena);
  return nullptr;
}

void PublishLoaderData(Universe& universe, LoaderData& loader) {
  loader.next = universe.loaders;
  universe.loaders = &loader;
}

void FreeLoaderData(JavaThread& thread, LoaderData& loader) {
  gc::RootStorage& roots = thread.heap->roots();
  for (const Class* type = loader.owned_classes; type != nullptr; type = type->next_owned) {
    if (type->mirror != loader.object) roots.Remove(type->mirror);
  }
  for (const OwnedRoot* owned = loader.owned_roots; owned != nullptr; owned = owned->next)
    roots.Remove(owned->root);
  for (const Module* module = loader.modules; module != nullptr; module = module->next)
    roots.Remove(module->object);
  if (loader.object != 0) roots.Remove(loader.object);
  Metaspace& space = thread.vm().metaspace();
  loader.classes.Free(space);
  loader.packages.Free(space);
  space.Free(loader.code_arena);
  space.Free(loader.arena);
}

LoaderData* LoaderDataOf(JavaThread& thread, Handle loader) {
  Universe& universe = thread.universe();
  if (!loader) return universe.boot_loader;
  auto known = [&] { return GetField<MetaOffset>(thread, *loader, universe.fields.loader_data); };
  if (known() == 0) {
    ScopedLock lock(thread.vm().metadata_mutex());
    LoaderData* data =
        known() == 0
            ? NewLoaderData(thread, thread.vm().linking().KindOfLoader(thread.ClassOf(*loader)),
                            *loader)
            : nullptr;
    if (data != nullptr) {
      PublishLoaderData(universe, *data);
      SetField<MetaOffset>(thread, *loader, universe.fields.loader_data, thread.OffsetOf(data));
    }
  }
  if (known() == 0) return ThrowOutOfMemory(thread, "Metaspace");
  return &thread.Metadata<LoaderData>(known());
}

Object* LoaderObject(JavaThread& thread, const LoaderData& loader) {
  return GetRoot(thread, loader.object);
}

Object* CreateMirror(JavaThread& thread, Class& type) {
  LayOutMirror(thread, type);
  auto references = static_cast<int32_t>(type.mirror_references);
  Object* mirror =
      AllocateOrNull(thread, *thread.universe().class_class, type.mirror_bytes, references);
  if (mirror == nullptr) return ThrowHeapExhausted(thread, type.mirror_bytes);
  const KnownFields& fields = thread.fields();
  SetField<gc::ShapeId>(thread, mirror, fields.class_id, type.id);
  SetField<Object*>(thread, mirror, fields.class_loader, LoaderObject(thread, *type.loader));
  SetField<Object*>(thread, mirror, fields.class_module, ModuleObjectOf(thread, type));
  if (type.is_array())
    SetField<Object*>(thread, mirror, fields.class_component, MirrorOf(thread, *type.component));
  thread.vm().linking().CompleteMirror(thread, type, mirror);
  type.mirror = AddRoot(thread, RootKindFor(*type.owner), mirror);
  if (type.mirror == 0) return ThrowOutOfMemory(thread, "Metaspace");
  if (!type.owner->is_permanent()) type.shape.holder = type.mirror;
  return mirror;
}

ClassDraft::ClassDraft(JavaThread& thread, LoaderData& owner)
    : thread_(thread), owner_(owner), draft_(thread.vm().metaspace().BeginDraft(owner.arena)) {}

ClassDraft::~ClassDraft() {
  Metaspace& space = thread_.vm().metaspace();
  if (is_kept_) {
    space.KeepDraft(draft_, owner_.arena);
    return;
  }
  if (type_ != nullptr && type_->mirror != 0) thread_.heap->roots().Remove(type_->mirror);
  space.UndoDraft(draft_, owner_.arena);
}

void AddToOwner(Class& type) {
  type.next_owned = type.owner->owned_classes;
  type.owner->owned_classes = &type;
  if (type.package != nullptr) type.package->has_classes = true;
}

Class* RecordClass(JavaThread& thread, LoaderData& loader, Class& type, bool defining) {
  Object* link = nullptr;
  if (!type.owner->is_permanent()) {
    Local mirror(thread, MirrorOf(thread, type));
    link = NewKeepAliveLink(thread, mirror);
    if (link == nullptr) return nullptr;
  }
  // Nothing may refer to a class that is refused, since its memory is used again.
  ScopedLock lock(thread.vm().metadata_mutex());
  if (Class* earlier = loader.classes.Find(type.name())) return earlier;
  Metaspace& space = thread.vm().metaspace();
  bool has_room = loader.classes.ReserveOne(space);
  if (has_room && SatisfiesLoaderConstraints(thread, loader, type) &&
      loader.classes.Add(space, type)) {
    if (link != nullptr)
      AddKeepAliveLink(thread, LoaderObject(thread, loader), thread.fields().loader_kept_alive,
                       link);
    if (defining) AddToOwner(type);
    return &type;
  }
  lock.Unlock();
  if (!has_room) return ThrowOutOfMemory(thread, "Metaspace");
  return Throw(
      thread, kLinkageError,
      Cat("loader constraint violation: loader ", DescribeLoader(thread, loader), " wants to load ",
          type.is_interface() ? "interface " : "class ", type.JavaName(),
          ". A different class with the same name was previously loaded by another loader."));
}

void ForEachClass(JavaThread& thread, absl::FunctionRef<void(Class&)> visit) {
  ScopedLock lock(thread.vm().metadata_mutex());
  for (const LoaderData* loader = thread.universe().loaders; loader != nullptr;
       loader = loader->next) {
    if (!loader->is_permanent() && LoaderObject(thread, *loader) == nullptr) continue;
    for (Class* type = loader->owned_classes; type != nullptr; type = type->next_owned)
      visit(*type);
  }
}

void UnloadClasses(JavaThread& thread) {
  Vm& vm = thread.vm();
  // The lock comes first, so that nobody returns while another thread is still unloading.
  ScopedLock lock(vm.metadata_mutex());
  if (!vm.weak_roots_cleared.exchange(false)) return;
  // The dead may refer to each other, so all are forgotten before any is freed.
  std::vector<LoaderData*> dead;
  for (Rel<LoaderData>* link = &vm.universe().loaders; *link != nullptr;) {
    LoaderData& loader = **link;
    if (loader.is_permanent() || !thread.heap->roots().IsUnloaded(loader.object)) {
      link = &loader.next;
      continue;
    }
    *link = loader.next;
    dead.push_back(&loader);
    ForgetLoaderConstraints(vm, loader);
    if (auto* compiled = vm.FindPart<CompiledCode>()) compiled->OnUnloading(loader);
    for (const Class* type = loader.owned_classes; type != nullptr; type = type->next_owned) {
      if (type->is_array()) continue;
      ++vm.unloaded_classes;
      if (vm.observer().WantsVmEvents(vm))
        vm.observer().OnVmEvent(vm, VmEvent::kClassUnloaded, type->JavaName());
    }
  }
  for (LoaderData* loader : dead) FreeLoaderData(thread, *loader);
}

}  // namespace gangway
