// G1's decisions: how large eden may grow, how a pause goes about its work, when a marking starts,
// and which old regions are worth copying. It predicts the length of a pause from the measured cost
// of earlier ones.
//
// Where its aims conflict, they come in this order: no full collection, the pause goal, little
// memory, little time. docs/g1.md gives the rules with their figures.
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
  // The part of total_nanos that grows with the cards and the survivors.
  int64_t variable_nanos = 0;
  // The time spent scanning cards and copying, summed over the workers.
  int64_t card_nanos = 0;
  int64_t copy_nanos = 0;
  // How much sooner one undisturbed worker would have been done; usually negative.
  int64_t sharing_loss_nanos = 0;
  size_t cards = 0;
  // The sizes before the pause. Eden's leaves out what was promoted in place.
  size_t eden_bytes = 0;
  size_t survivor_bytes = 0;
  // The bytes of young objects that survived, by their age before the pause.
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

// Its state changes only in pauses, so mutators read it without a lock.
class G1Policy {
 public:
  static constexpr size_t kFirstEdenBytes = 4 * kMiB;

  G1Policy(const HeapConfig& config, RegionTable& regions, RememberedSets& remembered_sets,
           uint32_t max_workers);

  void SizeEden();
  // Whether eden may take one more region, given what the pause would have to do.
  bool CanGrowEden(size_t eden_regions, size_t queued_cards) const;
  // Whether a humongous object may take this many regions, when others have taken `bytes` since the
  // last pause.
  bool CanAllocateHumongous(size_t bytes, size_t regions, size_t eden_regions) const;
  size_t eden_target_bytes() const { return eden_target_ * regions_.region_bytes(); }
  // The regions that the next pause copies into if all of eden survives.
  size_t WorstToSpace(size_t eden_regions) const;
  // How many dirty cards may be left for the next pause to scan.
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

  // Whether a marked old region is sparse enough to be a candidate. If it is still being filled,
  // its unused part does not count as garbage.
  bool IsWorthEvacuating(const Region& region, bool being_filled) const;
  // Makes these regions the candidates, ordered by the gain for the cost of copying them. With
  // `tolerate_waste` it drops the worst, for as long as their garbage adds up to little.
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
  // How far the old generation may grow beyond the live data before a marking starts.
  size_t Headroom() const;
  // The size of the old generation at which a marking starts.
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

  // Where processors are scarce, a worker that is descheduled holds up the whole pause. After such
  // a pause, this many more use only one worker.
  uint32_t solo_pauses_ = 0;

  size_t eden_target_ = 0;
  // A cap on eden, below what the pause goal allows. It rises only while pauses take much of the
  // time.
  size_t eden_cap_bytes_;
  size_t survivor_bytes_ = 0;
  uint32_t tenuring_threshold_;
  // The number of pauses left in which survivors go straight to old regions. Each time that proves
  // right, the next such streak is twice as long.
  uint32_t direct_promotions_ = 0;
  uint32_t last_direct_streak_ = 0;
  // The bytes allocated since a pause last found much of eden or of the survivors dead.
  size_t dense_bytes_ = 0;
  uint32_t in_place_streak_ = 0;

  size_t live_bytes_ = 0;
  size_t old_bytes_ = 0;
  // What old regions held when the last cycle had reclaimed all it would.
  size_t settled_old_bytes_ = 0;
  // The size of the old generation when the last marking started, and how much it has lately grown
  // during one.
  size_t old_bytes_at_marking_ = 0;
  size_t growth_while_marking_ = 0;
  // The best candidate is last.
  std::vector<Candidate> candidates_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_POLICY_H_
