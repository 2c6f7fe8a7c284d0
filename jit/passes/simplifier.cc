#include "jit/passes/simplifier.h"

#include <bit>

#include "jit/passes/folding.h"

namespace gangway::jit {
namespace {

constexpr int kBucketBits = 10;
// A search gives up after so many entries, which at worst misses an improvement.
constexpr int kLongestSearch = 24;

uint64_t Pack(Kind kind, Type type, uint64_t rest) {
  return static_cast<uint64_t>(kind) | static_cast<uint64_t>(type) << 8 | rest << 16;
}

// The op that gives what a load would, of a value that has been stored. None is needed for most.
Op NarrowingOf(Storage storage) {
  switch (storage) {
      // clang-format off
    case Storage::kBoolean:
    case Storage::kByte:  return Op::kIToByte;
    case Storage::kChar:  return Op::kIToChar;
    case Storage::kShort: return Op::kIToShort;
    default:              return Op::kNone;
      // clang-format on
  }
}

Facts BoundsOf(Storage storage) {
  Node narrowing{Kind::kArithmetic, Type::kInt, NarrowingOf(storage)};
  return jit::BoundsOf(narrowing, {}, {});
}

}  // namespace

Simplifier::Simplifier(Graph& graph, const Job& job)
    : graph_(graph),
      job_(job),
      is_enabled_(job.options.Runs(Pass::kSimplify)),
      buckets_(graph.zone().NewArray<Entry*>(size_t{1} << kBucketBits)) {}

void Simplifier::Begin(Block* block, AliasMask loop_changes) {
  block_ = block;
  block->memory = graph_.zone().New<MemoryVersions>();
  if (block->predecessors.empty()) return;
  const Block* first = block->predecessors[0];
  *block->memory = *first->memory;
  if (block->is_header) return Change(loop_changes);

  AliasMask differing = 0;
  for (const Block* other : std::span(block->predecessors).subspan(1)) {
    graph_.zone().Spend(16);
    for (int set = 0; set < kAliasSets; ++set)
      differing |= AliasMask{(*other->memory)[set] != (*first->memory)[set]} << set;
  }
  Change(differing);
  if (const Node* fork = first->last(); fork->kind == Kind::kIf)
    Learn(first->successors[0] == block ? fork->condition() : fork->condition().Negated());
}

void Simplifier::Change(AliasMask sets) {
  if (sets == 0) return;
  if (++last_version_ == 0) graph_.zone().GiveUp("it is too large");
  ForEachBit({&sets, 1}, [&](size_t set) { (*block_->memory)[set] = last_version_; });
}

Simplifier::Key Simplifier::KeyOf(const Condition& condition) {
  return {Pack(Kind::kGuard, Type::kVoid, static_cast<uint64_t>(condition.test)),
          std::bit_cast<uintptr_t>(condition.type),
          {condition.left, condition.type != nullptr ? nullptr : condition.right}};
}

Simplifier::Key Simplifier::KeyOfPlace(const Node& access) const {
  const Address& address = access.address;
  const Type type = access.kind == Kind::kLoad ? access.type : access.input(1)->type;
  return {Pack(Kind::kLoad, type, (*block_->memory)[address.alias]),
          std::bit_cast<uint64_t>(address),
          {access.input(0), address.has_index ? access.inputs.back() : nullptr}};
}

Simplifier::Entry*& Simplifier::BucketOf(const Key& key) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15U;
  uint64_t hash = (key.operation * kOdd ^ key.detail) * kOdd;
  for (const Node* input : key.inputs) hash = (hash + (input != nullptr ? input->id : 0)) * kOdd;
  return buckets_[hash >> (64 - kBucketBits)];
}

const Simplifier::Entry* Simplifier::Find(const Key& key) {
  const Entry* entry = is_enabled_ ? BucketOf(key) : nullptr;
  for (int i = 0; entry != nullptr && i < kLongestSearch; ++i, entry = entry->next) {
    if (entry->key == key && entry->block->Dominates(block_)) return entry;
  }
  return nullptr;
}

void Simplifier::Remember(const Key& key, Node* value, bool holds) {
  Entry*& bucket = BucketOf(key);
  bucket = graph_.zone().New<Entry>(key, block_, value, holds, bucket);
}

Facts Simplifier::FactsOf(const Node* value) const { return FactsIn(block_, value); }

// A refinement includes all that was known where it was made, so the newest one will do.
Facts Simplifier::FactsIn(const Block* block, const Node* value) const {
  const Refinement* each = value->refinements;
  for (int i = 0; each != nullptr && i < kLongestSearch; ++i, each = each->earlier) {
    if (each->block->Dominates(block)) return each->facts;
  }
  return value->facts;
}

Facts Simplifier::FactsOfPhi(const Node& phi) const {
  std::optional<Facts> facts;
  bool may_be_null = false;
  for (size_t i = 0; i < phi.inputs.size(); ++i) {
    if (phi.type == Type::kRef && phi.input(i)->is_constant()) {
      may_be_null = true;
      continue;
    }
    const Facts each = FactsIn(phi.block->predecessors[i], phi.input(i));
    facts = facts ? facts->Or(each) : each;
  }
  Facts result = facts.value_or(Facts());
  result.is_non_null = result.is_non_null && !may_be_null;
  return result;
}

void Simplifier::Refine(Node* value, const Facts& facts) {
  if (value->is_constant()) return;
  const Facts both = FactsOf(value).And(facts);
  // Bounds that leave no value mean that this code never runs.
  if (both.least > both.most) return;
  value->refinements = graph_.zone().New<Refinement>(block_, both, value->refinements);
}

// The two ints are at least `gap` apart.
void Simplifier::LearnOrder(Node* lesser, Node* greater, int gap) {
  const Facts low = FactsOf(lesser);
  const Facts high = FactsOf(greater);
  Refine(lesser, Facts::Between(INT32_MIN, std::max<int64_t>(int64_t{high.most} - gap, INT32_MIN)));
  Refine(greater,
         Facts::Between(std::min<int64_t>(int64_t{low.least} + gap, INT32_MAX), INT32_MAX));
}

void Simplifier::Learn(const Condition& condition) {
  if (!is_enabled_) return;
  const bool holds = !condition.is_negated;
  Node* left = condition.left;
  Node* right = condition.right;
  Remember(KeyOf(condition), nullptr, holds);
  switch (condition.test) {
    case Test::kEqual:
      if (left->type == Type::kRef && !holds && right->is_constant())
        Refine(left, Facts::NonNull());
      if (left->type == Type::kInt && holds) Refine(left, FactsOf(right));
      if (left->type == Type::kInt && !holds && right->IsConstant(FactsOf(left).least))
        LearnOrder(right, left, 1);
      return;
    case Test::kLess:
      if (left->type != Type::kInt) return;
      return holds ? LearnOrder(left, right, 1) : LearnOrder(right, left, 0);
    case Test::kBelow:
      if (left->type != Type::kInt || !holds || FactsOf(right).least < 0) return;
      Refine(left, Facts::Between(0, INT32_MAX));
      Remember(KeyOf({Test::kLess, false, left, right}), nullptr);
      return LearnOrder(left, right, 1);
    case Test::kInstanceOf:
      if (holds) Refine(left, Facts::InstanceOf(*condition.type).And(Facts::NonNull()));
      return;
    case Test::kCastsTo:
      if (holds) Refine(left, Facts::InstanceOf(*condition.type));
      return;
    case Test::kClassIs:
      if (holds) Refine(left, Facts::ObjectOf(*condition.type));
      return;
    default:
      return;
  }
}

std::optional<bool> Simplifier::Recall(const Condition& condition) {
  if (const Entry* known = Find(KeyOf(condition))) return known->holds;
  Node* left = condition.left;
  if (condition.test == Test::kBelow && left->type == Type::kInt && FactsOf(left).least >= 0) {
    const Entry* less = Find(KeyOf({Test::kLess, false, left, condition.right}));
    if (less != nullptr && less->holds) return true;
  }
  // An array may hold whatever has been loaded from it.
  if (condition.test == Test::kFitsArray && left->kind == Kind::kLoad && left->address.has_index &&
      left->input(0) == condition.right) {
    return true;
  }
  return {};
}

std::optional<bool> Simplifier::Decide(Condition& condition) {
  if (!is_enabled_) return {};
  condition = Normalize(graph_, condition);
  const Facts left = FactsOf(condition.left);
  const Facts right = FactsOf(condition.right);
  std::optional<bool> holds = Judge(condition, left, right);
  if (!holds) holds = Recall(condition);
  if (holds) return *holds != condition.is_negated;

  if (condition.test == Test::kFitsArray && right.is_exact && right.type->is_array()) {
    condition = {Test::kCastsTo, condition.is_negated, condition.left, graph_.Null(),
                 right.type->component};
  }
  return {};
}

Node* Simplifier::Add(Node* node) {
  graph_.zone().Spend(16);
  if (node->Has(kTests)) return AddTest(node);
  switch (node->kind) {
      // clang-format off
    case Kind::kArithmetic: return AddArithmetic(node);
    case Kind::kLength:     return AddLength(node);
    case Kind::kLoad:       return AddLoad(node);
    case Kind::kStore:      return AddStore(node);
    default:                return node->Has(kIsValue) ? AddValue(node) : Append(node);
      // clang-format on
  }
}

Node* Simplifier::Append(Node* node) {
  graph_.Append(block_, node);
  Change(node->Changes());
  return node;
}

Node* Simplifier::AddValue(Node* node) {
  const uint64_t operation =
      static_cast<uint64_t>(node->op) << 8 | static_cast<uint64_t>(node->machine_op);
  Key key{Pack(node->kind, node->type, operation), static_cast<uint64_t>(node->number), {}};
  std::ranges::copy(node->inputs, key.inputs.begin());
  if (const Entry* known = Find(key)) return known->value;
  Remember(key, node);
  return Append(node);
}

// Bounds that rest on the tests before a node are refinements, and not facts of the node, since
// it may later be hoisted above those tests.
Node* Simplifier::AddArithmetic(Node* node) {
  if (!is_enabled_) return Append(node);
  if (std::ranges::all_of(node->inputs, &Node::is_constant)) {
    if (Node* result = Evaluate(graph_, job_, *node)) return result;
  }
  if (Node* better = Rewrite(graph_, node, FactsOf(node->input(0))); better != node)
    return better->is_constant() || better->block != nullptr ? better : Add(better);
  Node* value = AddValue(node);
  if (node->type != Type::kInt || node->input(0)->type != Type::kInt) return value;

  value->facts = BoundsOf(*node, node->input(0)->facts, node->inputs.back()->facts);
  const Facts here = BoundsOf(*node, FactsOf(node->input(0)), FactsOf(node->inputs.back()));
  if (here.least > value->facts.least || here.most < value->facts.most) Refine(value, here);
  return value;
}

Node* Simplifier::AddLength(Node* node) {
  const Node* array = node->input(0);
  if (is_enabled_ && array->kind == Kind::kNewArray) return array->input(0);
  if (is_enabled_ && array->facts.least == array->facts.most) return graph_.Int(array->facts.most);
  node->facts = Facts::Between(0, INT32_MAX);
  return AddValue(node);
}

Node* Simplifier::AddLoad(Node* node) {
  node->facts = node->facts.And(BoundsOf(node->address.storage));
  if (node->address.alias == kAnyPlace) return Append(node);
  const Key key = KeyOfPlace(*node);
  const Entry* known = Find(key);
  if (known == nullptr) {
    Remember(key, node);
    return Append(node);
  }
  const Op narrowing = NarrowingOf(node->address.storage);
  return narrowing == Op::kNone ? known->value : Add(graph_.NewArithmetic(narrowing, known->value));
}

Node* Simplifier::AddStore(Node* node) {
  Append(node);
  if (node->address.alias != kAnyPlace) Remember(KeyOfPlace(*node), node->input(1));
  return node;
}

Node* Simplifier::AddTest(Node* node) {
  Condition condition = node->condition();
  const std::optional<bool> holds = Decide(condition);
  if (holds && node->kind == Kind::kSelect) return node->input(*holds ? 2 : 3);
  if (holds == true && node->kind == Kind::kGuard) return nullptr;
  node->set_condition(condition);
  node->tests_non_null = FactsOf(condition.left).is_non_null;
  if (node->kind == Kind::kSelect) node->facts = node->input(2)->facts.Or(node->input(3)->facts);
  Append(node);
  if (node->kind == Kind::kGuard) Learn(condition);
  return node;
}

}  // namespace gangway::jit
