#include "runtime/api/vm/templates.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "runtime/api/calls/entry.h"
#include "runtime/api/vm/config.h"
#include "runtime/api/vm/memory_classes.h"
#include "runtime/jdk/templates/vm_template.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/permissions.h"

struct gw_template {
  std::unique_ptr<gangway::VmTemplate> saved;
  const gangway::Process* process;
  // The rest is of the VM that it was made from.
  gangway::Options options;
  std::string given_class_path;
  std::vector<size_t> memory_class_hashes;
  std::string working_directory;
  bool is_trusted;
};

namespace gangway {
namespace {

// `Entry` is made from a `Named`, which is a Method or a Field.
template <typename Entry, typename Named>
void AddMembersTo(Capture& capture, gw_vm& vm, PermanentTable<Entry> gw_vm::* table,
                  Named& (*named)(const Entry&)) {
  std::vector<std::pair<uint64_t, MetaOffset>> saved;
  (vm.*table).ForEach([&](uint64_t id, const Entry& entry) {
    saved.emplace_back(id, vm.core.metaspace().OffsetOf(&named(entry)));
  });
  capture.restoring_steps.emplace_back([table, saved](JavaThread& thread) {
    auto& tenant = thread.vm().Part<gw_vm>();
    ScopedLock lock(tenant.mutex);
    for (const auto& [id, offset] : saved) {
      auto& member = thread.Metadata<Named>(offset);
      tenant.member_ids[&member] = (tenant.*table).Add(std::make_unique<Entry>(member), id);
    }
    return true;
  });
}

void AddRootsTo(Capture& capture, gw_vm& vm, RootTable gw_vm::* table) {
  RootTable& roots = vm.*table;
  ScopedLock lock(roots.lock);
  capture.restoring_steps.emplace_back([table, saved = roots.handles](JavaThread& thread) {
    RootTable& inherited = thread.vm().Part<gw_vm>().*table;
    ScopedLock tenant_lock(inherited.lock);
    inherited.handles = saved.Inherit();
    return true;
  });
}

void RefuseEach(Capture& capture, size_t count, const char* one, const char* many) {
  if (count != 0) capture.obstacles.push_back(count == 1 ? one : Cat(count, ' ', many));
}

template <typename... Parts>
gw_error* Differs(const Parts&... setting) {
  return Misuse("A tenant cannot differ from its template in ", setting...,
                ". Leave that out of its configuration, or make another template");
}

// A setting that the tenant leaves at its default is the template's.
gw_error* CheckOptionsAgainst(const gw_template& from, const Options& own) {
  const Options& fixed = from.options;
  if (!own.class_path.empty() && own.class_path != from.given_class_path)
    return Differs("the class path, \"", from.given_class_path, '"');
  if (own.has_chosen_collector && own.heap.collector != fixed.heap.collector)
    return Differs("the collector, ", gc::NameOf(fixed.heap.collector));
  for (const auto& property : own.properties) {
    if (std::ranges::count(fixed.properties, property) == 0)
      return Differs("the property ", property.first);
  }
  if (!own.assertions.empty() && own.assertions != fixed.assertions)
    return Differs("its assertions");
  if (!own.java_home.empty() && own.java_home != fixed.java_home)
    return Differs("the class library, ", fixed.java_home);
  if (own.enable_preview && !fixed.enable_preview) return Differs("--enable-preview");
  if (!own.compiler.enabled && fixed.compiler.enabled) return Differs("-Xint");
  if (!own.indy_short_cuts && fixed.indy_short_cuts)
    return Differs("the short cuts of invokedynamic");
  return nullptr;
}

bool LeadsTo(const std::string& path, const std::string& real_path) {
  std::array<char, PATH_MAX> real;
  return realpath(path.c_str(), real.data()) != nullptr && real_path == real.data();
}

gw_error* Inherit(const gw_template& from, gw_config& config) {
  Options& own = config.options;
  GW_TRY(CheckOptionsAgainst(from, own));
  if (from.is_trusted && (config.permissions & GW_ALLOW_TRUSTED) == 0) {
    return Error(GW_ERROR_DENIED,
                 "The template's VM was trusted, and may hold what gives up isolation. So a tenant "
                 "needs GW_ALLOW_TRUSTED too");
  }
  if (config.working_directory && !LeadsTo(*config.working_directory, from.working_directory))
    return Differs("the working directory, ", from.working_directory);
  const Options& fixed = from.options;
  config.working_directory = from.working_directory;
  own.class_path = fixed.class_path;
  own.heap.collector = fixed.heap.collector;
  own.properties = fixed.properties;
  own.assertions = fixed.assertions;
  own.java_home = fixed.java_home;
  own.enable_preview = fixed.enable_preview;
  own.compiler.enabled = fixed.compiler.enabled;
  own.indy_short_cuts = fixed.indy_short_cuts;
  std::erase_if(config.classes, [&](const std::vector<uint8_t>& bytes) {
    return std::ranges::count(from.memory_class_hashes, HashOfMemoryClass(bytes)) != 0;
  });
  return nullptr;
}

}  // namespace

GW_EXPORT gw_error* gw_template_new(gw_vm* vm, gw_template** out) {
  GW_CLEAR(out);
  GW_TRY(CheckVm(vm));
  if (HostContext::FindEntered(*vm) != nullptr)
    return Misuse("A VM cannot become a template inside one of its callbacks");
  std::unique_ptr<VmTemplate> saved;
  auto save = [&](HostContext& context) -> gw_error* {
    if (IsSystemShort()) return NoMemoryInProcess();
    absl::StatusOr<std::unique_ptr<VmTemplate>> made = VmTemplate::Of(context.thread);
    if (absl::IsFailedPrecondition(made.status())) return ErrorOf(GW_ERROR_MISUSE, made.status());
    if (!made.ok()) return ErrorOfSystem(made.status());
    saved = *std::move(made);
    return nullptr;
  };
  GW_TRY(Enter(vm, save, {.time_limit = 0, .has_budget = false}));
  Vm& core = vm->core;
  *out = new gw_template{std::move(saved),
                         vm->process,
                         core.options(),
                         vm->given_class_path,
                         vm->memory_class_hashes,
                         core.Part<FileTable>().working_directory(),
                         core.Part<Permissions>().Has(Permission::kTrusted)};
  return nullptr;
}

gw_error* NewTenant(const gw_template* from, const gw_config* config,
                    absl::Status (*start)(Vm&, const VmTemplate*), gw_vm** out) {
  GW_CLEAR(out);
  GW_REQUIRE(from);
  if (from->process != &Process::Get())
    return Misuse("This template was inherited across fork, and its code was not: make a new one");
  if (IsSystemShort()) return NoMemoryInProcess();
  gw_config whole = config != nullptr ? *config : gw_config();
  if (whole.mistake.empty()) GW_TRY(Inherit(*from, whole));
  GW_TRY(NewEmbeddedVm(&whole, [&](Vm& vm) { return start(vm, from->saved.get()); }, out));
  gw_vm& tenant = **out;
  tenant.given_class_path = from->given_class_path;
  std::ranges::copy(from->memory_class_hashes, std::back_inserter(tenant.memory_class_hashes));
  return nullptr;
}

// The child of a fork leaves it alone, since the addresses of its code may be in other use there.
GW_EXPORT void gw_template_free(gw_template* from) {
  if (from != nullptr && from->process == &Process::Get()) delete from;
}

}  // namespace gangway

void gw_vm::AddTo(gangway::Capture& capture) {
  using gangway::FieldAccess;
  using gangway::HostSignature;
  gangway::ScopedLock lock(mutex);
  gangway::RefuseEach(capture, tasks.ids().size(), "a task that has not been freed",
                      "tasks that have not been freed");
  {
    gangway::ScopedLock loans_lock(loans.lock);
    gangway::RefuseEach(capture, loans.handles.ids().size(), "a lent buffer", "lent buffers");
  }
  gangway::AddMembersTo(
      capture, *this, &gw_vm::methods, +[](const HostSignature& of) -> auto& { return of.method; });
  gangway::AddMembersTo(
      capture, *this, &gw_vm::fields, +[](const FieldAccess& of) -> auto& { return of.field; });
  gangway::AddRootsTo(capture, *this, &gw_vm::roots);
  gangway::AddRootsTo(capture, *this, &gw_vm::weak_roots);
}
