#include "gc/g1/policy.h"

#include <algorithm>
#include <cmath>

#include "base/os/clock.h"

namespace gangway::gc {
namespace {

// Predictions aim at this share of the goal, since they err.
constexpr double kGoalShare = 0.6;
// However long the rest of a pause takes, copying gets this share of the goal, or pauses would make
// no progress.
constexpr double kLeastCopyShare = 0.25;
// Waking another worker pays for this much work.
constexpr double kNanosPerWorker = 250 * kMicrosecond;

// Copying the smallest objects costs this much, and any eden may be full of them.
constexpr double kWorstByteNanos = 1.1;
// Samples above these come from the scheduler, and not from the work.
constexpr double kMaxByteNanos = 3;
constexpr double kMaxCardNanos = 600;

constexpr size_t kLeastEdenBytes = 512 * kKiB;
// Eden grows while pauses take more than the first share of the time, and shrinks below the second.
constexpr double kBusyShare = 0.01;
constexpr double kQuietShare = 0.002;
constexpr size_t kMinHeadroomBytes = 24 * kMiB;
// Old regions may hold this much garbage for each live byte.
constexpr double kHeadroomPerLiveByte = 0.4;

double Real(size_t value) { return static_cast<double>(value); }
double Real(int64_t value) { return static_cast<double>(value); }
size_t Whole(double value) { return static_cast<size_t>(std::max(value, 0.0)); }
size_t Minus(size_t a, size_t b) { return a - std::min(a, b); }

}  // namespace

void Estimate::Add(double sample) {
  constexpr double kWeight = 0.25;
  deviation_ += kWeight * (std::abs(sample - mean_) - deviation_);
  mean_ += kWeight * (sample - mean_);
}

G1Policy::G1Policy(const HeapConfig& config, RegionTable& regions, RememberedSets& remembered_sets,
                   uint32_t max_workers)
    : config_(config),
      regions_(regions),
      remembered_sets_(remembered_sets),
      max_workers_(max_workers),
      goal_nanos_(Real(std::max(config.max_pause_millis, 1U) * kMillisecond)),
      fixed_nanos_(100 * kMicrosecond),
      card_nanos_(150),
      byte_nanos_(kWorstByteNanos),
      last_pause_end_(NowNanos()),
      eden_cap_bytes_(kFirstEdenBytes),
      tenuring_threshold_(std::min(config.max_tenuring_threshold, kAges - 1)) {}

size_t G1Policy::CapacityBytes() const {
  return (regions_.used_count() + regions_.AvailableCount()) * regions_.region_bytes();
}

double G1Policy::SerialByteNanos() const { return std::max(byte_nanos_.high(), kWorstByteNanos); }

double G1Policy::ExpectedYoungBytes(size_t eden_regions) const {
  return std::min(survival_.high(), 1.0) * Real(eden_regions * regions_.region_bytes()) +
         Real(survivor_bytes_);
}

void G1Policy::SizeEden() {
  constexpr size_t kLeastEdensPerHeap = 6;
  size_t bytes = config_.young_bytes;
  if (bytes == 0) {
    double budget =
        std::max(kGoalShare * goal_nanos_ - fixed_nanos_.mean(), kLeastCopyShare * goal_nanos_);
    if (has_candidates()) budget /= 2;
    bytes = Minus(Whole(budget / SerialByteNanos()), survivor_bytes_);
    bytes = std::min({bytes, eden_cap_bytes_, CapacityBytes() / kLeastEdensPerHeap});
  }
  eden_target_ = std::max<size_t>(bytes / regions_.region_bytes(), 1);
}

bool G1Policy::CanGrowEden(size_t eden_regions, size_t queued_cards) const {
  // All of the young generation must have somewhere to go.
  const size_t young_regions =
      eden_regions + 1 + DivideUp(survivor_bytes_, regions_.region_bytes());
  if (regions_.AvailableCount() <= young_regions + ReserveRegions()) return false;
  if (eden_regions >= eden_target_) return false;
  if (eden_regions == 0 || config_.young_bytes != 0) return true;
  const double nanos = Real(queued_cards) * card_nanos_.high() +
                       ExpectedYoungBytes(eden_regions + 1) * byte_nanos_.high();
  // A program that allocates slowly, such as one tenant among many, is better served by a pause
  // than by more memory, as long as pauses take next to none of its time.
  if (eden_regions * regions_.region_bytes() >= kLeastEdenBytes &&
      fixed_nanos_.mean() + nanos < kQuietShare * Real(NowNanos() - last_pause_end_)) {
    return false;
  }
  return nanos < kGoalShare * goal_nanos_ * (has_candidates() ? 0.6 : 1);
}

bool G1Policy::CanAllocateHumongous(size_t bytes, size_t regions, size_t eden_regions) const {
  if (regions_.AvailableCount() < regions + WorstToSpace(eden_regions)) return false;
  return bytes == 0 || bytes + regions * regions_.region_bytes() <= 2 * eden_target_bytes();
}

size_t G1Policy::WorstToSpace(size_t eden_regions) const {
  double bytes = Real(eden_regions * regions_.region_bytes() + survivor_bytes_);
  if (has_candidates()) bytes += kGoalShare * goal_nanos_ / 2 / byte_nanos_.high();
  return DivideUp(Whole(bytes), regions_.region_bytes()) + 1;
}

size_t G1Policy::RefinementThreshold() const {
  constexpr double kDirtyCardShare = 0.05;
  return Whole(kDirtyCardShare * goal_nanos_ / card_nanos_.high());
}

bool G1Policy::FullPauseFitsGoal(size_t used_bytes) const {
  return Real(used_bytes) * kMaxByteNanos < goal_nanos_;
}

double G1Policy::CostOf(const Candidate& candidate) const {
  return Real(candidate.live_bytes) * byte_nanos_.high() +
         Real(remembered_sets_.Of(candidate.region->index)->cards().size()) * card_nanos_.high();
}

PausePlan G1Policy::PlanPause(size_t eden_regions, size_t queued_cards, bool starts_marking) {
  // Dead objects in a promoted region keep others alive, so the sample can mislead for a while.
  constexpr uint32_t kMaxInPlaceStreak = 7;
  constexpr size_t kMinInPlaceRegions = 3;
  // This is more than most structures take that are built only to be dropped.
  constexpr size_t kMinDenseBytes = 12 * kMiB;
  PausePlan plan;
  plan.promote_in_place = dense_bytes_ >= kMinDenseBytes && eden_regions >= kMinInPlaceRegions &&
                          in_place_streak_ < kMaxInPlaceStreak;
  in_place_streak_ = plan.promote_in_place ? in_place_streak_ + 1 : 0;
  const bool promote_all = starts_marking || plan.promote_in_place || direct_promotions_ != 0;
  plan.tenuring_threshold = promote_all ? 0 : tenuring_threshold_;
  plan.max_survivor_regions = eden_target_ / 2;

  const double young_bytes = ExpectedYoungBytes(eden_regions);
  const double nanos = fixed_nanos_.mean() + Real(queued_cards) * card_nanos_.high() +
                       young_bytes * byte_nanos_.high();
  if (has_candidates()) ChooseOldRegions(plan, kGoalShare * goal_nanos_ - nanos, young_bytes);
  const bool all_workers = !plan.old_regions.empty() || config_.stress_interval != 0;
  plan.workers = all_workers ? max_workers_
                             : static_cast<uint32_t>(std::clamp<size_t>(
                                   Whole(nanos / kNanosPerWorker), 1, max_workers_));
  if (solo_pauses_ != 0) {
    --solo_pauses_;
    if (nanos < goal_nanos_ && config_.stress_interval == 0) plan.workers = 1;
  }
  return plan;
}

void G1Policy::ChooseOldRegions(PausePlan& plan, double budget_nanos, double young_bytes) {
  // Each destination may leave a region part empty.
  const size_t spare_regions = young_bytes == 0 ? 0 : 2;
  double room =
      Real(Minus(regions_.AvailableCount(), spare_regions) * regions_.region_bytes()) - young_bytes;
  // However long the young part takes, the pause must reclaim something.
  budget_nanos = std::max(budget_nanos, kLeastCopyShare * goal_nanos_);
  for (; has_candidates(); candidates_.pop_back()) {
    const Candidate& candidate = candidates_.back();
    if (remembered_sets_.Of(candidate.region->index)->overflowed()) {
      remembered_sets_.Untrack(*candidate.region);
      continue;
    }
    budget_nanos -= CostOf(candidate);
    room -= Real(candidate.live_bytes);
    if (room < 0 || (budget_nanos < 0 && !plan.old_regions.empty())) return;
    plan.old_regions.push_back(candidate.region);
  }
}

void G1Policy::LearnCosts(const PauseStats& stats) {
  constexpr size_t kMinCardSample = 200;
  // A small sample says little, so each is blended with this much at the assumed cost.
  constexpr double kAssumedBytes = 512 * kKiB;
  if (stats.cards >= kMinCardSample) {
    card_nanos_.Add(std::min(Real(stats.card_nanos) / Real(stats.cards), kMaxCardNanos));
  }
  constexpr double kTolerableLoss = 0.1;
  constexpr uint32_t kSoloPauses = 64;
  if (Real(stats.sharing_loss_nanos) > kTolerableLoss * goal_nanos_) solo_pauses_ = kSoloPauses;
  if (stats.failed) return;
  byte_nanos_.Add(std::min((Real(stats.copy_nanos) + kAssumedBytes * kWorstByteNanos) /
                               (Real(stats.copied_bytes) + kAssumedBytes),
                           kMaxByteNanos));
  if (stats.in_place_bytes == 0) {
    fixed_nanos_.Add(std::min(Real(stats.total_nanos - stats.variable_nanos), goal_nanos_));
  }
}

void G1Policy::AdjustTenuring(const PauseStats& stats) {
  constexpr double kLongLivedShare = 0.75;
  constexpr uint32_t kLongestDirectStreak = 64;
  constexpr size_t kEdenPerSurvivor = 4;
  constexpr size_t kEdenPerCheapSurvivor = 32;
  const uint32_t max_threshold = std::min(config_.max_tenuring_threshold, kAges - 1);
  size_t kept = 0;
  for (tenuring_threshold_ = 0; tenuring_threshold_ < max_threshold;) {
    kept += stats.survived_by_age[tenuring_threshold_++];
    if (kept > eden_target_bytes() / kEdenPerSurvivor) break;
  }
  // Where most of what survives once survives again, a second copy is wasted.
  size_t survived_again = 0;
  for (uint32_t age = 1; age < kAges; ++age) survived_again += stats.survived_by_age[age];
  if (direct_promotions_ != 0) --direct_promotions_;
  if (stats.survivor_bytes <= eden_target_bytes() / kEdenPerCheapSurvivor) return;
  if (Real(survived_again) < kLongLivedShare * Real(stats.survivor_bytes)) {
    last_direct_streak_ = 0;
    dense_bytes_ = 0;
  } else if (stats.survived_by_age[1] > eden_target_bytes() / kEdenPerCheapSurvivor) {
    direct_promotions_ = last_direct_streak_ =
        std::clamp(2 * last_direct_streak_, 1U, kLongestDirectStreak);
  }
}

void G1Policy::OnPause(const PauseStats& stats, size_t old_bytes) {
  constexpr double kDenseShare = 0.92;
  LearnCosts(stats);
  AdjustTenuring(stats);
  if (stats.eden_bytes >= regions_.region_bytes() / 2) {
    const double survival = Real(stats.survived_by_age[0]) / Real(stats.eden_bytes);
    survival_.Add(survival);
    dense_bytes_ =
        survival > kDenseShare ? dense_bytes_ + stats.eden_bytes + stats.in_place_bytes : 0;
  }
  survivor_bytes_ = stats.new_survivor_bytes;
  if (old_bytes < old_bytes_ || has_candidates()) {
    settled_old_bytes_ = std::min(settled_old_bytes_, old_bytes);
  }
  old_bytes_ = old_bytes;

  const int64_t now = NowNanos();
  pause_share_.Add(Real(stats.total_nanos) / Real(std::max<int64_t>(now - last_pause_end_, 1)));
  last_pause_end_ = now;
  if (pause_share_.mean() > kBusyShare) {
    eden_cap_bytes_ = std::max(eden_cap_bytes_, std::min(2 * eden_target_bytes(), 2 * Headroom()));
  } else if (pause_share_.mean() < kQuietShare) {
    eden_cap_bytes_ = std::max(eden_cap_bytes_ / 2, kFirstEdenBytes);
  }
  SizeEden();
}

size_t G1Policy::Headroom() const {
  return std::max(Whole(kHeadroomPerLiveByte * Real(live_bytes_)), kMinHeadroomBytes);
}

size_t G1Policy::MarkingTrigger() const {
  // A marking must end before the heap is full, even if it takes longer than the last.
  const size_t capacity = CapacityBytes();
  const size_t reserve = std::max(2 * growth_while_marking_, capacity / 5) + eden_target_bytes();
  return std::min(std::max(live_bytes_ + Headroom(), config_.initial_bytes / 2),
                  Minus(capacity, reserve));
}

bool G1Policy::ShouldStartMarking(size_t old_bytes) const {
  // A marking finds nothing new unless old regions have grown since the last.
  const size_t step = std::min(Headroom(), Minus(CapacityBytes(), settled_old_bytes_)) / 4;
  return old_bytes >= MarkingTrigger() && old_bytes > settled_old_bytes_ + step;
}

void G1Policy::OnMarkingStarted() { old_bytes_at_marking_ = old_bytes_; }

void G1Policy::OnMarked(size_t live_bytes, size_t old_bytes) {
  growth_while_marking_ =
      std::max(Minus(old_bytes_, old_bytes_at_marking_), growth_while_marking_ / 2);
  live_bytes_ = live_bytes;
  // What was promoted meanwhile has not been looked at, and counts as growth.
  settled_old_bytes_ = std::min(old_bytes, old_bytes_at_marking_);
  old_bytes_ = old_bytes;
  SizeEden();
}

void G1Policy::OnFullCollection(size_t live_bytes, size_t old_bytes) {
  candidates_.clear();
  survivor_bytes_ = 0;
  dense_bytes_ = 0;
  old_bytes_at_marking_ = old_bytes_ = old_bytes;
  OnMarked(live_bytes, old_bytes);
}

bool G1Policy::ShouldClearSoft() const {
  constexpr double kPressureShare = 0.8;
  return Real(live_bytes_) > kPressureShare * Real(CapacityBytes());
}

bool G1Policy::IsWorthEvacuating(const Region& region, bool being_filled) const {
  const size_t unused = being_filled ? regions_.region_bytes() - region.used() : 0;
  const size_t live_bytes = region.marked_bytes + unused;
  const bool tight = live_bytes_ + Headroom() / 2 > MarkingTrigger();
  return Real(live_bytes) < (tight ? 0.92 : 0.8) * Real(regions_.region_bytes());
}

void G1Policy::SetCandidates(const std::vector<Region*>& regions, bool tolerate_waste) {
  for (Region* region : regions) {
    Candidate candidate{region, region->marked_bytes, 0};
    candidate.gain_per_nano =
        Real(regions_.region_bytes() - candidate.live_bytes) / (CostOf(candidate) + 1);
    candidates_.push_back(candidate);
  }
  std::ranges::sort(candidates_, {}, &Candidate::gain_per_nano);
  if (!tolerate_waste) return;
  constexpr size_t kRoomPerWaste = 16;
  const size_t room = std::min(Headroom(), regions_.AvailableCount() * regions_.region_bytes());
  size_t waste = 0;
  auto kept = candidates_.begin();
  for (; kept != candidates_.end(); ++kept) {
    waste += regions_.region_bytes() - kept->live_bytes;
    if (waste > room / kRoomPerWaste) break;
    remembered_sets_.Untrack(*kept->region);
  }
  candidates_.erase(candidates_.begin(), kept);
}

size_t G1Policy::ReserveRegions() const {
  constexpr size_t kHeapPerReserve = 25;
  return std::max<size_t>(CapacityBytes() / regions_.region_bytes() / kHeapPerReserve, 4);
}

bool G1Policy::IsNearlyFull() const { return regions_.AvailableCount() <= ReserveRegions(); }

bool G1Policy::IsAllButFull() const {
  constexpr size_t kHeapPerLeastFree = 50;
  const size_t available = regions_.AvailableCount();
  return available <= (regions_.used_count() + available) / kHeapPerLeastFree;
}

size_t G1Policy::WantedCommittedBytes() const {
  return std::max(std::max(MarkingTrigger(), old_bytes_) + 2 * eden_target_bytes(),
                  config_.initial_bytes);
}

}  // namespace gangway::gc
