#include "gc/root_storage.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/check.h"
#include "base/mutex.h"

namespace gangway::gc {
namespace {

constexpr size_t kMaxSlots = size_t{1} << 25;
constexpr size_t kSlotsPerCharge = kPageBytes / sizeof(uint32_t);

}  // namespace

RootStorage::~RootStorage() {
  account_.Release(ChargeFor(capacity_ - discarded_groups_.size() * kSlotsPerCharge),
                   MemoryUse::kCollector);
}

bool RootStorage::Reserve() {
  ScopedLock lock(lock_);
  if (!memory_.ReserveForGrowth(ChargeFor(kMaxSlots))) return false;
  slot_pages_ = memory_.RangeAt(0, kMaxSlots * slot_size_);
  state_pages_ = memory_.RangeAt(kMaxSlots * slot_size_, kMaxSlots * sizeof(uint32_t));
  states_ = reinterpret_cast<uint32_t*>(state_pages_.start());
  return true;
}

bool RootStorage::EnsureCapacity(RootId limit) {
  if (limit <= capacity_) return true;
  size_t capacity = AlignUp(limit, kSlotsPerCharge);
  if (capacity > kMaxSlots || !slot_pages_.CommitUpTo(capacity * slot_size_) ||
      !state_pages_.CommitUpTo(capacity * sizeof(uint32_t)) ||
      !account_.TryCharge(ChargeFor(capacity - capacity_), MemoryUse::kCollector)) {
    return false;
  }
  capacity_ = static_cast<RootId>(capacity);
  return true;
}

bool RootStorage::IsFree(RootId id) const {
  return id != 0 && LoadRelaxed(&states_[id]) % (1U << kLinkShift) == 0;
}

void RootStorage::LinkFree(RootId id) {
  StoreRelaxed(&states_[id], first_free_ << kLinkShift);
  first_free_ = id;
}

bool RootStorage::ReuseDiscardedGroup() {
  if (!account_.TryCharge(ChargeFor(kSlotsPerCharge), MemoryUse::kCollector)) return false;
  const RootId first = discarded_groups_.back();
  discarded_groups_.pop_back();
  for (RootId id = first + kSlotsPerCharge; id-- > first;) LinkFree(id);
  return true;
}

RootId RootStorage::Add(RootKind kind) {
  ScopedLock lock(lock_);
  if (first_free_ == 0 && !discarded_groups_.empty() && !ReuseDiscardedGroup()) return 0;
  RootId id = first_free_;
  if (id != 0) {
    first_free_ = LoadRelaxed(&states_[id]) >> kLinkShift;
  } else {
    id = limit();
    if (!EnsureCapacity(id + 1)) return 0;
    limit_.store(id + 1, std::memory_order_release);
  }
  StoreRelaxed(&states_[id], StateOf(kind));
  return id;
}

void RootStorage::Remove(RootId id) {
  GW_ASSERT(id != 0 && id < limit() && !IsFree(id));
  if (slot_size_ == sizeof(uint32_t)) {
    StoreRelaxed(static_cast<uint32_t*>(slot(id)), 0);
  } else {
    StoreRelaxed(static_cast<uint64_t*>(slot(id)), 0);
  }
  ScopedLock lock(lock_);
  LinkFree(id);
  ++removed_since_trim_;
}

// The free list is made anew with the lowest ids first, so that the high groups tend to empty.
void RootStorage::Trim() {
  ScopedLock lock(lock_);
  if (removed_since_trim_ < kSlotsPerCharge) return;
  removed_since_trim_ = 0;
  first_free_ = 0;
  const std::vector<RootId> earlier = std::exchange(discarded_groups_, {});
  auto next_earlier = earlier.begin();
  for (size_t group = DivideUp(limit(), kSlotsPerCharge); group-- > 0;) {
    const auto first = static_cast<RootId>(group * kSlotsPerCharge);
    if (next_earlier != earlier.end() && *next_earlier == first) {
      discarded_groups_.push_back(*next_earlier++);
      continue;
    }
    const RootId free_before_group = first_free_;
    size_t free_count = 0;
    for (RootId id = std::min<RootId>(first + kSlotsPerCharge, limit()); id-- > first;) {
      if (!IsFree(id)) continue;
      LinkFree(id);
      ++free_count;
    }
    if (free_count < kSlotsPerCharge) continue;
    first_free_ = free_before_group;
    DiscardPages(slot(first), kSlotsPerCharge * slot_size_);
    DiscardPages(states_ + first, kSlotsPerCharge * sizeof(uint32_t));
    discarded_groups_.push_back(first);
    account_.ReleaseReclaimed(ChargeFor(kSlotsPerCharge), MemoryUse::kCollector);
  }
}

bool RootStorage::FinishUnloading() {
  bool any = false;
  for (RootId id = 1, end = limit(); id < end; ++id) {
    if (LoadRelaxed(&states_[id]) != kDying) continue;
    CompareAndSwap(&states_[id], kDying, kUnloaded);
    any = true;
  }
  return any;
}

void RootStorage::SaveStates(std::span<uint32_t> to) const {
  std::ranges::replace_copy(std::span(states_, to.size()), to.begin(), StateOf(RootKind::kClass),
                            StateOf(RootKind::kStrong));
}

bool RootStorage::Restore(RootId limit, RootId first_free, const void* slots, const void* states) {
  ScopedLock lock(lock_);
  if (!EnsureCapacity(limit)) return false;
  std::memcpy(slot(0), slots, size_t{limit} * slot_size_);
  std::memcpy(states_, states, size_t{limit} * sizeof(uint32_t));
  first_free_ = first_free;
  limit_.store(limit, std::memory_order_release);
  return true;
}

}  // namespace gangway::gc
