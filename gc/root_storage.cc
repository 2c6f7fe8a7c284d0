#include "gc/root_storage.h"

#include <cstring>
#include <mutex>

namespace gangway::gc {
namespace {

constexpr size_t kMaxSlots = size_t{1} << 25;
constexpr size_t kSlotsPerCharge = kPageBytes / sizeof(uint32_t);

}  // namespace

bool RootStorage::Reserve() {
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
      !account_.TryCharge(ChargeFor(capacity - capacity_))) {
    return false;
  }
  capacity_ = static_cast<RootId>(capacity);
  return true;
}

RootId RootStorage::Add(RootKind kind) {
  std::lock_guard lock(lock_);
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
  if (slot_size_ == sizeof(uint32_t)) {
    StoreRelaxed(static_cast<uint32_t*>(slot(id)), 0);
  } else {
    StoreRelaxed(static_cast<uint64_t*>(slot(id)), 0);
  }
  std::lock_guard lock(lock_);
  StoreRelaxed(&states_[id], first_free_ << kLinkShift);
  first_free_ = id;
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

bool RootStorage::Restore(RootId limit, RootId first_free, const void* slots, const void* states) {
  if (!EnsureCapacity(limit)) return false;
  std::memcpy(slot(0), slots, size_t{limit} * slot_size_);
  std::memcpy(states_, states, size_t{limit} * sizeof(uint32_t));
  first_free_ = first_free;
  limit_.store(limit, std::memory_order_release);
  return true;
}

}  // namespace gangway::gc
