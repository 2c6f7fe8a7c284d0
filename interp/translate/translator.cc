#include "interp/translate/translator.h"

#include <algorithm>
#include <cstdio>

#include "base/mutex.h"
#include "base/os/write_signals.h"
#include "interp/translate/disassembler.h"
#include "interp/translate/encoder.h"
#include "interp/translate/graph_checker.h"
#include "interp/translate/method_builder.h"
#include "interp/translate/optimizer.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway::interp {
namespace {

void MoveColdNodesLast(std::vector<Node>& nodes) {
  std::vector<Node> cold;
  std::ranges::copy_if(nodes, std::back_inserter(cold), &Node::is_cold);
  std::erase_if(nodes, [](const Node& node) { return node.is_cold; });
  nodes.insert(nodes.end(), cold.begin(), cold.end());
}

// Makes the graph, ready for encoding. Gives why it cannot, or else nothing.
std::string_view BuildGraph(JavaThread& thread, Method& method, uint8_t revision, Scratch& scratch,
                            Graph& graph) {
  graph.profiles = kHasUpperTier && revision == 0 && thread.vm().options().compiler.enabled;
  Translation translation{thread, method, revision, Emitter(graph), scratch};
  if (method.has_bytecode()) {
    graph.nodes.reserve(std::min<size_t>(method.bytecode().code().size(), 1024) + 8);
    MethodBuilder(translation).Build();
  } else {
    BuildNative(translation);
  }
  if (!translation.refusal.empty()) return translation.refusal;
  MoveColdNodesLast(graph.nodes);
  if (translation.optimizes()) Optimize(graph);
  PrepareForEncoding(graph);
  return {};
}

// Gives null and sets `refusal` if the method cannot be translated. Null with an empty `refusal`
// means that the metaspace is full.
Code* Translate(JavaThread& thread, Method& method, uint8_t revision, const HandlerTable& handlers,
                std::string_view& refusal) {
  const NoSafepointScope no_safepoint(thread);
  Scratch scratch(thread.vm().memory());
  Graph graph;
  refusal = BuildGraph(thread, method, revision, scratch, graph);
  if (!refusal.empty()) return nullptr;
  Liveness liveness(graph);
  if (!liveness.Solve()) {
    refusal = "it has too many slots for its length";
    return nullptr;
  }
  if constexpr (kCheckedBuild) CheckGraph(graph, liveness);
  Vm& vm = thread.vm();
  const size_t committed = vm.memory().committed();
  Code* code = Encode(graph, liveness, handlers, revision > 0, vm.metaspace(),
                      method.holder->owner->code_arena);
  if (code == nullptr || vm.memory().committed() > committed) ReclaimMemorySoon(thread);
  if (code == nullptr) return nullptr;
  code->revision = revision;
  if (IsDisassembled(vm.options(), method)) {
    const WriteSignalGuard guard;
    std::fputs(Disassemble(thread, graph, revision).c_str(), stdout);
    std::fflush(stdout);
  }
  if (vm.observer().WantsVmEvents(vm))
    vm.observer().OnVmEvent(vm, VmEvent::kMethodTranslated,
                            Cat(method.holder->JavaName(), ".", method.name()));
  return code;
}

const Code* Publish(JavaThread& thread, Method& method, Code* first) {
  ScopedLock lock(thread.vm().metadata_mutex());
  if (method.code == nullptr) method.code = first;
  return method.code;
}

}  // namespace

const Code* TranslateFirst(JavaThread& thread, Method& method, const HandlerTable& handlers) {
  thread.MaybeSafepoint();
  if (method.is_abstract())
    return Throw(thread, kAbstractMethodError, Cat("'", method.Describe(), "'"));
  std::string_view refusal;
  Code* code = Translate(thread, method, 0, handlers, refusal);
  if (code == nullptr && (refusal.empty() || refusal == kNoMemory)) {
    // This is enough for the graph and the code together, for all but contrived methods.
    constexpr size_t kBytesPerBytecode = 256;
    const size_t length = method.has_bytecode() ? method.bytecode().code().size() : 0;
    ReclaimMemory(thread, std::min(kBytesPerBytecode * length, thread.vm().memory().limit()));
    code = Translate(thread, method, 0, handlers, refusal);
  }
  if (code == nullptr && refusal.empty()) return ThrowOutOfMemory(thread, "Metaspace");
  if (code == nullptr) {
    std::string message = Cat("Cannot run '", method.Describe(), "': ", refusal);
    return refusal == kNoMemory ? ThrowOutOfMemory(thread, message)
                                : Throw(thread, kVerifyError, message);
  }
  return Publish(thread, method, code);
}

const Code* TryTranslateFirst(JavaThread& thread, Method& method, const HandlerTable& handlers) {
  std::string_view refusal;
  Code* code = Translate(thread, method, 0, handlers, refusal);
  return code != nullptr ? Publish(thread, method, code) : nullptr;
}

std::unique_ptr<Listing> ListFirstTranslation(JavaThread& thread, Method& method) {
  auto listing = std::make_unique<Listing>(thread.vm().memory());
  Graph& graph = listing->graph;
  if (!BuildGraph(thread, method, 0, listing->scratch, graph).empty() ||
      !listing->liveness.emplace(graph, /*keeps_all=*/true).Solve()) {
    return nullptr;
  }
  listing->offsets.reserve(graph.nodes.size());
  uint32_t offset = 0;
  for (const Node& node : graph.nodes) {
    listing->offsets.push_back(offset);
    offset += static_cast<uint32_t>(SizeOf(graph, node));
  }
  return listing;
}

void Retranslate(JavaThread& thread, const Code& old, const HandlerTable& handlers) {
  auto& replaced = const_cast<Code&>(old);
  if (replaced.is_being_replaced.exchange(true)) return;
  std::string_view refusal;
  Code* code = Translate(thread, old.method(), old.revision + 1, handlers, refusal);
  if (code == nullptr) return;
  GW_ASSERT(old.next == nullptr);
  code->previous = &old;
  replaced.next = code;
  old.method().code = code;

  Handler migrate = handlers.Of(Op::kMigrate);
  Patch(old.At(0)->handler, migrate);
  for (const LoopEntry& loop : old.loops) {
    if (std::ranges::find(code->loops, loop.bci, &LoopEntry::bci) != code->loops.end())
      Patch(old.At(loop.offset)->handler, migrate);
  }
}

}  // namespace gangway::interp
