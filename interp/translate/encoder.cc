#include "interp/translate/encoder.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "interp/isa/superinstructions.h"

namespace gangway::interp {
namespace {

// The runs that begin with op i are kRunOrder[kFirstRun[i]] up to kFirstRun[i + 1].
constexpr auto kFirstRun = [] {
  std::array<uint16_t, kOpCount + 1> first{};
  for (const Run& run : kRuns) ++first[static_cast<size_t>(run[0].op) + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  return first;
}();
constexpr auto kRunOrder = [] {
  std::array<uint16_t, kRuns.size()> order{};
  auto next = kFirstRun;
  for (size_t i = 0; i < kRuns.size(); ++i)
    order[next[static_cast<size_t>(kRuns[i][0].op)]++] = static_cast<uint16_t>(i);
  return order;
}();

size_t SizeOf(const Graph& graph, const Node& node) {
  size_t case_bytes = node.op == Op::kLookupSwitch ? 2 * sizeof(int32_t) : sizeof(int32_t);
  return node.info().size + gc::AlignObjectSize(graph.CasesOf(node).size() * case_bytes);
}

std::vector<bool> LoopHeadLabels(const Graph& graph) {
  std::vector<bool> is_loop_head(graph.label_count);
  for (const LoopHead& loop : graph.loops) is_loop_head[loop.label] = true;
  return is_loop_head;
}

// A node that becomes an instruction.
struct Placed {
  const Node* node;
  size_t index;
  uint32_t offset;
  bool is_entry;
  size_t handler;
};

// A dispatch costs about as much as this many operands read from the frame.
constexpr int kDispatchCost = 3;

// How many operands the run forwards at the start of `code`; negative if it does not fit.
int Match(const Run& run, std::span<const Placed> code) {
  if (LengthOf(run) > code.size()) return -1;
  int forwarded = 0;
  Reg written = kCallerSlot;
  for (size_t i = 0; i < LengthOf(run); ++i) {
    const Node& node = *code[i].node;
    if (node.op != run[i].op || node.is_unlinked || (i > 0 && code[i].is_entry)) return -1;
    if ((run[i].forwarded & ~ForwardedOperands(node.op, node.operands, written)) != 0) return -1;
    forwarded += std::popcount(run[i].forwarded);
    if (node.info().writes()) written = node.operands.a;
  }
  return forwarded;
}

// Gives each instruction the handler with the cheapest way to the end.
void JoinRuns(std::span<Placed> code) {
  std::vector<int> costs(code.size() + 1);
  for (size_t i = code.size(); i-- > 0;) {
    costs[i] = costs[i + 1] + kDispatchCost;
    auto op = static_cast<size_t>(code[i].node->op);
    for (size_t candidate = kFirstRun[op]; candidate < kFirstRun[op + 1]; ++candidate) {
      const Run& run = kRuns[kRunOrder[candidate]];
      int forwarded = Match(run, code.subspan(i));
      if (forwarded < 0) continue;
      int cost = costs[i + LengthOf(run)] + kDispatchCost - forwarded;
      if (cost > costs[i]) continue;
      costs[i] = cost;
      code[i].handler = kOpCount + kRunOrder[candidate];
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

void WriteInstruction(const Graph& graph, const Placed& placed, Handler handler,
                      std::span<const uint32_t> labels, char* to) {
  const Node& node = *placed.node;
  auto distance = [&](Label label) { return static_cast<int32_t>(labels[label] - placed.offset); };
  Instruction instruction = node.operands;
  instruction.handler = handler;
  if (node.info().has_jump) instruction.jump = distance(node.label);
  std::memcpy(to, &instruction, node.info().size);
  auto* table = reinterpret_cast<int32_t*>(to + node.info().size);
  for (const SwitchCase& each : graph.CasesOf(node)) {
    if (node.op == Op::kLookupSwitch) *table++ = each.key;
    *table++ = distance(each.label);
  }
}

}  // namespace

void PrepareForEncoding(Graph& graph) {
  const std::vector<bool> is_loop_head = LoopHeadLabels(graph);
  std::vector<bool> is_behind(graph.label_count);
  std::vector<size_t> crowded;
  bool follows_entry = true;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    Node& node = graph.nodes[i];
    if (node.op == Op::kLabel) {
      is_behind[node.label] = true;
      if (follows_entry) crowded.push_back(i);
    } else if ((IsBranch(node.op) || node.op == Op::kJump) && is_behind[node.label]) {
      node.op = Polled(node.op);
      // A poll raises nothing that a handler may catch.
      node.origin.first_catch = kNoCatch;
    }
    follows_entry = node.op == Op::kLabel && is_loop_head[node.label];
  }
  // Puts a nop before each of those, moving every node once.
  size_t end = graph.nodes.size();
  graph.nodes.resize(end + crowded.size());
  for (Node* nodes = graph.nodes.data(); !crowded.empty(); crowded.pop_back()) {
    size_t start = crowded.back();
    std::copy_backward(nodes + start, nodes + end, nodes + end + crowded.size());
    nodes[start + crowded.size() - 1] = Node{};
    end = start;
  }
}

Code* Encode(const Graph& graph, const Liveness& liveness, std::span<const Handler> handlers,
             bool joins_runs, Metaspace& space, Arena& arena) {
  const std::vector<bool> is_loop_head = LoopHeadLabels(graph);
  std::vector<uint32_t> labels(graph.label_count);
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
    placed.push_back(
        {&node, i, bytes, is_entry, static_cast<size_t>(node.is_unlinked ? Op::kLink : node.op)});
    site_count += node.stops() || is_entry ? 1 : 0;
    bytes += static_cast<uint32_t>(SizeOf(graph, node));
    is_entry = false;
  }
  if (joins_runs) JoinRuns(placed);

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
  code.sites = {site, site_count};
  code.loops = {loops, graph.loops.size()};
  code.scopes = scopes;
  code.catches = catches;
  code.reference_maps = maps;
  code.map_words = static_cast<uint16_t>(words);
  code.argument_slots = static_cast<uint16_t>(graph.argument_slots);
  code.frame_slots = static_cast<uint16_t>(graph.frame_slots);

  std::ranges::copy(graph.scopes, scopes);
  for (CatchClause clause : graph.catches) {
    clause.target = labels[clause.target];
    *catches++ = clause;
  }
  for (const LoopHead& loop : graph.loops) *loops++ = {labels[loop.label], loop.bci};
  bool is_pinned = false;
  for (const Placed& each : placed) {
    const Node& node = *each.node;
    WriteInstruction(graph, each, handlers[each.handler], labels, instructions + each.offset);
    if (node.stops() || each.is_entry) {
      uint32_t first_catch = node.stops() ? node.origin.first_catch : kNoCatch;
      new (site++) Site{each.offset, first_catch, node.origin.scope, node.origin.bci,
                        node.is_unlinked ? Op::kLink : node.op};
      std::ranges::copy(liveness.ReferencesAt(each.index), maps);
      int pin = graph.pin + graph.argument_slots;
      if (is_pinned) maps[pin / 64] |= uint64_t{1} << pin % 64;
      maps += words;
    }
    is_pinned = is_pinned || (node.op == Op::kLoadRoot && node.operands.a == graph.pin);
  }
  return &code;
}

}  // namespace gangway::interp
