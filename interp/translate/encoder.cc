#include "interp/translate/encoder.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace gangway::interp {
namespace {

// An index of the superinstructions by their first op. Those that begin with op i have their
// numbers in kCandidates, from kFirstCandidate[i] up to kFirstCandidate[i + 1].
constexpr auto kFirstCandidate = [] {
  std::array<uint16_t, kOpCount + 1> first{};
  for (const Superinstruction& steps : kSuperinstructions)
    ++first[static_cast<size_t>(steps[0].op) + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  return first;
}();
constexpr auto kCandidates = [] {
  std::array<uint16_t, kSuperinstructions.size()> order{};
  auto next = kFirstCandidate;
  for (size_t i = 0; i < kSuperinstructions.size(); ++i)
    order[next[static_cast<size_t>(kSuperinstructions[i][0].op)]++] = static_cast<uint16_t>(i);
  return order;
}();

LabelMap<bool> LoopHeadLabels(const Graph& graph) {
  LabelMap<bool> is_loop_head(graph);
  for (const LoopHead& loop : graph.loops) is_loop_head[loop.label] = true;
  return is_loop_head;
}

// A node that becomes an instruction.
struct Placed {
  const Node* node;
  size_t index;  // In Graph::nodes.
  uint32_t offset;
  bool is_entry;  // It is the first instruction, or the head of a loop.
  Handler handler;
};

// Whether the superinstruction can execute the first instructions of `code`. An entry can only be
// its first step, since it may get the Migrate handler, which must then be noticed.
bool Fits(const Superinstruction& steps, std::span<const Placed> code) {
  if (LengthOf(steps) > code.size()) return false;
  Reg written = kNoReg;
  for (size_t i = 0; i < LengthOf(steps); ++i) {
    const Node& node = *code[i].node;
    if (node.op != steps[i].op || node.is_unlinked || (i > 0 && code[i].is_entry)) return false;
    if ((steps[i].forwarded & ~ForwardableOperands(node.op, node.operands, written)) != 0)
      return false;
    if (node.info().writes()) written = node.operands.a;
  }
  return true;
}

// Gives each instruction the handler with which the code from there to its end costs least.
void UseSuperinstructions(std::span<Placed> code, const HandlerTable& handlers) {
  std::vector<int> costs(code.size() + 1);
  for (size_t i = code.size(); i-- > 0;) {
    costs[i] = costs[i + 1] + kDispatchCost;
    auto op = static_cast<size_t>(code[i].node->op);
    for (size_t next = kFirstCandidate[op]; next < kFirstCandidate[op + 1]; ++next) {
      const Superinstruction& steps = kSuperinstructions[kCandidates[next]];
      if (!Fits(steps, code.subspan(i))) continue;
      int cost = costs[i + LengthOf(steps)] + CostOf(steps);
      if (cost > costs[i]) continue;
      costs[i] = cost;
      code[i].handler = handlers.OfSuperinstruction(kCandidates[next]);
    }
  }
}

// Hands out the parts of one allocation in turn.
class Carver {
 public:
  explicit Carver(void* memory) : next_(static_cast<char*>(memory)) {}

  template <typename T>
  T* Take(size_t count) {
    auto* part = reinterpret_cast<T*>(next_);
    next_ += count * sizeof(T);
    return part;
  }

 private:
  char* next_;
};

void WriteInstruction(const Graph& graph, const Placed& placed, const LabelMap<uint32_t>& labels,
                      char* to) {
  const Node& node = *placed.node;
  auto distance = [&](Label label) { return static_cast<Distance>(labels[label] - placed.offset); };
  Instruction instruction = node.operands;
  instruction.handler = placed.handler;
  if (node.has_target()) instruction.Set(kTarget, distance(node.label));
  std::memcpy(to, &instruction, node.info().size);
  Carver table(to + node.info().size);
  for (const SwitchCase& each : graph.CasesOf(node)) {
    if (node.op == Op::kLookupSwitch) {
      *table.Take<LookupCase>(1) = {each.key, distance(each.label)};
    } else {
      *table.Take<Distance>(1) = distance(each.label);
    }
  }
}

}  // namespace

size_t SizeOf(const Graph& graph, const Node& node) {
  if (node.op == Op::kLabel) return 0;
  size_t case_bytes = node.op == Op::kLookupSwitch ? sizeof(LookupCase) : sizeof(Distance);
  return node.info().size + gc::AlignObjectSize(graph.CasesOf(node).size() * case_bytes);
}

void PrepareForEncoding(Graph& graph) {
  const LabelMap<bool> is_loop_head = LoopHeadLabels(graph);
  LabelMap<bool> is_behind(graph);
  // The labels that would lead to the same instruction as an entry before them.
  std::vector<size_t> crowded;
  bool follows_entry = true;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    Node& node = graph.nodes[i];
    if (node.op == Op::kLabel) {
      is_behind[node.label] = true;
      if (follows_entry) crowded.push_back(i);
    } else if ((IsBranch(node.op) || node.op == Op::kJump) && is_behind[node.label]) {
      node.op = WithPoll(node.op);
      // A poll raises nothing that a handler may catch.
      node.origin.first_catch = kNoCatch;
    }
    follows_entry = node.op == Op::kLabel && is_loop_head[node.label];
  }
  // Puts a Nop before each crowded label, moving every node only once.
  size_t end = graph.nodes.size();
  graph.nodes.resize(end + crowded.size());
  for (Node* nodes = graph.nodes.data(); !crowded.empty(); crowded.pop_back()) {
    size_t start = crowded.back();
    std::copy_backward(nodes + start, nodes + end, nodes + end + crowded.size());
    nodes[start + crowded.size() - 1] = Node{};
    end = start;
  }
}

Code* Encode(const Graph& graph, const Liveness& liveness, const HandlerTable& handlers,
             bool uses_superinstructions, Metaspace& space, Arena& arena) {
  const LabelMap<bool> is_loop_head = LoopHeadLabels(graph);
  LabelMap<uint32_t> labels(graph);
  std::vector<Placed> placed;
  placed.reserve(graph.nodes.size());
  uint32_t bytes = 0;
  size_t site_count = 0;
  bool is_entry = true;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    if (node.op == Op::kLabel) {
      labels[node.label] = bytes;
      is_entry = is_loop_head[node.label];
      continue;
    }
    placed.push_back({&node, i, bytes, is_entry,
                      handlers.Of(node.is_unlinked ? Op::kLink : node.op, graph.profiles)});
    site_count += node.needs_site() || is_entry ? 1 : 0;
    bytes += static_cast<uint32_t>(SizeOf(graph, node));
    is_entry = false;
  }
  if (uses_superinstructions) UseSuperinstructions(placed, handlers);

  size_t words = liveness.words();
  void* memory = space.Allocate(arena, sizeof(Code) + bytes +
                                           site_count * (sizeof(Site) + words * sizeof(uint64_t)) +
                                           graph.scopes.size() * sizeof(InlineScope) +
                                           graph.catches.size() * sizeof(CatchClause) +
                                           graph.loops.size() * sizeof(LoopEntry));
  if (memory == nullptr) return nullptr;
  Carver carver(memory);
  Code& code = *new (carver.Take<Code>(1)) Code{};
  char* instructions = carver.Take<char>(bytes);
  auto* maps = carver.Take<uint64_t>(site_count * words);
  auto* scopes = carver.Take<InlineScope>(graph.scopes.size());
  auto* catches = carver.Take<CatchClause>(graph.catches.size());
  auto* loops = carver.Take<LoopEntry>(graph.loops.size());
  Site* site = carver.Take<Site>(site_count);
  code.sites = std::span(site, site_count);
  code.loops = std::span<const LoopEntry>(loops, graph.loops.size());
  code.scopes = scopes;
  code.catches = catches;
  code.reference_maps = maps;
  code.profiles = graph.profiles;
  code.map_words = static_cast<uint16_t>(words);
  code.argument_slots = static_cast<uint16_t>(graph.argument_slots);
  code.frame_slots = static_cast<uint16_t>(graph.frame_slots);

  for (const auto& each : graph.scopes)
    (new (scopes++) InlineScope{{}, each.caller, each.caller_bci})->method = each.method;
  for (const auto& each : graph.catches) {
    auto* clause = new (catches++) CatchClause{{}, labels[each.target], each.next, each.type};
    clause->holder = each.holder;
  }
  for (const LoopHead& loop : graph.loops) *loops++ = {labels[loop.label], loop.bci};
  bool has_loaded_mirror = false;
  for (const Placed& each : placed) {
    const Node& node = *each.node;
    WriteInstruction(graph, each, labels, instructions + each.offset);
    if (node.needs_site() || each.is_entry) {
      uint32_t first_catch = node.needs_site() ? node.origin.first_catch : kNoCatch;
      new (site++) Site{each.offset,
                        first_catch,
                        node.origin.scope,
                        node.origin.bci,
                        node.is_unlinked ? Op::kLink : node.op,
                        liveness.PrimitivesAt(each.index)};
      std::ranges::copy(liveness.ReferencesAt(each.index), maps);
      const size_t bit = graph.BitOf(graph.mirror_register);
      if (has_loaded_mirror) maps[bit / 64] |= uint64_t{1} << bit % 64;
      maps += words;
    }
    has_loaded_mirror =
        has_loaded_mirror || (node.op == Op::kLoadRoot && node.operands.a == graph.mirror_register);
  }
  GW_ASSERT(site == code.sites.end() && code.sites[0].offset == 0);
  return &code;
}

}  // namespace gangway::interp
