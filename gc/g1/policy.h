#ifndef GANGWAY_GC_G1_POLICY_H_
#define GANGWAY_GC_G1_POLICY_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "gc/core/space/region_table.h"
#include "gc/g1/remembered_set.h"
#include "gc/heap_config.h"

namespace gangway::gc {

inline constexpr uint32_t kAges = 16;

// What a young or mixed pause did, and how long it took.
struct PauseStats {
  int64_t total_nanos = 0;
  // The part of that which grows with cards and survivors.
  int64_t variable_nanos = 0;
  // Summed over the workers.
  int64_t card_nanos = 0;
  int64_t copy_nanos = 0;
  // How much sooner one undisturbed worker would have been done; usually negative.
  int64_t sharing_loss_nanos = 0;
  size_t cards = 0;
  // Before the pause. Eden leaves out what was promoted in place.
  size_t eden_bytes = 0;
  size_t survivor_bytes = 0;
  // Of young objects, by their age before the pause.
  std::array<size_t, kAges> survived_by_age{};
  size_t copied_bytes = 0;
  size_t in_place_bytes = 0;
  size_t new_survivor_bytes = 0;
  size_t promoted_bytes = 0;
  size_t reclaimed_humongous_bytes = 0;
  bool failed = false;
};

// How the next young or mixed pause goes about its work.
struct PausePlan {
  std::vector<Region*> old_regions;
  uint32_t workers = 1;
  uint32_t tenuring_threshold = 0;
  size_t max_survivor_regions = 0;
  // Nearly all of eden has been surviving: make its regions old where they are.
  bool promote_in_place = false;
};

// A decaying mean, and how far samples stray above it.
class Estimate {
 public:
  explicit Estimate(double initial) : mean_(initial) {}

  void Add(double sample);
  double mean() const { return mean_; }
  double high() const { return mean_ + deviation_; }

 private:
  double mean_;
  double deviation_ = 0;
};

// Sizes eden, the collection set and the heap from measured costs. It changes
// only in pauses. In order, it aims for: no full collection, the pause goal,
// little memory, little time.
class G1Policy {
 public:
  G1Policy(const HeapConfig& config, RegionTable& regions, RememberedSets& remembered_sets,
           uint32_t max_workers);

  void SizeEden();
  // Whether eden may take one more region, given what the pause would have to do.
  bool CanGrowEden(size_t eden_regions, size_t queued_cards) const;
  // Whether `regions` more may go to humongous objects, after `bytes` since the last pause.
  bool CanAllocateHumongous(size_t bytes, size_t regions, size_t eden_regions) const;
  size_t eden_target_bytes() const { return eden_target_ * regions_.region_bytes(); }
  // The regions that the next pause copies into if all of eden survives.
  size_t WorstToSpace(size_t eden_regions) const;
  size_t RefinementThreshold() const;
  int64_t pause_goal_nanos() const { return static_cast<int64_t>(goal_nanos_); }
  bool FullPauseFitsGoal(size_t used_bytes) const;

  PausePlan PlanPause(size_t eden_regions, size_t queued_cards, bool starts_marking);
  void OnPause(const PauseStats& stats, size_t old_bytes);

  // `old_bytes` counts whole old and humongous regions.
  bool ShouldStartMarking(size_t old_bytes) const;
  void OnMarkingStarted();
  // After a cycle's cleanup, or a full collection.
  void OnMarked(size_t live_bytes, size_t old_bytes);
  void OnFullCollection(size_t live_bytes, size_t old_bytes);
  // Soft references go once live data has all but filled the heap.
  bool ShouldClearSoft() const;

  // Of a marked old region. The unused part of one that is being filled is no waste.
  bool IsWorthEvacuating(const Region& region, bool being_filled) const;
  // Orders the tracked regions by gain for their cost, and may drop the worst.
  void SetCandidates(const std::vector<Region*>& regions, bool tolerate_waste);
  size_t candidate_count() const { return candidates_.size(); }
  bool has_candidates() const { return !candidates_.empty(); }

  // So few regions are free that garbage must be reclaimed before going on.
  bool IsNearlyFull() const;
  // After a full collection: too little is free to go on for long.
  bool IsAllButFull() const;
  // Committed memory beyond this will not be needed soon.
  size_t WantedCommittedBytes() const;

 private:
  struct Candidate {
    Region* region;
    size_t live_bytes;
    double gain_per_nano;
  };

  size_t CapacityBytes() const;
  // Kept free for mixed pauses to copy into.
  size_t ReserveRegions() const;
  size_t Headroom() const;
  size_t MarkingTrigger() const;
  double SerialByteNanos() const;
  double CostOf(const Candidate& candidate) const;
  double ExpectedYoungBytes(size_t eden_regions) const;
  void ChooseOldRegions(PausePlan& plan, double budget_nanos, double young_bytes);
  void LearnCosts(const PauseStats& stats);
  void AdjustTenuring(const PauseStats& stats);

  const HeapConfig& config_;
  RegionTable& regions_;
  RememberedSets& remembered_sets_;
  const uint32_t max_workers_;
  const double goal_nanos_;

  // Costs are as if one worker did the work; pauses are planned with no gain from more.
  Estimate fixed_nanos_;
  Estimate card_nanos_;
  Estimate byte_nanos_;
  Estimate survival_{0.5};
  // The share of all time that pauses take.
  Estimate pause_share_{0};
  int64_t last_pause_end_;

  // Where processors are scarce, a worker that loses its own holds up the pause.
  // Then this many pauses go without the gang.
  uint32_t solo_pauses_ = 0;

  size_t eden_target_ = 0;
  // Eden grows towards what the pause goal allows only while pauses are frequent.
  size_t eden_wish_bytes_;
  size_t survivor_bytes_ = 0;
  uint32_t tenuring_threshold_;
  // Pauses left in which survivors go straight to old regions. Each time that
  // proves right, the next such run is twice as long.
  uint32_t direct_promotions_ = 0;
  uint32_t last_direct_run_ = 0;
  // Allocated since a pause last found much of eden or of the survivors dead.
  size_t dense_bytes_ = 0;
  uint32_t in_place_streak_ = 0;

  size_t live_bytes_ = 0;
  size_t old_bytes_ = 0;
  // What old regions held when the last cycle had reclaimed all it would.
  size_t settled_old_bytes_ = 0;
  // From the start of a marking to its first mixed pause.
  size_t old_bytes_at_marking_ = 0;
  size_t growth_while_marking_ = 0;
  // The best is last.
  std::vector<Candidate> candidates_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_POLICY_H_
