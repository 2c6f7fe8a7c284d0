// The hard part of inference is subroutines. Here a "routine" is the method's main body or a
// subroutine, and a "call" is one chain of jsr instructions that leads to a routine. A subroutine
// is analysed once for each call, as if it were inlined. The type of a return address names its
// call, so the check of ret is exact: it may leave any call that is still open, and no other.
#include "runtime/link/verifier/type_inference.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "runtime/link/verifier/type_machine.h"

namespace gangway::verifier {
namespace {

using classfile::Bytecode;
using classfile::Instruction;

constexpr uint32_t kNone = UINT32_MAX;
constexpr uint32_t kMainRoutine = kNone - 1;
// The memory that a kept frame takes besides its types, in units of one type.
constexpr size_t kFrameOverhead = 40;

class TypeInference {
 public:
  TypeInference(Context& context, const Body& body)
      : context_(context), body_(body), machine_(context, body), depths_(body.code.size(), kNone) {}

  bool Run() {
    if (body_.has_subroutines) FindOwners();
    Reach(0, 0, stack());
    while (!pending_.empty() && !context_.failed()) {
      const Place place = pending_.extract(pending_.begin()).value();
      const Frame& frame = machine_.EditFrame() = frames_[place];
      context_.Spend(frame.locals.size() + frame.stack.size());
      RunBlock(place.first, place.second);
    }
    return !context_.failed();
  }

 private:
  // A bci, and the call within which it runs.
  using Place = std::pair<uint32_t, uint32_t>;
  // Call 0 is the method itself.
  struct Call {
    uint32_t routine;
    uint32_t caller;
    uint32_t return_bci;
  };

  std::span<const Type> stack() const { return machine_.frame().stack; }

  // Assigns each instruction to the outermost routine that can reach it without a ret. A jump or an
  // exception that lands in code of an outer routine is then taken to end the inner calls.
  void FindOwners() {
    owners_.assign(body_.code.size(), kNone);
    std::deque<uint32_t> routines = {kMainRoutine};
    for (; !routines.empty(); routines.pop_front()) {
      std::vector<uint32_t> work = {routines.front() == kMainRoutine ? 0 : routines.front()};
      const auto claim = [&](uint32_t bci) {
        if (bci >= owners_.size() || owners_[bci] != kNone) return;
        owners_[bci] = routines.front();
        work.push_back(bci);
      };
      if (owners_[work[0]] != kNone) continue;
      owners_[work[0]] = routines.front();
      while (!work.empty() && context_.Spend(body_.handlers.size())) {
        const Instruction instruction = classfile::Decode(body_.code, work.back());
        work.pop_back();
        const bool calls = instruction.op == Bytecode::kJsr;
        if (calls) routines.push_back(instruction.target);
        if (!calls) ForEachTarget(instruction, claim);
        if (calls || FallsThrough(instruction.op)) claim(instruction.bci + instruction.length);
        for (const Handler& handler : body_.handlers) {
          if (handler.Covers(instruction.bci)) claim(handler.target);
        }
      }
    }
  }

  // The newest of `call` and its callers that passes `test`.
  template <typename Test>
  uint32_t FindOpenCall(uint32_t call, Test test) {
    while (call != kNone && !test(call) && context_.Spend(1)) call = calls_[call].caller;
    return call;
  }
  uint32_t FindCallOf(uint32_t routine, uint32_t call) {
    return FindOpenCall(call, [&](uint32_t open) { return calls_[open].routine == routine; });
  }

  void RunBlock(uint32_t bci, uint32_t call) {
    while (true) {
      const Instruction instruction = classfile::Decode(body_.code, bci);
      const auto reach = [&](const Handler& handler) {
        Jump(handler.target, call, {&handler.caught, 1});
      };
      if (!machine_.Step(instruction, reach)) return;
      if (instruction.op == Bytecode::kJsr) return EnterSubroutine(instruction, call);
      if (instruction.op == Bytecode::kRet) return LeaveSubroutine(instruction, call);
      ForEachTarget(instruction, [&](uint32_t target) { Jump(target, call, stack()); });
      if (!FallsThrough(instruction.op)) return;
      bci += instruction.length;
      if (bci == body_.code.size() || body_.Has(bci, Body::kJumpTarget)) {
        return Jump(bci, call, stack());
      }
    }
  }

  void EnterSubroutine(const Instruction& jsr, uint32_t caller) {
    if (FindCallOf(jsr.target, caller) != kNone) {
      context_.Fail("Recursive call to jsr entry");
      return;
    }
    const auto [entry, added] = call_numbers_.try_emplace({jsr.bci, caller}, calls_.size());
    if (added) calls_.push_back({jsr.target, caller, jsr.bci + jsr.length});
    // An address that is left from an earlier time through this jsr must not pass for the new one.
    const Type address(Type::kReturnAddress, entry->second);
    std::ranges::replace(machine_.EditFrame().locals, address, Type());
    std::ranges::replace(machine_.EditFrame().stack, address, Type());
    machine_.Push(address);
    Reach(jsr.target, entry->second, stack());
  }

  void LeaveSubroutine(const Instruction& ret, uint32_t call) {
    const Type address = machine_.frame().local(ret.index);
    if (address.kind() != Type::kReturnAddress) {
      context_.Fail(Cat("Register ", ret.index, " does not contain return address"));
    } else if (FindOpenCall(call, [&](uint32_t open) { return open == address.id(); }) == kNone) {
      context_.Fail("Illegal return from subroutine");
    } else {
      Jump(calls_[address.id()].return_bci, calls_[address.id()].caller, stack());
    }
  }

  void Jump(uint32_t target, uint32_t call, std::span<const Type> values) {
    if (target == body_.code.size()) {
      context_.Fail("Falling off the end of the code");
      return;
    }
    const uint32_t owner = call == 0 ? kNone : FindCallOf(owners_[target], call);
    Reach(target, owner == kNone ? call : owner, values);
  }

  // Merges the current locals, and a stack of `values`, into the frame at `target`.
  void Reach(uint32_t target, uint32_t call, std::span<const Type> values) {
    const Frame& from = machine_.frame();
    const size_t size = kFrameOverhead + from.locals.size() + values.size();
    if (!context_.Spend(size)) return;
    if (depths_[target] == kNone) depths_[target] = values.size();
    if (depths_[target] != values.size()) {
      context_.Fail(Cat("Inconsistent stack height ", values.size(), " != ", depths_[target]));
      return;
    }
    const auto [entry, added] = frames_.try_emplace({target, call});
    if (added) {
      entry->second = {from.locals, {values.begin(), values.end()}, from.this_uninitialized};
      stored_ += size;
      context_.NoteStoredTypes(stored_);
    }
    if (added || Merge(entry->second, values)) pending_.insert(entry->first);
  }

  // Merges the current locals and `values` into `frame`, and says whether that has changed it.
  bool Merge(Frame& frame, std::span<const Type> values) {
    const Frame& from = machine_.frame();
    bool changed = from.this_uninitialized && !frame.this_uninitialized;
    frame.this_uninitialized |= from.this_uninitialized;
    const auto merge = [&](Type& kept, Type incoming) {
      const Type merged = context_.Merge(kept, incoming);
      changed |= std::exchange(kept, merged) != merged;
    };
    context_.Spend(frame.locals.size());
    for (size_t i = 0; i < frame.locals.size(); ++i) merge(frame.locals[i], from.local(i));
    for (size_t i = 0; i < values.size(); ++i) {
      merge(frame.stack[i], values[i]);
      if (frame.stack[i] == Type::kTop) context_.Fail("Mismatched stack types");
    }
    return changed;
  }

  Context& context_;
  const Body& body_;
  TypeMachine machine_;
  std::map<Place, Frame> frames_;
  std::set<Place> pending_;
  size_t stored_ = 0;
  std::vector<uint32_t> depths_;  // The stack's depth at each bci, the same in every call.
  std::vector<uint32_t> owners_;  // The routine that each bci belongs to.
  std::vector<Call> calls_ = {{kMainRoutine, kNone, 0}};
  std::map<Place, uint32_t> call_numbers_;  // For each jsr, its index in calls_.
};

}  // namespace

bool InferTypes(Context& context, const Body& body) { return TypeInference(context, body).Run(); }

}  // namespace gangway::verifier
