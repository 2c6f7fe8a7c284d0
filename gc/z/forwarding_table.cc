#include "gc/z/forwarding_table.h"

namespace gangway::gc {

size_t ForwardingTable::MaxBytes(const Region& region) {
  return DivideUp(region.used(), kGroupBits * kObjectAlignment) * sizeof(Group) +
         region.marked_bytes;
}

std::unique_ptr<ForwardingTable> ForwardingTable::Create(Region& region, const MarkBitmap& marks,
                                                         const RegionTable& regions,
                                                         MemoryAccount& account, char*& arena) {
  std::unique_ptr<ForwardingTable> table(new ForwardingTable(region, account));
  const size_t first = regions.OffsetOf(region.bottom) / kObjectAlignment / kGroupBits;
  table->groups_ = {reinterpret_cast<Group*>(arena),
                    DivideUp(region.used(), kGroupBits * kObjectAlignment)};
  uint32_t count = 0;
  for (size_t i = 0; i < table->groups_.size(); ++i) {
    const auto bits = static_cast<uint32_t>(marks.words()[(first + i) / 2] >> (i % 2 * kGroupBits));
    table->groups_[i] = {.marks = bits, .first_entry = count};
    count += CountBits(bits);
  }
  const size_t bytes =
      sizeof(ForwardingTable) + table->groups_.size() * sizeof(Group) + count * sizeof(uintptr_t);
  if (!account.TryCharge(bytes, MemoryUse::kCollector)) return nullptr;
  table->charge_ = bytes;
  table->entries_ = reinterpret_cast<Object**>(arena + table->groups_.size_bytes());
  arena += bytes - sizeof(ForwardingTable);
  return table;
}

}  // namespace gangway::gc
