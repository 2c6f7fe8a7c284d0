// Walks runs of compiled frames. jit/code/frames.h says how they lie.

#ifndef GANGWAY_JIT_TIER_RUNS_H_
#define GANGWAY_JIT_TIER_RUNS_H_

#include "interp/exec/upper_tier.h"
#include "jit/code/sites.h"
#include "jit/tier/records.h"

namespace gangway::jit {

// A compiled frame that is waiting at a site, or else the end of its run.
class Frame {
 public:
  explicit Frame(Bridge& bridge) : Frame(bridge.slots(), &bridge.return_address) {}

  bool is_end() const { return site_.kind == SiteKind::kEntry; }
  Frame Caller() const { return {base(), base() + kReturnSlot}; }

  const Site& site() const { return site_; }
  Slot* base() const { return top_ - site_.header().frame_slots; }
  Slot* top() const { return top_; }
  const uint8_t* return_address() const { return return_address_; }
  // Only the newest frame of a run has values in registers, which its bridge has saved.
  Slot& At(Location location) const {
    return IsRegister(location) ? reinterpret_cast<Bridge*>(top_)->registers[NumberOf(location)]
                                : base()[SlotOf(location)];
  }

  Method& method(const JavaThread& thread) const {
    return thread.Metadata<Method>(site_.header().method);
  }
  InstalledCode& code(const JavaThread& thread) const {
    return thread.Metadata<InstalledCode>(site_.header().installed);
  }
  // For the end of a run, whose site is in the code of its oldest frame.
  interp::UpperTier::RunStart StartOfRun(const JavaThread& thread) const {
    return {top_, method(thread).argument_slots};
  }

  bool is_marked() const { return AddressIn(*return_slot_) != return_address_; }
  // Has the frame exit as soon as it would go on.
  void Mark(const uint8_t* lazy_exit) const {
    top_->bits = std::bit_cast<uint64_t>(return_address_);
    return_slot_->bits = std::bit_cast<uint64_t>(lazy_exit);
  }

 private:
  static const uint8_t* AddressIn(Slot slot) { return std::bit_cast<const uint8_t*>(slot.bits); }

  Frame(Slot* top, Slot* return_slot)
      : top_(top),
        return_slot_(return_slot),
        return_address_(
            AddressIn(Site::RecordAt(AddressIn(*return_slot)) != nullptr ? *return_slot : *top)),
        site_(Site::RecordAt(return_address_)) {}

  Slot* top_;
  Slot* return_slot_;
  const uint8_t* return_address_;
  Site site_;
};

inline Bridge& BridgeAt(Slot* slots) { return *reinterpret_cast<Bridge*>(slots); }

// The thread is the caller, or is not running.
void ForEachCompiledFrame(const JavaThread& thread, absl::FunctionRef<void(const Frame&)> visit);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_RUNS_H_
