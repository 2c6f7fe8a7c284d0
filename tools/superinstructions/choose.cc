// Chooses the interpreter's superinstructions from traces of real programs:
//
//   tools=build/tools/superinstructions
//   ninja -C build tools/superinstructions/{gangway_trace,choose_superinstructions}
//   export GANGWAY_TRACE=$(mktemp -d)
//   for set in libraries more-libraries; do
//     python3 tests/java/compare.py --launcher $tools/gangway_trace --set $set
//   done
//   $tools/choose_superinstructions $GANGWAY_TRACE/* > interp/isa/superinstructions.inc
//
// A trace counts stretches of instructions (tracing_handlers.cc), and each trace weighs the same.
// The choice is greedy. Each round takes the candidates that would save most, given those already
// taken, under the cost model of interp/isa/superinstructions.h.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "interp/isa/superinstructions.h"

namespace gangway::interp {

// Steps are ordered by name, so that the output does not depend on the order of op_list.h.
static auto operator<=>(const Step& x, const Step& y) {
  return std::pair(InfoOf(x.op).name, x.forwarded) <=> std::pair(InfoOf(y.op).name, y.forwarded);
}
static bool operator==(const Step& x, const Step& y) { return (x <=> y) == 0; }

namespace {

constexpr size_t kWanted = 800;
constexpr size_t kPicksPerRound = 24;
// A stretch that makes up less of its program than this is left out.
constexpr double kSmallestShare = 5e-5;
// Other programs share the idioms of the traced ones, but not their hot spots. So a stretch's share
// is raised to this power, which makes the hot spots count for less.
constexpr double kFlattening = 0.5;
constexpr double kWeightOfAnalogue = 0.5;
// These are rare, or slow anyway, or not in the place where the trace saw them.
constexpr Op kNeverJoined[] = {Op::kLink, Op::kMigrate,    Op::kCount,
                               Op::kExit, Op::kCheckStack, Op::kTryLeaf};

using Steps = std::vector<Step>;
// What a candidate would save, in whole numbers, so that the order of adding does not matter.
using Gains = std::map<Steps, int64_t>;

Op OpNamed(std::string_view name) {
  const auto* found = std::ranges::find(kOpInfo, name, &OpInfo::name);
  if (found == kOpInfo.end()) {
    std::cerr << "There is no op named '" << name << "'. Make the traces again.\n";
    std::exit(1);
  }
  return static_cast<Op>(found - kOpInfo.begin());
}

int Cost(const Steps& steps) {
  Superinstruction padded;
  std::ranges::copy(steps, padded.begin());
  return CostOf(padded);
}

std::map<Steps, uint64_t> ReadTrace(const char* path) {
  std::ifstream file(path);
  if (!file) {
    std::cerr << "Cannot read " << path << "\n";
    std::exit(1);
  }
  std::map<Steps, uint64_t> counts;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    uint64_t count = 0;
    words >> count;
    Steps stretch;
    for (std::string word; words >> word;) {
      stretch.push_back(
          {OpNamed(word.substr(0, word.find(':'))), static_cast<uint8_t>(word.back() - '0')});
    }
    counts[stretch] += count;
  }
  return counts;
}

bool IsOnDoubles(const Step& step) {
  return InfoOf(step.op).name.ends_with("D") || InfoOf(step.op).name.ends_with("DK");
}

// The traced libraries use few floats and no host functions. So a stretch on doubles also stands
// for the same on floats, and the arguments of a call for those of a native.
std::vector<Steps> AnaloguesOf(const Steps& stretch) {
  std::vector<Steps> analogues;
  if (std::ranges::any_of(stretch, IsOnDoubles)) {
    Steps& on_floats = analogues.emplace_back();
    for (const Step& step : stretch) {
      std::string name(InfoOf(step.op).name);
      if (step.op == Op::kSqrtD || step.op == Op::kConstWide || name.starts_with("DTo") ||
          name.starts_with("FTo"))
        continue;
      if (IsOnDoubles(step)) name[name.rfind('D')] = 'F';
      on_floats.push_back({OpNamed(absl::StrReplaceAll(name, {{"64", "32"}})), step.forwarded});
    }
  }
  if (stretch.back().op == Op::kCall) {
    auto first = stretch.end() - 1;
    while (first != stretch.begin() && (first[-1].op == Op::kMove || first[-1].op == Op::kConst))
      --first;
    analogues.emplace_back(first, stretch.end()).back() = {Op::kCallNative};
  }
  return analogues;
}

std::map<Steps, double> WeighStretches(std::span<char*> paths) {
  std::map<Steps, double> traced;
  for (const char* path : paths) {
    const std::map<Steps, uint64_t> counts = ReadTrace(path);
    double total = 0;
    for (const auto& [stretch, count] : counts)
      total += static_cast<double>(count * stretch.size());
    for (const auto& [stretch, count] : counts) {
      if (static_cast<double>(count * stretch.size()) >= kSmallestShare * total && !stretch.empty())
        traced[stretch] += std::pow(static_cast<double>(count) / total, kFlattening);
    }
  }
  std::map<Steps, double> weights = traced;
  for (const auto& [stretch, weight] : traced) {
    for (const Steps& analogue : AnaloguesOf(stretch))
      weights[analogue] += kWeightOfAnalogue * weight;
  }
  return weights;
}

// The superinstructions that could begin `rest`: each with all possible forwarding, and with none.
std::vector<Steps> CandidatesAt(std::span<const Step> rest) {
  std::vector<Steps> candidates;
  Steps forwarding;
  Steps plain;
  bool has_result = false;
  for (const Step& step : rest.first(std::min(rest.size(), Superinstruction().size()))) {
    if (std::ranges::count(kNeverJoined, step.op) != 0) break;
    forwarding.push_back(has_result ? step : Step{step.op});
    plain.push_back({step.op});
    has_result = has_result || InfoOf(step.op).writes();
    if (plain.size() > 1) candidates.push_back(forwarding);
    if (plain != forwarding) candidates.push_back(plain);
  }
  return candidates;
}

struct Stretch {
  double weight;
  std::vector<std::vector<Steps>> candidates;  // For each of its instructions.
  Gains gains;
};

// What each further superinstruction would save in one stretch.
Gains GainsIn(const Stretch& stretch, const std::set<Steps>& chosen) {
  const size_t size = stretch.candidates.size();
  auto for_each_handler_at = [&](size_t i, auto visit) {
    visit(i + 1, kDispatchCost);
    for (const Steps& steps : stretch.candidates[i]) {
      if (chosen.contains(steps)) visit(i + steps.size(), Cost(steps));
    }
  };
  // The least cost of the instructions before each place, and of those from there on.
  std::vector<int> before(size + 1, static_cast<int>(size) * kDispatchCost);
  std::vector<int> after = before;
  before[0] = after[size] = 0;
  for (size_t i = 0; i < size; ++i) {
    for_each_handler_at(
        i, [&](size_t end, int cost) { before[end] = std::min(before[end], before[i] + cost); });
  }
  for (size_t i = size; i-- > 0;) {
    for_each_handler_at(
        i, [&](size_t end, int cost) { after[i] = std::min(after[i], after[end] + cost); });
  }
  Gains gains;
  for (size_t i = 0; i < size; ++i) {
    for (const Steps& steps : stretch.candidates[i]) {
      const int saved = after[0] - (before[i] + Cost(steps) + after[i + steps.size()]);
      if (saved <= 0) continue;
      // A long superinstruction fits fewer of the programs that were not traced.
      const double gain = saved / static_cast<double>(steps.size() * steps.size());
      gains[steps] = std::max(gains[steps], static_cast<int64_t>(gain * stretch.weight * 1e12));
    }
  }
  return gains;
}

// Candidates that share two adjacent ops would claim the same gain, so a round takes no two such.
std::vector<Steps> PickBest(const Gains& gains) {
  std::vector<std::pair<int64_t, Steps>> ranked;
  for (const auto& [steps, gain] : gains) {
    if (gain != 0) ranked.emplace_back(gain, steps);
  }
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), 4 * kPicksPerRound));
  std::set<std::pair<Op, Op>> taken;
  std::vector<Steps> picked;
  for (const auto& [gain, steps] : ranked) {
    std::set<std::pair<Op, Op>> pairs;
    for (size_t i = 1; i < steps.size(); ++i) pairs.emplace(steps[i - 1].op, steps[i].op);
    if (std::ranges::any_of(pairs, [&](auto pair) { return taken.contains(pair); })) continue;
    taken.merge(pairs);
    if (picked.size() < kPicksPerRound) picked.push_back(steps);
  }
  return picked;
}

std::set<Steps> Choose(const std::map<Steps, double>& weights) {
  std::vector<Stretch> stretches;
  std::map<Steps, std::set<size_t>> users;  // The stretches in which each candidate fits.
  std::set<size_t> stale;
  for (const auto& [steps, weight] : weights) {
    const size_t index = stretches.size();
    Stretch& stretch = stretches.emplace_back(Stretch{weight});
    for (size_t i = 0; i < steps.size(); ++i) {
      stretch.candidates.push_back(CandidatesAt(std::span(steps).subspan(i)));
      for (const Steps& candidate : stretch.candidates.back()) users[candidate].insert(index);
    }
    stale.insert(index);
  }
  std::set<Steps> chosen;
  Gains total;
  while (!stale.empty() && chosen.size() < kWanted) {
    for (size_t index : std::exchange(stale, {})) {
      Stretch& stretch = stretches[index];
      for (const auto& [steps, gain] : stretch.gains) total[steps] -= gain;
      stretch.gains = GainsIn(stretch, chosen);
      for (const auto& [steps, gain] : stretch.gains) total[steps] += gain;
    }
    for (const Steps& steps : PickBest(total)) {
      if (chosen.size() < kWanted) chosen.insert(steps);
      stale.insert(users[steps].begin(), users[steps].end());
    }
  }
  return chosen;
}

void Print(const std::set<Steps>& chosen) {
  std::cout << "// Written by tools/superinstructions/choose.cc. Each step is an op and its "
               "forwarded operands.\n";
  for (const Steps& steps : chosen) {
    std::cout << "{{";
    for (const Step& step : steps) {
      std::cout << (&step == steps.data() ? "{k" : ", {k") << InfoOf(step.op).name;
      if (step.forwarded != 0) std::cout << ", " << int{step.forwarded};
      std::cout << "}";
    }
    std::cout << "}},\n";
  }
}

}  // namespace
}  // namespace gangway::interp

int main(int argc, char** argv) {
  namespace interp = gangway::interp;
  interp::Print(interp::Choose(interp::WeighStretches({argv + 1, argv + argc})));
}
