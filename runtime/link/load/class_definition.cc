// From the bytes of a class file to a class that its loader knows (JVMS 5.3.5).
#include <atomic>
#include <vector>

#include "base/mutex.h"
#include "gc/heap.h"
#include "runtime/classfile/class_file.h"
#include "runtime/link/load/class_builder.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/load/class_registry.h"
#include "runtime/link/load/modules.h"
#include "runtime/link/resolve/access_checks.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/options/options.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/scratch.h"
#include "runtime/vm/vm.h"

namespace gangway {

struct PendingDefinition {
  const LoaderData& loader;
  std::string_view name;
  const PendingDefinition* outer;
};

namespace {

using classfile::BinaryName;
using classfile::ClassFile;

struct Supertypes {
  Class* super = nullptr;
  std::vector<Class*> interfaces;
};

bool CheckName(JavaThread& thread, const LoaderData& loader, const Definition& definition,
               std::string_view name) {
  bool hidden = (definition.flags & Class::kHidden) != 0;
  if (!hidden && !definition.expected_name.empty() && definition.expected_name != name) {
    return Throw(thread, kNoClassDefFoundError,
                 Cat(definition.expected_name, " (wrong name: ", name, ")"));
  }
  if (!loader.is_library() && name.starts_with("java/")) {
    return Throw(thread, kSecurityException,
                 Cat("Prohibited package name: ", BinaryName(PackageNameOf(name))));
  }
  for (const PendingDefinition* pending = thread.linking.defining; pending != nullptr && !hidden;
       pending = pending->outer) {
    if (&pending->loader == &loader && pending->name == name)
      return Throw(thread, kClassCircularityError, name);
  }
  return true;
}

bool LoadSupertypes(JavaThread& thread, LoaderData& loader, const ClassFile& file,
                    const classfile::ConstantPool& pool, Supertypes& result) {
  std::string_view name = pool.Text(file.this_class);
  for (uint16_t index : file.interfaces) {
    Class* interface = RequireClass(thread, loader, pool.Text(index));
    if (interface == nullptr) return false;
    if (!interface->is_interface()) {
      return Throw(
          thread, kIncompatibleClassChangeError,
          Cat("class ", BinaryName(name), " can not implement ", interface->JavaName(),
              ", because it is not an interface (", DescribePlace(thread, *interface), ")"));
    }
    result.interfaces.push_back(interface);
  }
  if (file.super_class == 0) return true;
  result.super = RequireClass(thread, loader, pool.Text(file.super_class));
  if (result.super == nullptr) return false;
  return !result.super->is_interface() || Throw(thread, kIncompatibleClassChangeError,
                                                Cat("class ", BinaryName(name), " has interface ",
                                                    result.super->JavaName(), " as super class"));
}

// Early in boot there is no java.lang.Class to make a mirror of.
bool AddMirror(JavaThread& thread, Class& type, const Definition& definition, Local& mirror) {
  if (thread.universe().class_class == nullptr) return true;
  mirror.set(CreateMirror(thread, type));
  if (!mirror) return false;
  SetField<Object*>(thread, *mirror, thread.fields().class_protection_domain,
                    *definition.protection_domain);
  SetField<Object*>(thread, *mirror, thread.fields().class_data, *definition.class_data);
  if (definition.nest_host == nullptr || definition.nest_host->Outlives(type)) return true;
  Local host(thread, MirrorOf(thread, *definition.nest_host));
  return KeepAlive(thread, type, host);
}

// No table names a hidden class.
Class* PublishHidden(JavaThread& thread, Class& type, Handle mirror) {
  LoaderData& owner = *type.owner;
  if (owner.kind == LoaderData::Kind::kUser) {
    Local loader(thread, LoaderObject(thread, owner));
    if (!KeepAliveIn(thread, loader, thread.fields().loader_kept_alive, mirror)) return nullptr;
  }
  ScopedLock lock(thread.vm().metadata_mutex());
  AddToOwner(type);
  if (owner.kind == LoaderData::Kind::kHiddenClass) {
    owner.object = type.mirror;
    PublishLoaderData(thread.universe(), owner);
  }
  return &type;
}

Class* Publish(JavaThread& thread, Class& type, Local& mirror) {
  if (type.Has(Class::kHidden)) return PublishHidden(thread, type, mirror);
  LoaderData& loader = *type.loader;
  Class* recorded = RecordClass(thread, loader, type, true);
  if (recorded == nullptr || recorded == &type) return recorded;
  // The boot loader takes no lock, so threads may race to define a class.
  if (loader.kind == LoaderData::Kind::kBoot) {
    mirror.set(MirrorOf(thread, *recorded));
    return recorded;
  }
  return Throw(thread, kLinkageError,
               Cat("loader ", DescribeLoader(thread, loader), " attempted duplicate ",
                   type.is_interface() ? "interface" : "class", " definition for ", type.JavaName(),
                   ". (", DescribePlace(thread, type), ")"));
}

// These bound what one look-up of a member or one test of a type can cost.
bool CheckSize(JavaThread& thread, const Class& type) {
  constexpr size_t kMostSupertypes = 1024;
  size_t superclasses = 0;
  for (const Class* super = type.super; super != nullptr; super = super->super) ++superclasses;
  std::string_view excess;
  if (superclasses > kMostSupertypes) excess = "1,024 superclasses";
  if (type.itable.size() - (type.is_interface() ? 1 : 0) > kMostSupertypes)
    excess = "1,024 interfaces";
  if (type.vtable_length > Method::kNoDispatch) excess = "65,535 virtual methods";
  return excess.empty() ||
         Throw(thread, kLinkageError,
               Cat(type.is_interface() ? "interface " : "class ", type.JavaName(),
                   " has more than ", excess, ", counting those that it inherits"));
}

// Gives the class that now has its name, which after a race is another.
Class* Complete(JavaThread& thread, Class& type, const Definition& definition, Local& mirror) {
  type.nest_host = definition.nest_host;
  if (!CheckSize(thread, type) || !CheckSupertypes(thread, type)) return nullptr;
  MarkOverridden(thread, type);
  return AddMirror(thread, type, definition, mirror) ? Publish(thread, type, mirror) : nullptr;
}

// A class that is dropped leaves little garbage in the heap, so its metadata must prompt the
// collection that frees it. A concurrent one is enough, unless definitions outrun it or memory is
// short.
void CollectForMetadata(JavaThread& thread, size_t class_file_bytes) {
  constexpr size_t kUsualAllowance = size_t{8} << 20;
  constexpr size_t kBytesOfSmallestClass = 4096;
  Vm& vm = thread.vm();
  size_t allowance = std::min(kUsualAllowance, vm.memory().limit() / 16);
  size_t added = 2 * class_file_bytes + kBytesOfSmallestClass;
  size_t since_marking = vm.new_metadata_bytes += added;
  if (since_marking < allowance) return;
  // A larger heap takes longer to mark, and costs more to wait for.
  if (since_marking > 2 * allowance + thread.heap->Usage().used ||
      vm.memory().committed() > vm.memory().limit() / 2 ||
      vm.metaspace().metadata_bytes() > Metaspace::kZoneBytes / 2) {
    vm.new_metadata_bytes = 0;
    thread.heap->CollectInShortPauses(thread, "Metadata GC Threshold");
  } else if (since_marking - added < allowance) {
    thread.heap->StartCycle(thread, "Metadata GC Threshold");
  }
}

// It leaves out translated code and the library's classes. With those, a program would need twice
// the limit that it does on HotSpot.
size_t MetadataOfApplication(JavaThread& thread) {
  size_t bytes = 0;
  const ScopedLock lock(thread.vm().metadata_mutex());
  for (LoaderData* loader = thread.universe().loaders; loader != nullptr; loader = loader->next) {
    if (!loader->is_library()) bytes += std::atomic_ref(loader->arena.total_bytes);
  }
  return bytes;
}

// Keeps to -XX:MaxMetaspaceSize. The library's own classes are never refused, since the handler of
// the error may need them.
bool IsWithinMetaspaceLimit(JavaThread& thread, const LoaderData& loader) {
  Vm& vm = thread.vm();
  const auto is_within = [&] {
    // The account is quicker to ask, and has at least as much.
    const size_t limit = vm.options().max_metaspace_bytes;
    return vm.memory().committed(MemoryUse::kClasses) <= limit ||
           MetadataOfApplication(thread) <= limit;
  };
  if (loader.is_library() || is_within()) return true;
  thread.heap->CollectAsLastResort(thread, "Metadata GC Clear Soft References");
  ReclaimMetadata(thread);
  return is_within();
}

void Announce(JavaThread& thread, const Class& type) {
  const VmObserver& observer = thread.vm().observer();
  observer.OnClassLoaded(thread, type);
  if (observer.WantsVmEvents(thread.vm()))
    observer.OnVmEvent(thread.vm(), VmEvent::kClassLoaded, type.JavaName());
}

}  // namespace

Class* DefineClass(JavaThread& thread, LoaderData& loader, const Definition& definition,
                   Local& mirror) {
  if (!thread.stack().HasRoomToRecurse()) return ThrowStackOverflow(thread);
  if (definition.weak || !loader.is_permanent())
    CollectForMetadata(thread, definition.bytes.size());
  UnloadClasses(thread);
  uint16_t flags = definition.flags | (loader.is_library() ? Class::kTrusted : 0);
  // An estimate of what the parser and the format check hold at once.
  constexpr size_t kMostParsingBytes = size_t{8} << 20;
  const size_t parsing_bytes = std::min(8 * definition.bytes.size(), kMostParsingBytes);
  ReclaimMemory(thread, (loader.is_library() ? 0 : parsing_bytes) + 4 * definition.bytes.size());
  if (!IsWithinMetaspaceLimit(thread, loader) || !EnsureMemory(thread, definition.bytes.size()))
    return ThrowOutOfMemory(thread, "Metaspace");
  Scratch scratch(thread.vm().memory());
  if (!loader.is_library() && !scratch.Cover(parsing_bytes))
    return ThrowOutOfMemory(thread, "No room under the memory limit to read a class file");
  const classfile::VersionLimit limit = {
      thread.universe().library_version,
      loader.is_library() || thread.vm().options().enable_preview};
  auto file = classfile::ParseClassFile(
      definition.bytes,
      loader.is_library() ? classfile::Trust::kTrusted : classfile::Trust::kUntrusted, limit);
  if (!file.ok()) {
    bool too_new = absl::IsUnimplemented(file.status());
    std::string message(file.status().message());
    // The format check has named the class, if it got that far.
    if (!definition.expected_name.empty() && message.find(" in class file ") == std::string::npos) {
      message = too_new ? Cat(definition.expected_name, ": ", message)
                        : Cat(message, " in class file ", definition.expected_name);
    }
    return Throw(thread, too_new ? kUnsupportedClassVersionError : kClassFormatError, message);
  }
  classfile::ConstantPool pool(definition.bytes.data(), file->constant_offsets);
  std::string_view name = pool.Text(file->this_class);
  if (!CheckName(thread, loader, definition, name)) return nullptr;

  Supertypes supertypes;
  PendingDefinition pending{loader, (flags & Class::kHidden) != 0 ? "" : name,
                            thread.linking.defining};
  thread.linking.defining = &pending;
  bool loaded = LoadSupertypes(thread, loader, *file, pool, supertypes);
  thread.linking.defining = pending.outer;
  if (!loaded) return nullptr;

  Package* package = FindOrAddPackage(thread, loader, PackageNameOf(name));
  if (package == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  LoaderData* owner =
      definition.weak ? NewLoaderData(thread, LoaderData::Kind::kHiddenClass, nullptr) : &loader;
  if (owner == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  ClassFileView shared;
  if (definition.is_shareable)
    shared = thread.vm().Part<SharedClassFiles>().Share({file->constant_offsets, definition.bytes});
  Class* type = nullptr;
  Class* published = nullptr;
  {
    ClassDraft draft(thread, *owner);
    type = draft.Hold(BuildClass(
        thread, {loader, *owner, draft.arena(), package, supertypes.super, supertypes.interfaces},
        *file, definition.bytes, shared, flags));
    published = type == nullptr ? ThrowOutOfMemory(thread, "Metaspace")
                                : Complete(thread, *type, definition, mirror);
    if (published != nullptr && published == type) draft.Keep();
  }
  if (published == nullptr && definition.weak) FreeLoaderData(thread, *owner);
  if (published != nullptr && published == type) Announce(thread, *type);
  return published;
}

}  // namespace gangway
