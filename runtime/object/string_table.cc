// The table of interned strings: open addressing over weak roots. An entry whose
// string has died stays in place until the table is next rebuilt.
#include <algorithm>
#include <bit>
#include <tuple>

#include "base/mutex.h"
#include "gc/heap.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using Entry = StringTable::Entry;

constexpr size_t kSmallestTable = 1024;

std::string_view BytesOf(const StringChars& chars) {
  return {reinterpret_cast<const char*>(chars.bytes), chars.size_bytes()};
}

void Place(std::span<Entry> entries, Entry entry) {
  size_t i = entry.hash & (entries.size() - 1);
  while (entries[i].string != 0) i = (i + 1) & (entries.size() - 1);
  entries[i] = entry;
}

bool IsAlive(JavaThread& thread, Entry entry) {
  return entry.string != 0 && !IsRootCleared(thread, entry.string);
}

size_t NextCapacity(JavaThread& thread, const StringTable& table) {
  size_t alive =
      std::ranges::count_if(table.entries, [&](Entry entry) { return IsAlive(thread, entry); });
  return std::bit_ceil(std::max(3 * alive, kSmallestTable));
}

size_t BytesOfNextTable(JavaThread& thread) {
  ScopedLock lock(thread.vm().metadata_mutex());
  return NextCapacity(thread, thread.universe().strings) * sizeof(Entry);
}

// A quarter of the table normally stays empty. A guest that has been refused must still be able to
// run its handlers, which intern strings too. So each of the first three refusals lets half of the
// empty part be used.
bool IsFull(const StringTable& table) {
  const size_t capacity = table.entries.size();
  return table.count >= capacity - (capacity / 4 >> std::min(table.refusals, 3U));
}

// Entries lie in the order of their hashes, so the first few are a fair sample.
bool IsMostlyDead(JavaThread& thread, const StringTable& table) {
  if (table.entries.size() < kSmallestTable) return false;
  size_t alive = 0;
  size_t dead = 0;
  for (Entry entry : table.entries.get().first(kSmallestTable)) {
    if (entry.string != 0) ++(IsAlive(thread, entry) ? alive : dead);
  }
  return dead > alive;
}

bool Rebuild(JavaThread& thread, StringTable& table, size_t capacity) {
  thread.vm().metadata_mutex().AssertHeld();
  std::span<Entry> old = table.entries.get();
  Metaspace& space = thread.vm().metaspace();
  auto* entries = static_cast<Entry*>(space.AllocateBlock(capacity * sizeof(Entry)));
  if (entries == nullptr) return false;
  table.entries = std::span(entries, capacity);
  table.count = table.refusals = 0;
  for (Entry entry : old) {
    if (IsAlive(thread, entry)) {
      Place(table.entries.get(), entry);
      ++table.count;
    } else if (entry.string != 0) {
      thread.heap->roots().Remove(entry.string);
    }
  }
  if (!old.empty()) space.FreeBlock(old.data(), old.size_bytes());
  return true;
}

// Null if the string is new, and there is no place or no root for it.
Object* FindOrAdd(JavaThread& thread, Object* string, bool after_collection) {
  const NoSafepointScope no_safepoint(thread);
  StringChars chars = CharsOf(thread, string);
  uint32_t hash = HashText(BytesOf(chars), chars.coder);
  ScopedLock lock(thread.vm().metadata_mutex());
  StringTable& table = thread.universe().strings;
  bool is_full = IsFull(table);
  if (is_full || after_collection) {
    const size_t capacity = NextCapacity(thread, table);
    // Only growth needs memory under the limit, since any other rebuilding gives back what it
    // takes.
    const bool allowed =
        capacity <= table.entries.size() || HasMemory(thread, capacity * sizeof(Entry));
    if (!(allowed && Rebuild(thread, table, capacity)) && is_full) {
      if (after_collection) ++table.refusals;
      return nullptr;
    }
  }
  for (uint32_t i = hash;; ++i) {
    Entry& entry = table.entries[i & (table.entries.size() - 1)];
    if (entry.string == 0) {
      entry = {hash, AddRoot(thread, gc::RootKind::kWeak, string)};
      ++table.count;
      return entry.string == 0 ? nullptr : string;
    }
    Object* known = entry.hash == hash ? GetRoot(thread, entry.string) : nullptr;
    if (known == nullptr) continue;
    StringChars known_chars = CharsOf(thread, known);
    if (known_chars.coder == chars.coder && BytesOf(known_chars) == BytesOf(chars)) return known;
  }
}

}  // namespace

void SweepStringTable(JavaThread& thread) {
  ScopedLock lock(thread.vm().metadata_mutex());
  StringTable& table = thread.universe().strings;
  if (IsMostlyDead(thread, table))
    Rebuild(thread, table, std::min<size_t>(NextCapacity(thread, table), table.entries.size()));
}

Object* Intern(JavaThread& thread, Object* string) {
  thread.AssertSafepointAllowed();
  if (Object* interned = FindOrAdd(thread, string, false)) return interned;
  // Dead strings keep their entries and roots until a collection has found them.
  Local kept(thread, string);
  thread.heap->Collect(thread, "Metadata GC Threshold");
  SweepStringTable(thread);
  // A table that cannot grow may still have a place, so FindOrAdd decides.
  std::ignore = EnsureMemory(thread, BytesOfNextTable(thread));
  Object* interned = FindOrAdd(thread, *kept, true);
  if (interned == nullptr) return ThrowOutOfMemory(thread, "String table");
  return interned;
}

}  // namespace gangway
