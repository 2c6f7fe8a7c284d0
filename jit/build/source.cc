#include "jit/build/source.h"

#include "interp/exec/handlers.h"
#include "interp/isa/inline_cache.h"

namespace gangway::jit {
namespace {

using interp::ReadShared;

uint32_t CountOf(const interp::Instruction* heat) {
  return ReadShared(heat->Get(interp::kHeatCount));
}

Type ResultOf(const interp::Node& node, Type of_first_input) {
  if (node.op == Op::kMove) return of_first_input;
  return node.type != BasicType::kVoid ? TypeOf(node.type) : TypeOf(node.info().registers[0].type);
}

}  // namespace

Source::Source(Zone& zone, const interp::Code& code, const interp::Listing& listing)
    : code_(code),
      listing_(listing),
      labels_(zone.NewArray<uint32_t>(listing.graph.label_count, UINT32_MAX)),
      loop_ends_(zone.NewArray<uint32_t>(size())) {
  for (uint32_t i = 0; i < size(); ++i) {
    const interp::Node& node = At(i);
    if (node.op == Op::kLabel) labels_[static_cast<size_t>(node.label)] = i;
    if (node.has_target() && IndexOf(node.label) < i) loop_ends_[IndexOf(node.label)] = i;
  }
  for (uint32_t head = size(); head-- > 0;) {
    for (uint32_t i = head + 1; i <= loop_ends_[head]; i = std::max(i, loop_ends_[i]) + 1) {
      zone.Spend(1);
      loop_ends_[head] = std::max(loop_ends_[head], loop_ends_[i]);
    }
  }
}

uint32_t Source::HeadOfLoopAt(const interp::Instruction* heat) const {
  const auto after = std::ranges::upper_bound(listing_.offsets, code_.OffsetOf(heat));
  const auto index = static_cast<uint32_t>(after - listing_.offsets.begin()) - 1;
  GW_ASSERT(At(index).op == Op::kHeat && At(index - 1).op == Op::kLabel);
  return index - 1;
}

// The code is verified, so a live register has the same type on every path, and one path will do.
std::span<const Type> Source::TypesAt(Zone& zone, uint32_t label) const {
  const auto at_labels = zone.NewArray<std::span<Type>>(size());
  List<uint32_t> work;
  auto reach = [&](uint32_t index, std::span<Type> types) {
    if (!at_labels[index].empty()) return;
    at_labels[index] = zone.Copy(types);
    work.Add(zone, index);
  };
  const std::span<Type> types = zone.NewArray<Type>(register_count());
  ForEachParameter(method(), [&](int slot, Type type) { types[slot] = type; });
  for (reach(0, types); !work.empty() && at_labels[label].empty();) {
    const uint32_t start = work.TakeLast();
    std::ranges::copy(at_labels[start], types.begin());
    for (uint32_t i = start;; ++i) {
      const interp::Node& node = At(i);
      if (node.op == Op::kLabel && i != start) {
        reach(i, types);
        break;
      }
      graph().ForEachTarget(node, [&](interp::Label target) {
        zone.Spend(1);
        reach(IndexOf(target), types);
      });
      if (node.info().Is(interp::kNoFallThrough)) break;
      if (!node.info().writes()) continue;
      const Type input = node.op == Op::kMove ? types[graph().BitOf(node.operands.b)] : Type::kVoid;
      types[graph().BitOf(node.operands.a)] = ResultOf(node, input);
    }
  }
  if (at_labels[label].empty()) zone.GiveUp("its loop cannot be reached");
  return at_labels[label];
}

bool Source::IsLinked(uint32_t index) const {
  return code_.SiteAt(InstructionAt(index)).op.load(std::memory_order_acquire) != Op::kLink;
}

uint32_t Source::CallCount() const {
  const auto heat = std::ranges::find(graph().nodes, Op::kHeat, &interp::Node::op);
  return heat != graph().nodes.end() ? CountOf(InstructionAt(heat - graph().nodes.begin())) : 0;
}

uint32_t Source::TurnCount(uint32_t label) const {
  return At(label + 1).op == Op::kHeat ? CountOf(InstructionAt(label + 1)) : 0;
}

Receivers Source::ReceiversAt(const JavaThread& thread, uint32_t index) const {
  Receivers receivers;
  if (!IsLinked(index)) return receivers;
  const interp::Instruction* call = InstructionAt(index);
  std::array<Receivers::Receiver, interp::kCacheTableEntries> all;
  size_t count = 0;
  float total = 0;
  auto add = [&](interp::InlineCache cache, float calls) {
    if (cache.is_empty()) return;
    all[count++] = {&thread.Metadata<Class>(cache.receiver),
                    &interp::CachedCode(call, cache)->method(), calls};
    total += calls;
  };

  const interp::Distance distance = ReadShared(call->Get(interp::kCacheTable));
  if (distance == interp::Distance{}) {
    // The few calls that have missed the cache are not told apart.
    constexpr float kShareOfMisses = 0.1F;
    receivers.has_others = ReadShared(call->Get(interp::kCacheMisses)) != 0;
    total = receivers.has_others ? kShareOfMisses : 0;
    add(ReadShared(call->Get(interp::kInlineCache)), 1 - total);
  } else {
    const auto& table = *call->Follow<interp::ProfiledCacheTable>(distance);
    total = static_cast<float>(ReadShared(table.counts.back()));
    for (size_t i = 0; i < interp::kCacheTableEntries; ++i)
      add(ReadShared(table.entries[i]), static_cast<float>(ReadShared(table.counts[i])) + 1);
    // A receiver that took an entry was counted among the others at its first call.
    const interp::InlineCache first = ReadShared(call->Get(interp::kInlineCache));
    receivers.has_others =
        ReadShared(table.counts.back()) > count ||
        ReadShared(*interp::CacheTableEntry(call, first.receiver)).receiver != first.receiver;
  }
  std::ranges::sort(std::span(all).first(count), std::greater(), &Receivers::Receiver::share);
  receivers.count = std::min(count, receivers.most_common.size());
  receivers.has_others = receivers.has_others || count > receivers.count;
  for (size_t i = 0; i < receivers.count; ++i)
    receivers.most_common[i] = {all[i].type, all[i].target, all[i].share / total};
  return receivers;
}

const Source* Sources::Of(Method& method) {
  zone_.Spend(sources_.size());
  for (const Source* source : sources_) {
    if (&source->method() == &method) return source;
  }
  JavaThread& thread = job_.thread;
  const interp::Code* code = method.code;
  if (code == nullptr) {
    code = job_.WithHeap([&] {
      return interp::TryTranslateFirst(thread, method, interp::HandlersFor(thread.collector));
    });
  }
  // A method that the compiler has refused is translated again, and no longer gathers a profile.
  if (code == nullptr || !code->profiles) return nullptr;
  const interp::Listing* listing =
      listings_.emplace_back(interp::ListFirstTranslation(thread, method)).get();
  if (listing == nullptr) return nullptr;
  zone_.Spend(32 * listing->graph.nodes.size() + listing->graph.work);
  sources_.Add(zone_, zone_.New<Source>(zone_, *code, *listing));
  return sources_.back();
}

}  // namespace gangway::jit
