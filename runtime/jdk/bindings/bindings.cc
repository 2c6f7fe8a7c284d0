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

// kRows is only for the compiler. Each pointer in a table must be relocated as a process starts,
// which makes its pages private to that process, so what runs is this form with offsets instead.
struct PackedRow {
  RowKind kind;
  Presence presence;
  RowId owner;
  uint16_t name_start;  // In `text`, where the descriptor follows the name.
  uint16_t name_length;
  uint16_t descriptor_length;
};

constexpr size_t kTextBytes = [] {
  size_t bytes = 0;
  for (const Row& row : kRows) bytes += row.name.size() + row.descriptor.size();
  return bytes;
}();
static_assert(kTextBytes <= UINT16_MAX);

struct PackedTable {
  std::array<PackedRow, std::size(kRows)> rows;
  std::array<char, kTextBytes> text;
};

constexpr PackedTable kTable = [] {
  PackedTable table{};
  char* end = table.text.data();
  for (size_t i = 0; const Row& row : kRows) {
    table.rows[i++] = {row.kind,
                       row.presence,
                       row.owner,
                       static_cast<uint16_t>(end - table.text.data()),
                       static_cast<uint16_t>(row.name.size()),
                       static_cast<uint16_t>(row.descriptor.size())};
    for (const char c : row.name) *end++ = c;
    for (const char c : row.descriptor) *end++ = c;
  }
  return table;
}();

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

constexpr std::string_view NameOf(RowId id) {
  const PackedRow& row = kTable.rows[static_cast<size_t>(id)];
  return {&kTable.text[row.name_start], row.name_length};
}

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
  for (size_t i = 0; i < kTable.rows.size(); ++i) {
    const auto id = static_cast<RowId>(i);
    if (kTable.rows[i].owner == *found && id != *found) visit(id, RowOf(id));
  }
}

}  // namespace

Row RowOf(RowId id) {
  const PackedRow& row = kTable.rows[static_cast<size_t>(id)];
  const std::string_view name = NameOf(id);
  return {
      row.kind, row.owner, name, {name.data() + name.size(), row.descriptor_length}, row.presence};
}

std::vector<Row> Rows() {
  std::vector<Row> rows;
  for (size_t i = 0; i < kTable.rows.size(); ++i) rows.push_back(RowOf(static_cast<RowId>(i)));
  return rows;
}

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
