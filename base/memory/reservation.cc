#include "base/memory/reservation.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "base/check.h"

namespace gangway {
namespace {

// Linux allows a process 65,530 mappings, and growing ranges cost a VM twenty instead of eight. So
// beyond this many reservations, of which a VM has three, the rest are committed whole, unless the
// host has limited what is committed. The first few grow in any case, so that a host can still
// lock all its memory, or limit it, after it has made its VM.
constexpr size_t kMaxGrowingReservations = 12;
constinit std::atomic<size_t> growing_reservations{0};

}  // namespace

bool GrowingRange::Grow(size_t bytes) {
  // Committing ahead keeps the calls few, and each one stalls the process's page faults.
  constexpr size_t kLeastStepBytes = 64 * kKiB;
  const size_t needed = std::min(AlignUp(bytes, kPageBytes), capacity_);
  if (needed <= committed_) return true;
  const size_t ample = std::min(AlignUp(needed + committed_ / 4, kLeastStepBytes), capacity_);
  for (const size_t end : {ample, needed}) {
    if (!CommitPages(start_ + committed_, end - committed_)) continue;
    committed_ = end;
    return true;
  }
  return false;
}

Reservation::~Reservation() {
  if (mapping_ != nullptr) UnmapPages(mapping_, mapped_bytes_);
  if (grows_) --growing_reservations;
}

bool Reservation::Reserve(size_t bytes, size_t alignment) {
  GW_ASSERT(mapping_ == nullptr && "a Reservation is reserved once");
  mapped_bytes_ = bytes + alignment - kPageBytes;
  // Linux would align a mapping of whole huge pages, and so leave a gap beside it. Without gaps,
  // neighbours count as one of the process's mappings.
  if (mapped_bytes_ % kHugePageBytes == 0) mapped_bytes_ += kPageBytes;
  mapping_ = ReservePages(mapped_bytes_);
  if (mapping_ == nullptr) return false;
  start_ = mapping_ + -reinterpret_cast<uintptr_t>(mapping_) % alignment;
  return true;
}

bool Reservation::ReserveAndCommit(size_t bytes) {
  return Reserve(bytes, kPageBytes) && CommitPages(mapping_, mapped_bytes_);
}

bool Reservation::ReserveForGrowth(size_t bytes, size_t alignment) {
  if (!Reserve(bytes, alignment)) return false;
  grows_ = growing_reservations < kMaxGrowingReservations || IsDataLimited() ||
           !CommitPages(mapping_, mapped_bytes_);
  if (grows_) ++growing_reservations;
  return true;
}

}  // namespace gangway
