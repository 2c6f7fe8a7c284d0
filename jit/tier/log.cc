#include "jit/tier/log.h"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "base/os/write_signals.h"
#include "base/text.h"
#include "interp/translate/disassembler.h"
#include "jit/ir/printer.h"
#include "jit/x64/target.h"
#include "runtime/diagnostics/printable.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway::jit {
namespace {

void Print(const std::string& text) {
  const WriteSignalGuard guard;
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

// A guest chooses its names, so they are made fit for a log.
std::string NameOf(const Method& method) { return Printable(ShortName(method)); }

std::string NameOf(const Request& request) {
  if (request.heat == nullptr) return NameOf(*request.method) + " (leaf)";
  if (!IsOfLoop(request)) return NameOf(*request.method);
  return Cat(NameOf(*request.method), " @", FirstCodeOf(*request.method).SiteAt(request.heat).bci);
}

void PrintEvent(const Vm& vm, const char* event, const std::string& text) {
  const std::chrono::duration<double, std::milli> age =
      std::chrono::steady_clock::now() - vm.created;
  Print(Format("%9.1f %-11s %s\n", age.count(), event, text.c_str()));
}

bool PrintsEvents(const JavaThread& thread) {
  return thread.vm().options().compiler.print_compilation;
}

// perf looks for the file under this name.
void AddToPerfMap(const Request& request, const Compiled& compiled) {
  const std::string line = Format("%lx %x %s\n", std::bit_cast<uintptr_t>(compiled.address),
                                  compiled.code.instruction_bytes, NameOf(request).c_str());
  const int file = open(Cat("/tmp/perf-", getpid(), ".map").c_str(),
                        O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, 0600);
  if (file < 0) return;
  const WriteSignalGuard guard;
  // A line that is lost only leaves a method without its name.
  [[maybe_unused]] const ssize_t written = write(file, line.data(), line.size());
  close(file);
}

}  // namespace

void LogCode(JavaThread& thread, const Request& request, const Compiled& compiled) {
  Vm& vm = thread.vm();
  if (PrintsEvents(thread)) {
    PrintEvent(vm, "compiled",
               Cat(NameOf(request), ": ", compiled.graph.bytecodes, " bytecodes, ",
                   compiled.code.bytes.size(), " bytes, ", compiled.nanos / kMicrosecond, " us, ",
                   compiled.graph.zone().bytes() / kKiB, " KiB"));
  }
  if (interp::IsDisassembled(vm.options(), *request.method))
    Print(Cat(NameOf(request), ", compiled\n",
              Disassemble({compiled.address, compiled.code.instruction_bytes}), "\n"));
  if (vm.options().compiler.writes_perf_map) AddToPerfMap(request, compiled);
  if (vm.observer().WantsVmEvents(vm))
    vm.observer().OnVmEvent(vm, VmEvent::kMethodCompiled, ShortName(*request.method));
}

void LogRefusal(JavaThread& thread, const Request& request, const Refusal& refusal) {
  if (PrintsEvents(thread))
    PrintEvent(thread.vm(), refusal.is_passing ? "put off" : "refused",
               Cat(NameOf(request), ": ", refusal.reason));
}

void LogExit(JavaThread& thread, const Method& method, const Place& place, Reason reason) {
  if (!PrintsEvents(thread)) return;
  PrintEvent(thread.vm(), "exit",
             Cat(NameOf(method), ": ", jit::NameOf(reason), " in ",
                 NameOf(thread.Metadata<interp::Code>(place.code).method()), " @", place.bci));
}

void LogInvalidation(JavaThread& thread, const Method& method, const Method& overridden) {
  if (PrintsEvents(thread))
    PrintEvent(thread.vm(), "invalidated",
               Cat(NameOf(method), ": a new class overrides ", NameOf(overridden)));
}

void LogGraph(const Request& request, const char* step, const Graph& graph) {
  Print(Cat(NameOf(request), " after ", step, "\n", jit::Print(graph), "\n"));
}

}  // namespace gangway::jit
