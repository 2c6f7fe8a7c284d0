#include "gc/g1/g1_collected_heap.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/check.h"

namespace gangway::gc {

G1CollectedHeap::G1CollectedHeap(const HeapConfig& config, Host& host, MemoryAccount& account)
    : CollectedHeap(config, host, account),
      cards_(regions(), model(), account),
      remembered_sets_(regions(), account),
      policy_(this->config(), regions(), remembered_sets_, gang().total_workers()),
      periodic_gc_(*this),
      refinement_(*this) {}

G1CollectedHeap::~G1CollectedHeap() {
  Stop();
  OnDetach(own_mutator_);
}

SetupError G1CollectedHeap::Initialize() {
  const int shift = RegionShiftFor(std::min(config().max_bytes, account().limit()));
  const std::array tables{&cards_.card_table(), &cards_.offset_table(),
                          &remembered_sets_.table(shift), &compaction_table_};
  const SetupError error = InitializeRegions(shift, NarrowReference::kReach, tables);
  if (error != SetupError::kNone) return error;
  std::ranges::copy(boot_block_offsets(), cards_.offset_table().bytes);
  own_mutator_.heap = this;
  own_mutator_.heap_base = regions().base();
  own_mutator_.region_states = regions().states();
  OnAttach(own_mutator_);
  cycle_.emplace(*this);
  old_used_bytes_ = regions().OffsetOf(regions().boot_end());
  policy_.SizeEden();
  refinement_.set_threshold(policy_.RefinementThreshold());
  log().Info("Using G1");
  return SetupError::kNone;
}

void G1CollectedHeap::Stop() {
  StopThreads([this] {
    if (cycle_) cycle_->Stop();
    refinement_.Stop();
    prefaulter_.Stop();
  });
}

void G1CollectedHeap::OnAttach(Mutator& mutator) {
  mutator.card_bias = cards_.bias();
  mutator.field_region_shift =
      static_cast<uint8_t>(regions().region_shift() - NarrowReference::kShift);
}

void G1CollectedHeap::OnDetach(Mutator& mutator) {
  cards_.young_queue().Flush(mutator.young_card_buffer);
  cards_.dirty_queue().Flush(mutator.dirty_card_buffer);
}

HeapUsage G1CollectedHeap::Usage() {
  const size_t region_bytes = regions().region_bytes();
  const size_t eden_committed = eden_regions_ * region_bytes;
  const Region* current = alloc_region_.current();
  const size_t unused = current == nullptr ? 0 : region_bytes - current->used();
  const size_t eden = eden_committed - std::min(unused, eden_committed);
  const size_t young_committed = eden_committed + survivor_region_bytes_;
  // The boot image's objects lie outside the maximum, and count only while there is room in it.
  const size_t max = std::max(regions().ReachableBytes(), young_committed);
  const size_t old = std::min<size_t>(old_used_bytes_, max - young_committed);
  const size_t committed =
      std::clamp(regions().committed_bytes() + regions().OffsetOf(regions().boot_end()),
                 young_committed + old, max);
  return {.used = eden + survivor_bytes_ + old,
          .committed = committed,
          .max = max,
          .pool_count = 3,
          .pools = {{{"G1 Eden Space", eden, eden_committed, max},
                     {"G1 Survivor Space", survivor_bytes_, survivor_region_bytes_, max},
                     {"G1 Old Gen", old, committed - young_committed, max}}}};
}

void G1CollectedHeap::SetLiveBytesLevel(size_t bytes) {
  live_bytes_watch().set_level(bytes);
  if (bytes == 0 || Usage().used < bytes) return;
  RequestCycle(kLiveBytesCause);
  cycle_->Wake();
}

Object* G1CollectedHeap::TakePendingReferences(Mutator& self) {
  auto* head = static_cast<uint32_t*>(roots().slot(RootStorage::kPendingReferences));
  return NarrowReference::Decode(self.heap_base, __atomic_exchange_n(head, 0, __ATOMIC_ACQ_REL));
}

const char* G1CollectedHeap::RequestCycle(const char* cause) {
  cycle_request_ = cause;
  return cause;
}

void G1CollectedHeap::Collect(Mutator& self, CollectionKind kind, const char* cause) {
  TryCollect(self, kind, cause);
}

void G1CollectedHeap::CollectInShortPauses(Mutator& self, const char* cause) {
  if (policy_.FullPauseFitsGoal(Usage().used)) return Collect(self, cause);
  // A marking that is running already keeps what has died since it began.
  for (const uint64_t begun = markings_begun_; markings_begun_ == begun;) {
    if (!cycle_->AwaitEnd(self) || !EvacuateCandidates(self, cause) ||
        !TryCollect(self, CollectionKind::kStartCycle, cause)) {
      return;
    }
  }
  if (cycle_->AwaitEnd(self)) EvacuateCandidates(self, cause);
}

bool G1CollectedHeap::EvacuateCandidates(Mutator& self, const char* cause) {
  while (policy_.has_candidates()) {
    const size_t before = policy_.candidate_count();
    if (!TryCollect(self, CollectionKind::kMinor, cause) || policy_.candidate_count() >= before)
      return false;
  }
  return true;
}

bool G1CollectedHeap::TryCollect(Mutator& self, CollectionKind kind, const char* cause) {
  if (self.critical_depth != 0) return false;
  GcLocker::Claim claim(locker());
  if (!claim.Await(self)) return false;
  PausePermit permit(*this, &self, PausePermit::Mode::kUnlessCancelled);
  if (!permit.held() || host().IsCancelled(self)) return false;
  if (kind == CollectionKind::kStartCycle && cycle_->idle()) RequestCycle(cause);
  {
    Pause pause(permit, "", cause);
    if (kind >= CollectionKind::kFull) {
      FullPause(pause, kind == CollectionKind::kLastResort);
    } else {
      YoungPause(pause);
    }
    periodic_gc_.OnMutatorPause();
  }
  locker().Open();
  return true;
}

void G1CollectedHeap::RunDeferredCollection(Mutator& self) {
  PausePermit permit(*this, &self);
  // If it is open again, a stalled thread has collected meanwhile.
  if (!locker().owes_collection() || !locker().Close()) return;
  {
    Pause pause(permit, "", "GCLocker Initiated GC");
    YoungPause(pause);
    periodic_gc_.OnMutatorPause();
  }
  locker().Open();
}

void G1CollectedHeap::CollectInBackground(const char* cause) {
  PausePermit permit(*this, nullptr);
  if (!cycle_->idle() || (cycle_request() == nullptr && !policy_.has_candidates())) return;
  if (!locker().Close()) return;
  {
    Pause pause(permit, "", cause);
    YoungPause(pause);
  }
  locker().Open();
}

Region* G1CollectedHeap::TakeYoungRegion(RegionKind kind) {
  GW_ASSERT(kind == RegionKind::kEden || kind == RegionKind::kSurvivor);
  Region* region = regions().Take(kind);
  if (region == nullptr) return nullptr;
  cards_.SetAll(*region, kYoungCard);
  StoreRelaxed(regions().states() + region->index, kYoungBit);
  return region;
}

void G1CollectedHeap::MakeOld(Region& region) {
  AssertInPause();
  GW_ASSERT(region.is_regular());
  region.kind = RegionKind::kOld;
  regions().states()[region.index] = 0;
  cards_.SetAll(region, kCleanCard);
}

}  // namespace gangway::gc
