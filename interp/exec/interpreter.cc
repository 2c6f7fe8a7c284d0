// The interpreter as the runtime sees it: calls from C++ into register code, and walks of its
// frames.
#include "interp/exec/interpreter.h"

#include <algorithm>

#include "interp/exec/calls.h"
#include "interp/exec/frames.h"
#include "interp/exec/handlers.h"
#include "interp/exec/saving_frames.h"
#include "interp/translate/arguments.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway::interp {
namespace {

using RunStart = UpperTier::RunStart;

// Calls `visit(code, site, fp, end)` for each interpreted frame, newest first, until it returns
// false. The slots from `end` on are the arguments of the frame's callee, and belong to that. `end`
// is null if the frame is not calling Java code directly. For each run of compiled frames it calls
// `visit_run(bridge)`, which gives a RunStart.
template <typename Visitor, typename RunVisitor>
void ForEachFrame(const JavaThread& thread, Visitor visit, RunVisitor visit_run) {
  const auto* pc = static_cast<const Instruction*>(thread.frames.pc);
  Slot* end = nullptr;
  for (Slot* fp = thread.frames.newest; fp != nullptr;) {
    const Code* code = CodeOfFrame(fp);
    if (code == nullptr) {
      end = nullptr;
    } else if (code->is_bridge) {
      const RunStart start = visit_run(fp);
      if (start.frame == nullptr) return;
      fp = start.frame;
      end = fp - start.argument_slots;
    } else {
      if (!visit(*code, code->SiteAt(pc), fp, end)) return;
      end = fp - code->argument_slots;
    }
    pc = CallerOfFrame(fp);
    Slot* older = code != nullptr ? FrameBelow(fp, pc) : FrameBeforeEntry(fp);
    GW_ASSERT(older < fp);
    fp = older;
  }
}

// Calls `visit(method, bci, fp)` until it returns false, for inlined methods too.
template <typename Visitor>
void ForEachMethod(const JavaThread& thread, Engine::Whose whose, Visitor visit) {
  const Slot* base = whose == Engine::Whose::kBoth ? nullptr : thread.frames.virtual_base;
  auto visit_if_wanted = [&](Method& method, int bci, Slot* fp) {
    if (base != nullptr && whose == Engine::Whose::kCurrentThread && fp <= base) return false;
    if (base != nullptr && whose == Engine::Whose::kPlatformThread && fp >= base) return true;
    return visit(method, bci, fp);
  };
  ForEachFrame(
      thread,
      [&](const Code& code, const Site& site, Slot* fp, Slot* /*end*/) {
        return ForEachMethodAt(
            code, site, [&](Method& method, int bci) { return visit_if_wanted(method, bci, fp); });
      },
      [&](Slot* bridge) {
        return UpperTierOf(thread.vm()).WalkRun(thread, bridge, visit_if_wanted);
      });
}

class Interpreter final : public Engine {
 public:
  Interpreter(Vm& vm, UpperTierMaker make_upper_tier)
      : exit_(HandlersFor(vm.options().heap.collector).Of(Op::kExit)),
        make_upper_tier_(make_upper_tier) {}

  UpperTier& UpperTierFor(Vm& vm) const { return make_upper_tier_(vm); }

  // A native stack trace finds this call by the address of `entry`, which AddressSanitizer would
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

    EntryFrame entry(thread, exit_);
    Slot* fp = entry.arguments();
    for (Slot argument : arguments) *fp++ = argument;
    WriteHeader(fp, entry.CallOf(fp), code);
    SaveFrame(code->At(0), fp, thread);
    if (!thread.IsBeyondLimit(fp) || thread.HandleLimit(fp, &method)) [[likely]]
      Dispatch(code->At(0), fp, thread);
    return entry.result();
  }

  bool CopyFrames(JavaThread& thread, const Slot* base, FrameCopy& copy) override {
    return interp::CopyFrames(thread, base, copy);
  }

  [[gnu::no_sanitize_address]] void Resume(JavaThread& thread, const SavedFrames& frames,
                                           absl::FunctionRef<void()> finish) override {
    EntryFrame entry(thread, exit_);
    RestoreFrames(thread, frames, entry);
    Slot* const fp = thread.frames.newest;
    const auto* pc = static_cast<const Instruction*>(thread.frames.pc);
    finish();
    if (thread.has_exception()) return Unwind(pc, fp, thread);
    const Op op = CodeOfFrame(fp)->SiteAt(pc).op;
    GW_ASSERT(op == Op::kNative || op == Op::kMonitorEnter);
    if (op == Op::kNative) SlotAt(fp, pc->a) = {};
    Dispatch(pc->After(InfoOf(op).size), fp, thread);
  }

  void WalkSavedFrames(const JavaThread& thread, const SavedFrames& frames,
                       FrameVisitor visit) override {
    interp::WalkSavedFrames(thread, frames, visit);
  }

  void WalkFrames(const JavaThread& thread, FrameVisitor visit, Whose whose) override {
    ForEachMethod(thread, whose,
                  [&](Method& method, int bci, Slot* /*fp*/) { return visit(method, bci); });
  }

  void WalkPlaces(const JavaThread& thread, PlaceVisitor visit) override {
    ForEachMethod(thread, Whose::kCurrentThread, visit);
  }

  void WalkInvocations(const JavaThread& thread, InvocationVisitor visit,
                       DepthVisitor visit_compiled) override {
    size_t depth = 0;
    auto count = [&](auto&&... /*place*/) { return ++depth != 0; };
    auto visit_if_invoked = [&](const Slot* fp) {
      const Instruction* caller = CallerOfFrame(fp);
      if (CodeOfFrame(FrameBelow(fp, caller)) == nullptr) visit(caller, depth);
    };
    ForEachFrame(
        thread,
        [&](const Code& code, const Site& site, Slot* fp, Slot* /*end*/) {
          ForEachMethodAt(code, site, count);
          visit_if_invoked(fp);
          return true;
        },
        [&](Slot* bridge) {
          const RunStart start =
              UpperTierOf(thread.vm()).WalkRun(thread, bridge, [&](auto&&... /*place*/) {
                visit_compiled(depth);
                return count();
              });
          visit_if_invoked(start.frame);
          return start;
        });
  }

  void VisitReferences(JavaThread& thread, SlotVisitor visit) override {
    ForEachFrame(
        thread,
        [&](const Code& code, const Site& site, Slot* fp, Slot* end) {
          Slot* slots = fp - code.argument_slots;
          for (uint64_t bits : code.ReferenceMap(site)) {
            for (; bits != 0; bits &= bits - 1) {
              Slot* slot = slots + std::countr_zero(bits);
              GW_ASSERT(slot < fp || (slot >= fp + kHeaderSlots && slot < fp + code.frame_slots));
              if (end == nullptr || slot < end) visit(FrameReference::Plain(slot));
            }
            slots += 64;
          }
          return true;
        },
        [&](Slot* bridge) { return UpperTierOf(thread.vm()).VisitReferences(bridge, visit); });
  }

 private:
  [[gnu::cold, gnu::noinline]] Slot TranslateAndInvoke(JavaThread& thread, Method& method,
                                                       std::span<const Slot> raw) {
    std::vector<Slot> arguments(raw.begin(), raw.end());
    WithRootedArguments(thread, method, arguments.data(), [&] { CodeOf(thread, method); });
    return method.code == nullptr ? Slot{} : Invoke(thread, method, arguments);
  }

  const Handler exit_;
  const UpperTierMaker make_upper_tier_;
};

}  // namespace

std::unique_ptr<Engine> CreateInterpreter(Vm& vm, UpperTierMaker make_upper_tier) {
  return std::make_unique<Interpreter>(vm, make_upper_tier);
}

UpperTier& MakeUpperTier(Vm& vm) { return static_cast<Interpreter&>(vm.engine()).UpperTierFor(vm); }

void ForEachBridge(const JavaThread& thread, absl::FunctionRef<RunStart(Slot*)> visit) {
  ForEachFrame(thread, [](auto&&... /*frame*/) { return true; }, visit);
}

void WithRootedArguments(JavaThread& thread, const Method& method, Slot* arguments,
                         absl::FunctionRef<void()> job) {
  std::vector<int> references;
  ForEachArgument(method.descriptor(), !method.is_static(), [&](int slot, bool is_reference) {
    if (is_reference) references.push_back(slot);
  });
  // The job's own calls may overwrite `arguments`, if those lie in the stack.
  const std::vector<Slot> saved(arguments, arguments + method.argument_slots);
  std::vector<JavaThread::LocalRoot> roots(references.size());
  JavaThread::LocalRoot* const outer = thread.locals;
  for (size_t i = 0; i < roots.size(); ++i)
    thread.locals = &(roots[i] = {arguments[references[i]].reference, thread.locals});
  job();
  thread.locals = outer;
  std::ranges::copy(saved, arguments);
  for (size_t i = 0; i < roots.size(); ++i) arguments[references[i]].reference = roots[i].object;
}

}  // namespace gangway::interp
