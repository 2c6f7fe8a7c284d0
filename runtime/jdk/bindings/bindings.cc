#include "runtime/jdk/bindings/bindings.h"

#include <algorithm>
#include <array>
#include <optional>

namespace gangway::jdk {
namespace {

// What may end a row of the table: a Presence, or In25.
struct Variation {
  constexpr Variation(Presence presence = kAlways)  // NOLINT(google-explicit-constructor)
      : presence(presence) {}

  Presence presence;
  std::string_view name_in_25;
  std::string_view descriptor_in_25;
};

constexpr Variation In25(std::string_view name, std::string_view descriptor) {
  Variation variation;
  variation.name_in_25 = name;
  variation.descriptor_in_25 = descriptor;
  return variation;
}

struct ListedRow {
  // Its name and descriptor, and then those in 25, which are empty if they are the same.
  constexpr std::array<std::string_view, 4> texts() const {
    return {name, descriptor, variation.name_in_25, variation.descriptor_in_25};
  }

  RowKind kind;
  RowId owner;
  std::string_view name;
  std::string_view descriptor;
  Variation variation;
};

constexpr ListedRow kRows[] = {
#define GW_ROW(constant, kind, owner, name, descriptor, ...) \
  {RowKind::kind, RowId::owner, name, descriptor, __VA_ARGS__},
#include "runtime/jdk/bindings/table.inc"
#undef GW_ROW
};
static_assert(std::size(kRows) <= Universe::kMostBindings);

// A row's constant has one type, so both of its descriptors must fit that.
constexpr bool HasOneType(const ListedRow& row) {
  const std::string_view old = row.descriptor;
  const std::string_view other = row.variation.descriptor_in_25;
  if (other.empty() || row.kind == RowKind::kUntypedMethod) return true;
  return old[0] == '(' ? classfile::ParameterSlots(old) == classfile::ParameterSlots(other)
                       : old == other || (old.size() > 1 && other.size() > 1);
}
static_assert(std::ranges::all_of(kRows, HasOneType));

// kRows is only for the compiler. Each pointer in a table must be relocated as a process starts,
// which makes its pages private to that process, so what runs is this form with offsets instead.
struct PackedRow {
  RowKind kind;
  Presence presence;
  RowId owner;
  uint16_t start;  // In `text`, where ListedRow::texts() follow one another.
  std::array<uint16_t, 4> lengths;
};

constexpr size_t kTextBytes = [] {
  size_t bytes = 0;
  for (const ListedRow& row : kRows) {
    for (const std::string_view text : row.texts()) bytes += text.size();
  }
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
  for (size_t i = 0; const ListedRow& row : kRows) {
    PackedRow& packed = table.rows[i++];
    packed = {row.kind, row.variation.presence, row.owner,
              static_cast<uint16_t>(end - table.text.data())};
    for (size_t part = 0; const std::string_view text : row.texts()) {
      packed.lengths[part++] = static_cast<uint16_t>(text.size());
      for (const char c : text) *end++ = c;
    }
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
    {&KnownFields::class_protection_domain, kClassOwnDomain.id},
    {&KnownFields::class_kept_alive, kClassKeptAlive.id},
    {&KnownFields::class_init_error, kClassInitError.id},
    {&KnownFields::string_value, kStringValue.id},
    {&KnownFields::string_coder, kStringCoder.id},
    {&KnownFields::throwable_backtrace, kThrowableBacktrace.id},
    {&KnownFields::throwable_depth, kThrowableDepth.id},
    {&KnownFields::throwable_message, kThrowableMessage.id},
    {&KnownFields::throwable_cause, kThrowableCause.id},
    {&KnownFields::thread_native, kThreadNative.id},
    {&KnownFields::thread_holder, kThreadHolder.id},
    {&KnownFields::thread_status, kThreadStatus.id},
    {&KnownFields::thread_status, kThreadFieldsStatus.id},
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
// Two roles have one row for each release.
static_assert(std::size(kRoles) - 2 == sizeof(KnownFields) / sizeof(uint32_t), "each has a row");

constexpr size_t kClassCount = std::ranges::count_if(
    kRows, [](const ListedRow& row) { return row.kind <= RowKind::kThrowable; });

constexpr std::string_view NameOf(RowId id) {
  const PackedRow& row = kTable.rows[static_cast<size_t>(id)];
  return {&kTable.text[row.start], row.lengths[0]};
}

// Every class of the library is looked up here as it is built.
constexpr std::array<RowId, kClassCount> kClassesByName = [] {
  std::array<RowId, kClassCount> classes{};
  size_t next = 0;
  for (const ListedRow& row : kRows) {
    if (row.kind <= RowKind::kThrowable) classes[next++] = row.owner;
  }
  std::ranges::sort(classes, {}, NameOf);
  return classes;
}();
static_assert(std::ranges::adjacent_find(kClassesByName, {}, NameOf) == kClassesByName.end(),
              "a class has one row");

// Calls `visit` with the id and the row of each member of `type` that the release may have.
template <typename Visitor>
void ForEachMemberOf(Release release, const Class& type, Visitor visit) {
  const auto found = std::ranges::lower_bound(kClassesByName, type.name(), {}, NameOf);
  if (found == kClassesByName.end() || NameOf(*found) != type.name()) return;
  if (!MayBeIn(release, RowOf(*found).presence)) return;
  for (size_t i = 0; i < kTable.rows.size(); ++i) {
    const auto id = static_cast<RowId>(i);
    const PackedRow& row = kTable.rows[i];
    if (row.owner == *found && id != *found && MayBeIn(release, row.presence))
      visit(id, RowOf(release, id));
  }
}

}  // namespace

Row RowOf(Release release, RowId id) {
  const PackedRow& row = kTable.rows[static_cast<size_t>(id)];
  const char* name = &kTable.text[row.start];
  const uint16_t* lengths = row.lengths.data();
  if (release == Release::k25 && lengths[2] != 0) {
    name += lengths[0] + lengths[1];
    lengths += 2;
  }
  return {row.kind, row.owner, {name, lengths[0]}, {name + lengths[0], lengths[1]}, row.presence};
}

Row RowOf(RowId id) {
  GW_ASSERT(kTable.rows[static_cast<size_t>(id)].lengths[2] == 0);
  return RowOf(Release::k17, id);
}

std::vector<Row> Rows(Release release) {
  std::vector<Row> rows;
  for (size_t i = 0; i < kTable.rows.size(); ++i)
    rows.push_back(RowOf(release, static_cast<RowId>(i)));
  return rows;
}

std::vector<classfile::NameAndType> InjectedFieldsOf(JavaThread& thread, const Class& type) {
  std::vector<classfile::NameAndType> fields;
  ForEachMemberOf(ReleaseOf(thread), type, [&](RowId /*id*/, const Row& row) {
    if (row.kind == RowKind::kInjectedField) fields.push_back({row.name, row.descriptor});
  });
  return fields;
}

void BindFields(JavaThread& thread, const Class& type) {
  ForEachMemberOf(ReleaseOf(thread), type, [&](RowId id, const Row& row) {
    if (row.kind != RowKind::kField && row.kind != RowKind::kInjectedField) return;
    const Field* field = type.FindField(row.name, row.descriptor);
    if (field == nullptr && !MustBeIn(ReleaseOf(thread), row.presence)) return;
    GW_CHECK(field != nullptr && "the library has passed CheckBindings");
    WordOf(thread, id).store(field->offset, std::memory_order_relaxed);
    // These classes are all loaded at boot, before there is a second thread.
    for (const Role& role : kRoles) {
      if (role.field == id) thread.universe().fields.*role.offset = field->offset;
    }
  });
}

}  // namespace gangway::jdk
