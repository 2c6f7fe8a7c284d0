#include "runtime/link/verifier/type_checker.h"

#include "base/text.h"
#include "runtime/link/verifier/stack_map.h"
#include "runtime/link/verifier/type_machine.h"

namespace gangway::verifier {
namespace {

using classfile::Bytecode;

class TypeChecker {
 public:
  TypeChecker(Context& context, const Body& body)
      : context_(context),
        body_(body),
        machine_(context, body),
        map_(context, body, machine_.frame()) {}

  bool Run() {
    auto next_entry = map_.entries().begin();
    bool falls_in = true;
    for (uint32_t bci = 0; bci < body_.code.size() && !context_.failed();) {
      context_.MoveTo(bci);
      if (next_entry != map_.entries().end() && next_entry->bci == bci) {
        if (falls_in) Reach(bci, stack(), "Instruction type does not match stack map at ");
        Adopt(*next_entry++);
      } else if (!falls_in) {
        return context_.Fail("Expecting a stack map frame");
      }
      const classfile::Instruction instruction = classfile::Decode(body_.code, bci);
      if (instruction.op == Bytecode::kJsr || instruction.op == Bytecode::kRet) {
        return context_.Fail("Bad instruction", "jsr and ret need a class file before version 51");
      }
      machine_.Step(instruction, [&](const Handler& handler) {
        Reach(handler.target, {&handler.caught, 1},
              "Stack map does not match the one at exception handler ");
      });
      ForEachTarget(instruction, [&](uint32_t target) {
        Reach(target, stack(), "Inconsistent stackmap frames at branch target ");
      });
      falls_in = FallsThrough(instruction.op);
      bci += instruction.length;
    }
    if (falls_in) context_.Fail("Control flow falls through code end");
    return !context_.failed();
  }

 private:
  std::span<const Type> stack() const { return machine_.frame().stack; }

  void Adopt(const StackMap::Entry& entry) {
    Frame& frame = machine_.EditFrame();
    const std::span<const Type> locals = map_.Types(entry.locals);
    const std::span<const Type> values = map_.Types(entry.stack);
    frame.locals.assign(locals.begin(), locals.end());
    frame.stack.assign(values.begin(), values.end());
    frame.this_uninitialized = entry.this_uninitialized;
  }

  // Control goes to `target` with the current locals and with `values` on the stack.
  void Reach(uint32_t target, std::span<const Type> values, std::string_view summary) {
    const StackMap::Entry* entry = map_.Find(target);
    if (entry == nullptr) {
      context_.Fail(Cat("Expecting a stackmap frame at branch target ", target));
    } else if (context_.Spend(entry->locals.size + entry->stack.size + 8)) {
      const std::string mismatch = FindMismatch(*entry, values);
      if (!mismatch.empty()) context_.Fail(Cat(summary, target), mismatch);
    }
  }

  std::string FindMismatch(const StackMap::Entry& entry, std::span<const Type> values) {
    const Frame& frame = machine_.frame();
    if (values.size() != entry.stack.size) {
      return "Current frame's stack size doesn't match stackmap.";
    }
    if (frame.this_uninitialized && !entry.this_uninitialized) {
      return "Current frame's flags are not assignable to stack map frame's.";
    }
    for (const bool on_stack : {false, true}) {
      const std::span<const Type> wanted = map_.Types(on_stack ? entry.stack : entry.locals);
      for (size_t i = 0; i < wanted.size(); ++i) {
        const Type found = on_stack ? values[i] : frame.local(i);
        if (context_.IsAssignable(found, wanted[i])) continue;
        const std::string place = Cat(on_stack ? "stack[" : "locals[", i, "])");
        return Cat("Type ", context_.Describe(found), " (current frame, ", place,
                   " is not assignable to ", context_.Describe(wanted[i]), " (stack map, ", place);
      }
    }
    return {};
  }

  Context& context_;
  const Body& body_;
  TypeMachine machine_;
  const StackMap map_;
};

}  // namespace

bool CheckTypes(Context& context, const Body& body) { return TypeChecker(context, body).Run(); }

}  // namespace gangway::verifier
