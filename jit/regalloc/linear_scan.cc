// Pieces are taken in order of their start. Each gets a register that is free for as long as
// possible, and is split where that register is needed by another or destroyed by a call. If none
// is free, the value whose next use is furthest goes to the frame until then.
//
// A piece that has a register is "active" while the scan is within one of its ranges, and
// "inactive" in the gaps between them, where others may use that register.

#include <array>

#include "jit/regalloc/allocation.h"

namespace gangway::jit {
namespace {

constexpr int kNever = INT32_MAX;
// Until AddMoves has given out the slots.
constexpr Location kInFrame = Location::kFirstSlot;

int FirstFrom(const List<int>& positions, int position) {
  const int* found = std::lower_bound(positions.begin(), positions.end(), position);
  return found != positions.end() ? *found : kNever;
}

int NextUse(const Piece& piece, int position) {
  const int use = FirstFrom(piece.lifetime->uses, position);
  return use < piece.to ? use : kNever;
}

std::span<const Lifetime::Range> RangesOf(const Piece& piece) {
  return std::span(piece.lifetime->ranges).subspan(piece.next_range);
}

class Scanner {
 public:
  Scanner(const Graph& graph, const RegisterRules& rules, Allocation& allocation)
      : graph_(graph), zone_(graph.zone()), rules_(rules), all_(allocation) {
    const auto cold = std::ranges::find_if(graph.blocks, &Block::is_cold);
    cold_start_ = cold != graph.blocks.end() ? all_[*cold].from : kNever;
  }

  void Run() {
    for (Lifetime* lifetime : all_.values) {
      lifetime->first =
          zone_.New<Piece>(lifetime, lifetime->ranges[0].from, lifetime->ranges.back().to);
      Enqueue(lifetime->first);
    }
    while (!waiting_.empty()) {
      std::ranges::pop_heap(waiting_, ComesLater);
      Piece* piece = waiting_.TakeLast();
      AdvanceTo(piece->from);
      Allocate(piece);
    }
  }

 private:
  using PerRegister = std::array<int, kRegisters>;

  // Of pieces that start together, the one that is needed first chooses first.
  static bool ComesLater(const Piece* x, const Piece* y) {
    if (x->from != y->from) return x->from > y->from;
    return NextUse(*x, x->from) > NextUse(*y, y->from);
  }

  void Enqueue(Piece* piece) {
    piece->location = Location::kNone;
    waiting_.Add(zone_, piece);
    std::ranges::push_heap(waiting_, ComesLater);
  }

  void AdvanceTo(int position) {
    zone_.Spend(16 + 2 * held_.size());
    held_.RemoveIf([&](Piece* piece) {
      if (piece->to <= position || !IsRegister(piece->location)) return true;
      while (RangesOf(*piece)[0].to <= position) ++piece->next_range;
      return false;
    });
  }

  static bool IsActive(const Piece& piece, int position) {
    return RangesOf(piece)[0].from <= position;
  }

  int FirstOverlap(const Piece& x, const Piece& y, int limit) {
    const std::span<const Lifetime::Range> xs = RangesOf(x);
    const std::span<const Lifetime::Range> ys = RangesOf(y);
    limit = std::min({limit, x.to, y.to});
    for (size_t i = 0, j = 0; i < xs.size() && j < ys.size(); ++(xs[i].to < ys[j].to ? i : j)) {
      zone_.Spend(1);
      const int start = std::max({xs[i].from, ys[j].from, y.from});
      if (start >= limit) break;
      if (start < std::min(xs[i].to, ys[j].to)) return start;
    }
    return kNever;
  }

  int FirstCallIn(const Piece& piece, const List<int>& calls) {
    for (const Lifetime::Range& range : RangesOf(piece)) {
      zone_.Spend(2);
      const int call = FirstFrom(calls, std::max(range.from, piece.from));
      if (call >= piece.to) break;
      if (call < range.to) return call;
    }
    return kNever;
  }

  size_t IndexOfBlockAt(int position) const {
    const auto after = std::ranges::upper_bound(
        graph_.blocks, position, {}, [&](const Block* block) { return all_[block].from; });
    return after - graph_.blocks.begin() - 1;
  }

  // The start of the outermost loop around `position` that begins after `earliest`, or else
  // `position`. A move there is made once, before the loop.
  int OutOfLoops(int earliest, int position) const {
    const Block* block = graph_.blocks[IndexOfBlockAt(position)];
    if (block->is_cold) return position;
    for (const Loop* loop = block->loop; loop != nullptr && all_[loop->header].from > earliest;
         loop = loop->outer)
      position = all_[loop->header].from;
    return position;
  }

  // Gives the part from `position` on, which begins where the value is next live.
  Piece* Split(Piece* piece, int position) {
    GW_ASSERT(position < piece->to);
    if (position <= piece->from) return piece;
    const List<Lifetime::Range>& ranges = piece->lifetime->ranges;
    const auto* range = std::ranges::upper_bound(ranges, position, {}, &Lifetime::Range::to);
    piece->next = zone_.New<Piece>(piece->lifetime, std::max(position, range->from), piece->to,
                                   Location::kNone, static_cast<uint32_t>(range - ranges.begin()),
                                   piece->next);
    piece->to = range->from < position ? position : range[-1].to;
    return piece->next;
  }

  // The value must be out of its register at `position`, and stays so until it is needed again.
  void Spill(Piece* piece, int position) {
    const List<int>& uses = piece->lifetime->uses;
    const int* next = std::lower_bound(uses.begin(), uses.end(), position);
    const int use = NextUse(*piece, position);
    const int last_use = std::max(next != uses.begin() ? next[-1] : -1, piece->from - 1);
    Piece* spilled = Split(piece, OutOfLoops(last_use, position));
    spilled->location = kInFrame;
    if (use == kNever) return;

    const int* call = std::lower_bound(all_.calls.begin(), all_.calls.end(), use);
    const int earliest = std::max(position, call != all_.calls.begin() ? call[-1] : 0);
    GW_ASSERT((use & ~3) > position);
    Enqueue(Split(spilled, OutOfLoops(earliest, use & ~3)));
  }

  void Allocate(Piece* piece) {
    const uint32_t usable =
        IsFloating(piece->lifetime->value->type) ? rules_.floating : rules_.general;
    const int first_use = NextUse(*piece, piece->from);
    const int call = FirstCallIn(*piece, all_.calls);
    const int java_call = call != kNever ? FirstCallIn(*piece, all_.java_calls) : kNever;
    // A register is of no use to a value that must leave it before it is read.
    const int loss = (usable & rules_.kept_by_leaves) != 0 ? java_call : call;
    if (loss < first_use && (loss < cold_start_ || piece->from >= cold_start_))
      return Spill(piece, piece->from);

    PerRegister until_call{};
    for (int i = 0; i < kRegisters; ++i) {
      if ((usable >> i & 1) != 0)
        until_call[i] = (rules_.kept_by_leaves >> i & 1) != 0 ? java_call : call;
    }
    PerRegister free_until = until_call;
    for (const Piece* other : held_) {
      int& until = free_until[NumberOf(other->location)];
      if (until != 0)
        until = IsActive(*other, piece->from)
                    ? 0
                    : std::min(until, FirstOverlap(*other, *piece, until));
    }
    int chosen = ChooseFree(*piece, free_until);
    int until = free_until[chosen];
    if (until <= piece->from) {
      chosen = Evict(piece, usable, first_use);
      if (chosen < 0) return Spill(piece, piece->from);
      until = until_call[chosen];
    }

    Lifetime& lifetime = *piece->lifetime;
    lifetime.wish = piece->location = static_cast<Location>(chosen);
    if (lifetime.phi != nullptr && lifetime.phi->wish == Location::kNone)
      lifetime.phi->wish = lifetime.wish;
    held_.Add(zone_, piece);
    if (until >= piece->to) return;
    if (until % 4 == 2) return Spill(piece, until);
    Enqueue(Split(piece, until));
  }

  int ChooseFree(const Piece& piece, const PerRegister& free_until) const {
    // Lasting through cold code is not worth a move in warm code.
    const int end = piece.from < cold_start_ ? std::min(piece.to, cold_start_) : piece.to;
    const int longest = std::ranges::max(free_until);
    const int enough = std::max(std::min(longest, end), piece.from + 1);

    const Lifetime& lifetime = *piece.lifetime;
    const Node& value = *lifetime.value;
    std::array<Location, 3> wishes = {Location::kNone, lifetime.wish, Location::kNone};
    if (lifetime.phi != nullptr) wishes[0] = lifetime.phi->wish;
    if (&piece != lifetime.first) {
      std::swap(wishes[0], wishes[1]);
    } else if ((value.kind == Kind::kArithmetic || value.kind == Kind::kMachine)) {
      wishes[2] = all_.LocationAt(value.input(0), all_[&value].position + 1);
    }
    for (const Location wish : wishes) {
      if (IsRegister(wish) && free_until[NumberOf(wish)] >= enough) return NumberOf(wish);
    }
    // The tightest fit leaves the better registers to values that need them.
    const int wanted = std::min(longest, piece.to);
    int best = 0;
    for (int i = 1; i < kRegisters; ++i) {
      if (free_until[i] >= wanted &&
          (free_until[best] < wanted || free_until[i] < free_until[best]))
        best = i;
    }
    return best;
  }

  // Frees the register whose holders are needed last. Negative if they are needed before `piece`.
  int Evict(const Piece* piece, uint32_t usable, int first_use) {
    const int position = piece->from;
    auto is_in_the_way = [&](const Piece* other) {
      return (usable >> NumberOf(other->location) & 1) != 0 &&
             (IsActive(*other, position) || FirstOverlap(*other, *piece, kNever) != kNever);
    };
    PerRegister next_use{};
    for (int i = 0; i < kRegisters; ++i) next_use[i] = (usable >> i & 1) != 0 ? kNever : -1;
    for (const Piece* other : held_) {
      int& use = next_use[NumberOf(other->location)];
      if (is_in_the_way(other)) use = std::min(use, NextUseInLoop(*other, position));
    }
    const auto chosen = static_cast<int>(std::ranges::max_element(next_use) - next_use.begin());
    if (next_use[chosen] <= first_use) return -1;

    for (Piece* other : held_) {
      if (NumberOf(other->location) != chosen || !is_in_the_way(other)) continue;
      if (IsActive(*other, position)) {
        Spill(other, position);
      } else {
        Enqueue(Split(other, position));
      }
    }
    return chosen;
  }

  // A value that the loop has used already is needed again in its next turn.
  int NextUseInLoop(const Piece& piece, int position) const {
    const int use = NextUse(piece, position);
    const Block* block = graph_.blocks[IndexOfBlockAt(position)];
    if (block->loop == nullptr || block->is_cold) return use;
    const int end = all_[block->loop->latch()].to;
    // A block that reaches the latch only through cold code may lie after it.
    const bool is_used_again =
        end > position + 4 && piece.lifetime->ranges.back().to >= end &&
        FirstFrom(piece.lifetime->uses, all_[block->loop->header].from) < position;
    return is_used_again ? std::min(use, end) : use;
  }

  const Graph& graph_;
  Zone& zone_;
  const RegisterRules& rules_;
  Allocation& all_;
  int cold_start_;
  List<Piece*> waiting_;  // A heap.
  List<Piece*> held_;     // Those that are active or inactive.
};

}  // namespace

void ScanLinearly(const Graph& graph, const RegisterRules& rules, Allocation& allocation) {
  Scanner(graph, rules, allocation).Run();
}

}  // namespace gangway::jit
