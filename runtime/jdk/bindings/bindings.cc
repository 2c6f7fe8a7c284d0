#include "runtime/jdk/bindings/bindings.h"

#include <algorithm>
#include <array>
#include <optional>

namespace gangway::jdk {
namespace {

constexpr Row kRows[] = {
#define GW_ROW(constant, kind, owner, name, descriptor, ...) \
  {RowKind::kind, RowId::owner, name, descriptor, __VA_ARGS__},
#include "runtime/jdk/bindings/table.inc"
#undef GW_ROW
};
static_assert(std::size(kRows) <= Universe::kMostBindings);

// The fields that the layers below this one use, and the rows that stand for them.
struct Role {
  uint32_t KnownFields::* offset;
  RowId field;
};
constexpr Role kRoles[] = {
    {&KnownFields::class_id, kClassId.id},
    {&KnownFields::class_loader, kClassDefiningLoader.id},
    {&KnownFields::class_module, kClassModule.id},
    {&KnownFields::class_component, kClassComponentType.id},
    {&KnownFields::class_data, kClassData.id},
    {&KnownFields::class_protection_domain, kClassProtectionDomain.id},
    {&KnownFields::class_kept_alive, kClassKeptAlive.id},
    {&KnownFields::class_init_error, kClassInitError.id},
    {&KnownFields::string_value, kStringValue.id},
    {&KnownFields::string_coder, kStringCoder.id},
    {&KnownFields::throwable_backtrace, kThrowableBacktrace.id},
    {&KnownFields::throwable_depth, kThrowableDepth.id},
    {&KnownFields::throwable_message, kThrowableMessage.id},
    {&KnownFields::throwable_cause, kThrowableCause.id},
    {&KnownFields::thread_native, kThreadNative.id},
    {&KnownFields::thread_status, kThreadStatus.id},
    {&KnownFields::thread_interrupted, kThreadInterrupted.id},
    {&KnownFields::thread_name, kThreadName.id},
    {&KnownFields::loader_data, kClassLoaderData.id},
    {&KnownFields::loader_unnamed_module, kClassLoaderUnnamedModule.id},
    {&KnownFields::loader_kept_alive, kClassLoaderKeptAlive.id},
    {&KnownFields::loader_name_and_id, kClassLoaderNameAndId.id},
    {&KnownFields::loader_parallel_locks, kClassLoaderParallelLocks.id},
    {&KnownFields::module_data, kModuleData.id},
    {&KnownFields::module_name, kModuleName.id},
    {&KnownFields::module_loader, kModuleLoader.id},
};
static_assert(std::size(kRoles) == sizeof(KnownFields) / sizeof(uint32_t), "each has a row");

constexpr size_t kClassCount =
    std::ranges::count_if(kRows, [](const Row& row) { return row.kind <= RowKind::kThrowable; });

constexpr std::string_view NameOf(RowId id) { return kRows[static_cast<size_t>(id)].name; }

// Every class of the library is looked up here as it is built.
constexpr std::array<RowId, kClassCount> kClassesByName = [] {
  std::array<RowId, kClassCount> classes{};
  size_t next = 0;
  for (const Row& row : kRows) {
    if (row.kind <= RowKind::kThrowable) classes[next++] = row.owner;
  }
  std::ranges::sort(classes, {}, NameOf);
  return classes;
}();
static_assert(std::ranges::adjacent_find(kClassesByName, {}, NameOf) == kClassesByName.end(),
              "a class has one row");

// Calls `visit` with the id and the row of each member that is listed for `type`.
template <typename Visitor>
void ForEachMemberOf(const Class& type, Visitor visit) {
  const auto found = std::ranges::lower_bound(kClassesByName, type.name(), {}, NameOf);
  if (found == kClassesByName.end() || NameOf(*found) != type.name()) return;
  for (const Row& row : kRows) {
    if (row.owner == *found && !row.is_class()) visit(static_cast<RowId>(&row - kRows), row);
  }
}

}  // namespace

std::span<const Row> Rows() { return kRows; }

std::vector<classfile::NameAndType> InjectedFieldsOf(const Class& type) {
  std::vector<classfile::NameAndType> fields;
  ForEachMemberOf(type, [&](RowId /*id*/, const Row& row) {
    if (row.kind == RowKind::kInjectedField) fields.push_back({row.name, row.descriptor});
  });
  return fields;
}

void BindFields(JavaThread& thread, const Class& type) {
  ForEachMemberOf(type, [&](RowId id, const Row& row) {
    if (row.kind != RowKind::kField && row.kind != RowKind::kInjectedField) return;
    const Field* field = type.FindField(row.name, row.descriptor);
    if (field == nullptr && row.presence == kInSomeUpdates) return;
    GW_CHECK(field != nullptr && "the library has passed CheckBindings");
    WordOf(thread, id).store(field->offset, std::memory_order_relaxed);
    // These classes are all loaded at boot, before there is a second thread.
    for (const Role& role : kRoles) {
      if (role.field == id) thread.universe().fields.*role.offset = field->offset;
    }
  });
}

}  // namespace gangway::jdk
