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

bool IsShown(const Options& options, const Method& method) {
  if (!options.disassemble) return false;
  const std::string& pattern = options.disassemble_pattern;
  if (pattern.empty()) return !method.holder->Has(Class::kTrusted);
  std::string type = method.holder->JavaName();
  return pattern == type || pattern == Cat(type, ".", method.name());
}

void MoveColdNodesLast(std::vector<Node>& nodes) {
  std::vector<Node> cold;
  std::ranges::copy_if(nodes, std::back_inserter(cold), &Node::is_cold);
  std::erase_if(nodes, [](const Node& node) { return node.is_cold; });
  nodes.insert(nodes.end(), cold.begin(), cold.end());
}

// Gives null and sets `refusal` if the method cannot be translated. Null with an empty `refusal`
// means that the metaspace is full.
Code* Translate(JavaThread& thread, Method& method, uint8_t revision, const HandlerTable& handlers,
                std::string_view& refusal) {
  const NoSafepointScope no_safepoint(thread);
  Scratch scratch(thread.vm().memory());
  Graph graph;
  Translation translation{thread, method, revision, Emitter(graph), scratch};
  if (method.has_bytecode()) {
    graph.nodes.reserve(std::min<size_t>(method.bytecode().code().size(), 1024) + 8);
    MethodBuilder(translation).Build();
  } else {
    BuildNative(translation);
  }
  refusal = translation.refusal;
  if (!refusal.empty()) return nullptr;
  MoveColdNodesLast(graph.nodes);
  if (translation.optimizes()) Optimize(graph);
  PrepareForEncoding(graph);
  Liveness liveness(graph);
  if (!liveness.Solve()) {
    refusal = "it has too many slots for its length";
    return nullptr;
  }
  if constexpr (kCheckedBuild) CheckGraph(graph, liveness);
  Vm& vm = thread.vm();
  const size_t committed = vm.memory().committed();
  Code* code = Encode(graph, liveness, handlers, translation.optimizes(), vm.metaspace(),
                      method.holder->owner->code_arena);
  if (code == nullptr || vm.memory().committed() > committed) ReclaimMemorySoon(thread);
  if (code == nullptr) return nullptr;
  code->revision = revision;
  if (IsShown(vm.options(), method)) {
    const WriteSignalGuard guard;
    std::fputs(Disassemble(thread, graph, revision).c_str(), stdout);
    std::fflush(stdout);
  }
  if (vm.observer().WantsVmEvents(vm))
    vm.observer().OnVmEvent(vm, VmEvent::kMethodTranslated,
                            Cat(method.holder->JavaName(), ".", method.name()));
  return code;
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
  ScopedLock lock(thread.vm().metadata_mutex());
  if (method.code == nullptr) method.code = code;
  return method.code;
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
