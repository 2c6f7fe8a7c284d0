// The interpreter as the runtime sees it: calls from C++ into register code, and walks of its
// frames.
//
// A call from C++ puts an entry frame under its callee. An entry frame is told by its null code. It
// keeps the frame and instruction that the thread had saved before, so a walk can go on past the
// C++ code to the older Java frames:
//
//   | earlier pc | null | earlier frame | result | arguments | callee's frame ...
#include "interp/exec/interpreter.h"

#include <algorithm>

#include "interp/exec/calls.h"
#include "interp/exec/handlers.h"
#include "interp/translate/arguments.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace interp {
namespace {

constexpr int kEarlierFrameSlot = 2;
constexpr int kResultSlot = 3;
constexpr int kEntrySlots = 4;

// Calls `visit(code, site, fp, end)` for each frame, newest first, until it returns false. The
// slots from `end` on are the arguments of the frame's callee, and belong to that. `end` is null if
// the frame is not calling Java code directly.
template <typename Visitor>
void ForEachFrame(const JavaThread& thread, Visitor visit) {
  const auto* pc = static_cast<const Instruction*>(thread.frames.pc);
  Slot* end = nullptr;
  for (Slot* fp = thread.frames.newest; fp != nullptr;) {
    const Code* code = CodeOfFrame(fp);
    if (code != nullptr && !visit(*code, code->SiteAt(pc), fp, end)) return;
    pc = CallerOfFrame(fp);
    end = code != nullptr ? fp - code->argument_slots : nullptr;
    Slot* older =
        code != nullptr ? FrameBelow(fp, pc) : std::bit_cast<Slot*>(fp[kEarlierFrameSlot].bits);
    GW_ASSERT(older < fp);
    fp = older;
  }
}

// Calls `visit(method, bci, fp)` until it returns false, for inlined methods too.
template <typename Visitor>
void ForEachMethod(const JavaThread& thread, Engine::Whose whose, Visitor visit) {
  const Slot* base = whose == Engine::Whose::kBoth ? nullptr : thread.frames.virtual_base;
  ForEachFrame(thread, [&](const Code& code, const Site& site, Slot* fp, Slot* /*end*/) {
    const bool is_virtual = fp > base;
    if (base != nullptr && is_virtual != (whose == Engine::Whose::kCurrentThread))
      return is_virtual;
    int bci = site.bci;
    for (const InlineScope* scope = &code.scopes[site.scope];;
         scope = &code.scopes[scope->caller]) {
      if (!visit(*scope->method, bci, fp)) return false;
      if (scope == code.scopes) return true;
      bci = scope->caller_bci;
    }
  });
}

class Interpreter final : public Engine {
 public:
  explicit Interpreter(Vm& vm) : exit_(HandlersFor(vm.options().heap.collector).Of(Op::kExit)) {}

  // A native stack trace finds this call by the address of `caller`, which AddressSanitizer would
  // move off the C stack.
  [[gnu::no_sanitize_address]] Slot Invoke(JavaThread& thread, Method& method,
                                           std::span<const Slot> arguments) override {
    thread.AssertSafepointAllowed();
    GW_ASSERT(arguments.size() == method.argument_slots);
    if (!thread.stack().HasRoomToRecurse()) [[unlikely]] {
      ThrowStackOverflow(thread);
      return {};
    }
    const Code* code = method.code;
    if (code == nullptr) [[unlikely]]
      return TranslateAndInvoke(thread, method, arguments);

    Slot* const earlier_frame = thread.frames.newest;
    const void* const earlier_pc = thread.frames.pc;
    Slot* entry = earlier_frame != nullptr ? earlier_frame + CodeOfFrame(earlier_frame)->frame_slots
                                           : thread.stack().java_base();
    entry[kCallerSlot].bits = std::bit_cast<uint64_t>(earlier_pc);
    entry[kCodeSlot].bits = 0;
    entry[kEarlierFrameSlot].bits = std::bit_cast<uint64_t>(earlier_frame);
    entry[kResultSlot].bits = 0;
    Slot* fp = entry + kEntrySlots;
    for (Slot argument : arguments) *fp++ = argument;

    // A callee returns to the instruction after its call, so this makes up a call and an Exit.
    std::array<Instruction, 2> caller;
    caller[0].a = RegAt(kResultSlot);
    caller[0].b = RegAt(static_cast<int>(fp - entry));
    caller[1].handler = exit_;
    WriteHeader(fp, caller.data(), code);
    SaveFrame(code->At(0), fp, thread);
    if (!thread.IsBeyondLimit(fp) || thread.HandleLimit(fp, &method)) [[likely]]
      Dispatch(code->At(0), fp, thread);
    thread.frames.newest = earlier_frame;
    thread.frames.pc = earlier_pc;
    return entry[kResultSlot];
  }

  void WalkFrames(const JavaThread& thread, FrameVisitor visit, Whose whose) override {
    ForEachMethod(thread, whose,
                  [&](Method& method, int bci, Slot* /*fp*/) { return visit(method, bci); });
  }

  void WalkPlaces(const JavaThread& thread, PlaceVisitor visit) override {
    ForEachMethod(thread, Whose::kCurrentThread, visit);
  }

  void WalkInvocations(const JavaThread& thread, InvocationVisitor visit) override {
    size_t depth = 0;
    ForEachFrame(thread, [&](const Code& code, const Site& site, Slot* fp, Slot* /*end*/) {
      ++depth;
      for (auto scope = site.scope; scope != 0; scope = code.scopes[scope].caller) ++depth;
      const Instruction* caller = CallerOfFrame(fp);
      if (CodeOfFrame(FrameBelow(fp, caller)) == nullptr) visit(caller, depth);
      return true;
    });
  }

  void VisitReferences(JavaThread& thread, SlotVisitor visit) override {
    ForEachFrame(thread, [&](const Code& code, const Site& site, Slot* fp, Slot* end) {
      Slot* slots = fp - code.argument_slots;
      for (uint64_t bits : code.ReferenceMap(site)) {
        for (; bits != 0; bits &= bits - 1) {
          Slot* slot = slots + std::countr_zero(bits);
          GW_ASSERT(slot < fp || (slot >= fp + kHeaderSlots && slot < fp + code.frame_slots));
          if (end == nullptr || slot < end) visit(&slot->reference);
        }
        slots += 64;
      }
      return true;
    });
  }

 private:
  // Translating may collect garbage, and the arguments are in no frame yet, so this makes roots of
  // those that are references.
  [[gnu::cold, gnu::noinline]] Slot TranslateAndInvoke(JavaThread& thread, Method& method,
                                                       std::span<const Slot> raw) {
    std::vector<Slot> arguments(raw.begin(), raw.end());
    std::vector<int> references;
    ForEachArgument(method.descriptor(), !method.is_static(), [&](int slot, bool is_reference) {
      if (is_reference) references.push_back(slot);
    });
    std::vector<JavaThread::LocalRoot> roots(references.size());
    JavaThread::LocalRoot* const outer = thread.locals;
    for (size_t i = 0; i < roots.size(); ++i)
      thread.locals = &(roots[i] = {arguments[references[i]].reference, thread.locals});
    const bool translated = CodeOf(thread, method) != nullptr;
    thread.locals = outer;
    for (size_t i = 0; i < roots.size(); ++i) arguments[references[i]].reference = roots[i].object;
    return translated ? Invoke(thread, method, arguments) : Slot{};
  }

  const Handler exit_;
};

}  // namespace
}  // namespace interp

std::unique_ptr<Engine> CreateInterpreter(Vm& vm) {
  return std::make_unique<interp::Interpreter>(vm);
}

}  // namespace gangway
