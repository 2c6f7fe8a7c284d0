// Each Java thread has a native stack of its own, which libunwind walks, and a Java stack, which
// the engine walks. For each call from C++ into Java the engine knows a native frame, and that says
// where the call's Java frames belong among the native ones.
//
// libunwind stops at the bottom of a stack. To go on, the walk switches for a moment to the stack
// from which this one was entered, and unwinds from there.
#include "runtime/diagnostics/crash/mixed_trace.h"

#define UNW_LOCAL_ONLY
#include <cxxabi.h>
#include <dlfcn.h>
#include <libunwind.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "runtime/diagnostics/printable.h"
#include "runtime/object/backtrace.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using Printer = absl::FunctionRef<void(const std::string&)>;

struct NativeFrame {
  unw_word_t instruction;  // Within the call, or the one that faulted.
  unw_word_t stack_pointer;
};

// The native frames of one stack, and its owner if it is a VM's.
struct NativeStack {
  std::vector<NativeFrame> frames;
  JavaThread* owner = nullptr;
};

// Leaves out its own frame and the `skipped` below it. It may run on a host's
// small stack, so it looks up no names.
[[gnu::noinline]] NativeStack Unwind(int skipped) {
  NativeStack stack;
  unw_context_t context;
  unw_cursor_t cursor;
  unw_getcontext(&context);
  if (unw_init_local(&cursor, &context) != 0) return stack;
  while (stack.owner == nullptr && unw_step(&cursor) > 0) {
    NativeFrame frame{};
    unw_get_reg(&cursor, UNW_REG_IP, &frame.instruction);
    unw_get_reg(&cursor, UNW_REG_SP, &frame.stack_pointer);
    if (unw_is_signal_frame(&cursor) <= 0) --frame.instruction;
    if (skipped-- <= 0) stack.frames.push_back(frame);
    unw_proc_info_t function;
    if (unw_get_proc_info(&cursor, &function) == 0) {
      stack.owner = VmStack::OwnerOfFrame(function.start_ip, frame.stack_pointer);
    }
  }
  return stack;
}

// Leaves out parameters, template arguments and anonymous namespaces.
std::string Abbreviated(std::string_view name) {
  std::string text;
  int depth = 0;
  for (const char c : name) {
    if (c == '(' || c == '<') ++depth;
    if (depth == 0 && (c != ':' || !(text.empty() || text.ends_with("::") || text.ends_with(' '))))
      text += c;
    if ((c == ')' || c == '>') && depth > 0) --depth;
  }
  return text;
}

// "name+offset (file+offset)", of which addr2line takes the second part.
std::string DescribeNative(unw_word_t instruction) {
  std::string text = "??";
  std::array<char, 1024> symbol{};
  unw_word_t offset = 0;
  unw_get_accessors(unw_local_addr_space)
      ->get_proc_name(unw_local_addr_space, instruction, symbol.data(), symbol.size(), &offset,
                      nullptr);
  if (symbol[0] != '\0') {
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(symbol.data(), nullptr, nullptr, nullptr), std::free);
    text = demangled != nullptr && symbol[0] == '_' ? Abbreviated(demangled.get()) : symbol.data();
    text += Format("+%#lx", offset);
  }
  Dl_info binary{};
  if (dladdr(reinterpret_cast<void*>(instruction), &binary) != 0) {
    const std::string path = binary.dli_fname;
    text += Format(" (%s+%#lx)", path.c_str() + (path.rfind('/') + 1),
                   instruction - reinterpret_cast<uintptr_t>(binary.dli_fbase));
  }
  return text;
}

void PrintStack(const NativeStack& stack, Printer print) {
  auto next = stack.frames.begin();
  // Prints the native frames that lie wholly below an address.
  const auto print_native_below = [&](uintptr_t address) {
    for (; next != stack.frames.end() &&
           (address == UINTPTR_MAX ||
            (next + 1 != stack.frames.end() && next[1].stack_pointer <= address));
         ++next) {
      print(Cat("  C  ", DescribeNative(next->instruction), '\n'));
    }
  };
  if (JavaThread* thread = stack.owner) {
    // The Java frames of each call from C++ go between the interpreter's native frames and the
    // native frame of that call.
    Engine& engine = thread->vm().engine();
    std::map<size_t, const void*> invocations;  // By the depth of their newest frames.
    size_t depth = 0;
    std::set<size_t> compiled;
    engine.WalkInvocations(
        *thread,
        [&](const void* native_frame, size_t end) {
          invocations[std::exchange(depth, end)] = native_frame;
        },
        [&](size_t at) { compiled.insert(at); });
    depth = 0;
    engine.WalkFrames(
        *thread,
        [&](Method& method, int bci) {
          const char* mark = compiled.contains(depth) ? "  J  " : "  j  ";
          if (const auto found = invocations.find(depth++); found != invocations.end()) {
            print_native_below(reinterpret_cast<uintptr_t>(found->second));
          }
          print(Cat(mark, Printable(DescribeFrame(method, bci)), '\n'));
          return true;
        },
        Engine::Whose::kBoth);
  }
  print_native_below(UINTPTR_MAX);
}

// Switches from the stack of each thread in `hops` to that of its caller, and unwinds the last.
void UnwindCaller(std::span<JavaThread* const> hops, NativeStack& result) {
  if (hops.empty()) {
    result = Unwind(0);
  } else {
    hops[0]->stack().RunOnCaller([&] { UnwindCaller(hops.subspan(1), result); });
  }
}

}  // namespace

void WalkMixedTrace(Printer print) {
  NativeStack stack = Unwind(1);
  PrintStack(stack, print);
  for (std::vector<JavaThread*> hops; stack.owner != nullptr;) {
    hops.push_back(stack.owner);
    print("  -- entered from another stack --\n");
    UnwindCaller(hops, stack);
    PrintStack(stack, print);
  }
}

}  // namespace gangway
