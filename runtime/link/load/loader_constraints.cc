#include "runtime/link/load/loader_constraints.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/memory/off_heap_containers.h"
#include "base/mutex.h"
#include "base/os/pages.h"
#include "base/text.h"
#include "runtime/link/load/modules.h"
#include "runtime/object/exceptions.h"
#include "runtime/vm/capture.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// For each name, loaders are joined into groups that must agree on it, as in union-find. All of it
// is guarded by Vm::metadata_mutex().
class ConstraintTable : public VmPart {
 public:
  static constexpr PartId kId = PartId::kConstraints;
  explicit ConstraintTable(Vm& vm)
      : metaspace_(vm.metaspace()), memory_(vm.off_heap()), groups_(memory_) {}

  // About what a loader's constraint takes: a group, and a node in two trees.
  static size_t BytesOfEntry(std::string_view name) { return 256 + name.size(); }

  // Gives the loader a group for this name, unless it has one. False if there is no memory for
  // that.
  bool Prepare(JavaThread& thread, LoaderData& loader, std::string_view name) {
    if (Find(loader, name) != nullptr) return true;
    if (bytes_ > Metaspace::kZoneBytes || !HasMemory(thread, BytesOfEntry(name))) return false;
    AddGroup(loader, name);
    return true;
  }

  // Joins the two loaders' groups. False if they have different classes of this name already.
  bool Tie(std::string_view name, LoaderData& a, LoaderData& b) {
    std::shared_ptr<Group> large = GroupOf(a, name);
    std::shared_ptr<Group> small = GroupOf(b, name);
    if (large == small) return true;
    if (large->type != nullptr && small->type != nullptr && large->type != small->type) {
      return false;
    }
    if (large->loaders.size() < small->loaders.size()) large.swap(small);
    if (large->type == nullptr) large->type = small->type;
    for (LoaderData* loader : small->loaders) {
      large->loaders.insert(loader);
      GroupsOf(*loader).erase(name);
      GroupsOf(*loader).emplace(large->name, large);
    }
    return true;
  }

  // Notes that the loader answers `type` for its name. False if its group has another class.
  bool Admit(LoaderData& loader, Class& type) {
    Group* group = Find(loader, type.name());
    if (group == nullptr) return true;
    if (group->type != nullptr) return group->type == &type;
    group->type = &type;
    return Tie(type.name(), loader, *type.loader);
  }

  void Forget(LoaderData& loader) {
    const auto node = groups_.extract(&loader);
    if (node.empty()) return;
    for (const auto& [name, group] : node.mapped()) {
      bytes_ -= BytesOfEntry(name);
      group->loaders.erase(&loader);
      if (group->type != nullptr && group->type->loader == &loader) group->type = nullptr;
    }
  }

  // A group's class follows from those of its loaders.
  void AddTo(Capture& capture) override {
    std::vector<SavedGroup> saved;
    for (const auto& [loader, groups] : groups_) {
      for (const auto& [name, group] : groups) {
        if (*group->loaders.begin() != loader) continue;
        saved.push_back({std::string(name)});
        for (const LoaderData* member : group->loaders)
          saved.back().loaders.push_back(metaspace_.OffsetOf(member));
      }
    }
    capture.restoring_steps.emplace_back([saved = std::move(saved)](JavaThread& tenant) {
      auto& table = tenant.vm().Part<ConstraintTable>();
      ScopedLock lock(tenant.vm().metadata_mutex());
      return std::ranges::all_of(saved, [&](auto& group) { return table.Restore(tenant, group); });
    });
  }

 private:
  struct SavedGroup {
    std::string name;
    std::vector<MetaOffset> loaders;
  };

  bool Restore(JavaThread& thread, const SavedGroup& group) {
    auto& first = thread.Metadata<LoaderData>(group.loaders.front());
    return std::ranges::all_of(group.loaders, [&](MetaOffset each) {
      auto& loader = thread.Metadata<LoaderData>(each);
      return Prepare(thread, loader, group.name) && Tie(group.name, first, loader);
    });
  }

  // Loaders that must agree on a name. Once one of them has answered, `type` is
  // set and its defining loader is a member, so that unloading finds the group.
  struct Group {
    Group(std::string_view text, OffHeapAllocator& memory) : name(text, memory), loaders(memory) {}

    OffHeapString name;
    Class* type = nullptr;
    OffHeapSet<LoaderData*> loaders;
  };
  // The keys point into their groups.
  using GroupsByName = OffHeapMap<std::string_view, std::shared_ptr<Group>>;

  GroupsByName& GroupsOf(LoaderData& loader) {
    return groups_.try_emplace(&loader, memory_).first->second;
  }

  Group* Find(LoaderData& loader, std::string_view name) {
    const auto names = groups_.find(&loader);
    if (names == groups_.end()) return nullptr;
    const auto group = names->second.find(name);
    return group == names->second.end() ? nullptr : group->second.get();
  }

  std::shared_ptr<Group> GroupOf(LoaderData& loader, std::string_view name) {
    // Only the loader that defined a class can be unprepared, so this grows at most once a class.
    if (Find(loader, name) == nullptr) AddGroup(loader, name);
    return GroupsOf(loader)[name];
  }

  void AddGroup(LoaderData& loader, std::string_view name) {
    bytes_ += BytesOfEntry(name);
    auto group = std::allocate_shared<Group>(OffHeapNodes<Group>(memory_), name, memory_);
    group->loaders.insert(&loader);
    GroupsOf(loader).emplace(group->name, group);
    if (Class* type = loader.classes.Find(name)) Admit(loader, *type);
  }

  const Metaspace& metaspace_;
  OffHeapAllocator& memory_;
  size_t bytes_ = 0;
  OffHeapMap<LoaderData*, GroupsByName> groups_;
};

// Takes the next class name that loaders could disagree on off the front of a
// descriptor; empty at the end. Only the library can define names under java/.
std::string_view TakeContestedName(std::string_view& descriptor) {
  for (size_t start = 0; (start = descriptor.find('L')) != std::string_view::npos;) {
    const size_t end = descriptor.find(';', start);
    const std::string_view name = descriptor.substr(start + 1, end - start - 1);
    descriptor.remove_prefix(end + 1);
    if (!name.starts_with("java/")) return name;
  }
  return {};
}

bool MayDisagree(const LoaderData& a, const LoaderData& b) {
  return &a != &b && !(a.is_library() && b.is_library());
}

struct Refusal {
  std::string_view name;  // On which the loaders already disagree; empty if memory is short.
};

std::optional<Refusal> TieDescriptor(JavaThread& thread, std::string_view descriptor, LoaderData& a,
                                     LoaderData& b, Effort effort) {
  if (!MayDisagree(a, b)) return {};
  Vm& vm = thread.vm();
  for (std::string_view name; !(name = TakeContestedName(descriptor)).empty();) {
    auto& table = vm.Part<ConstraintTable>();
    ScopedLock lock(vm.metadata_mutex());
    auto prepare = [&] { return table.Prepare(thread, a, name) && table.Prepare(thread, b, name); };
    if (!prepare()) {
      if (effort != Effort::kFull) return Refusal{};
      lock.Unlock();
      // A new entry may begin a page for each of its nodes.
      if (!EnsureMemory(thread, 2 * ConstraintTable::BytesOfEntry(name) + 8 * kPageBytes))
        return Refusal{};
      lock.Lock();
      if (!prepare()) return Refusal{};
    }
    if (!table.Tie(name, a, b)) return Refusal{name};
  }
  return {};
}

bool ThrowRefusal(JavaThread& thread, std::string_view action, const Class& a, const Class& b,
                  Refusal refusal) {
  if (refusal.name.empty())
    return ThrowOutOfMemory(thread, "No room for another loader constraint");
  return Throw(thread, kLinkageError,
               Cat("loader constraint violation: when ", action, ", the class loader ",
                   DescribeLoader(thread, *a.loader), " of ", a.JavaName(),
                   " and the class loader ", DescribeLoader(thread, *b.loader), " of ",
                   b.JavaName(), " have different Class objects for the type ",
                   classfile::BinaryName(refusal.name), " used in the signature"));
}

bool TieOverride(JavaThread& thread, const Method& method, const Method& overridden) {
  const auto refusal = TieDescriptor(thread, method.descriptor(), *method.holder->loader,
                                     *overridden.holder->loader, Effort::kFull);
  return !refusal ||
         ThrowRefusal(thread, Cat("selecting overriding method '", method.Describe(), '\''),
                      *method.holder, *overridden.holder, *refusal);
}

bool IsVirtual(const Method* method) {
  return method != nullptr && !method->is_static() && !method->is_private();
}

// A class's method wins; failing that, any default method might.
bool TieImplementation(JavaThread& thread, const Class& type, const Method& declared) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    const Method* method = holder->FindMethodLike(declared);
    if (IsVirtual(method)) return TieOverride(thread, *method, declared);
  }
  return std::ranges::all_of(type.itable, [&](const ItableEntry& entry) {
    const Method* method = type.Sibling(entry.interface_id).FindMethodLike(declared);
    return !IsVirtual(method) || method->is_abstract() || TieOverride(thread, *method, declared);
  });
}

// Whether the class's methods come from one loader, those of Object aside.
bool HasOneLoader(const Class& type) {
  for (const Class* super = type.super; super->super != nullptr; super = super->super) {
    if (super->loader.get() != type.loader.get()) return false;
  }
  return std::ranges::all_of(type.itable, [&](const ItableEntry& entry) {
    return type.Sibling(entry.interface_id).loader.get() == type.loader.get();
  });
}

}  // namespace

bool AddLoaderConstraints(JavaThread& thread, std::string_view descriptor, Class& user,
                          Class& holder, Effort effort) {
  const auto refusal = TieDescriptor(thread, descriptor, *user.loader, *holder.loader, effort);
  if (!refusal) return true;
  return effort == Effort::kFull &&
         ThrowRefusal(thread, Cat("resolving a member of type ", descriptor), user, holder,
                      *refusal);
}

bool CheckOverrideConstraints(JavaThread& thread, Class& type) {
  if (type.loader->is_library() || type.is_interface() || type.is_array() || HasOneLoader(type))
    return true;
  Class& super = *type.super;
  for (uint32_t i = 0; i < super.vtable_length; ++i) {
    const Method* method = type.vtable()[i];
    const Method* overridden = super.vtable()[i];
    if (method != overridden && !TieOverride(thread, *method, *overridden)) return false;
  }
  for (const ItableEntry& entry : type.itable) {
    for (const Method& declared : type.Sibling(entry.interface_id).methods) {
      std::string_view descriptor = declared.descriptor();
      if (!IsVirtual(&declared) || TakeContestedName(descriptor).empty()) continue;
      if (!TieImplementation(thread, type, declared) || !thread.Poll()) return false;
    }
  }
  return true;
}

bool SatisfiesLoaderConstraints(JavaThread& thread, LoaderData& loader, Class& type) {
  thread.vm().metadata_mutex().AssertHeld();
  auto* table = thread.vm().FindPart<ConstraintTable>();
  return table == nullptr || table->Admit(loader, type);
}

void ForgetLoaderConstraints(Vm& vm, LoaderData& loader) {
  vm.metadata_mutex().AssertHeld();
  if (auto* table = vm.FindPart<ConstraintTable>()) table->Forget(loader);
}

}  // namespace gangway
