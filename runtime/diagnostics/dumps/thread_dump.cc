// Prints the threads' states in the words of jstack, so that tools which parse those can read the
// dump.
#include <algorithm>
#include <ctime>
#include <string>
#include <vector>

#include "base/text.h"
#include "runtime/diagnostics/dumps/dumps.h"
#include "runtime/diagnostics/printable.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/releases/threads.h"
#include "runtime/jdk/threads/thread_states.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

// The words for a status: on the thread's first line, as its Thread.State, and before the object
// that it waits for.
struct StatusText {
  ThreadStatus status;
  const char* activity;
  const char* state;
  const char* obstacle;
};

constexpr StatusText kStatusTexts[] = {
    {ThreadStatus::kRunnable, "runnable", "RUNNABLE", "waiting to lock"},
    {ThreadStatus::kSleeping, "waiting on condition", "TIMED_WAITING (sleeping)", ""},
    {ThreadStatus::kWaiting, "in Object.wait()", "WAITING (on object monitor)", "waiting on"},
    {ThreadStatus::kTimedWaiting, "in Object.wait()", "TIMED_WAITING (on object monitor)",
     "waiting on"},
    {ThreadStatus::kParked, "waiting on condition", "WAITING (parking)", "parking to wait for "},
    {ThreadStatus::kTimedParked, "waiting on condition", "TIMED_WAITING (parking)",
     "parking to wait for "},
    {ThreadStatus::kBlocked, "waiting for monitor entry", "BLOCKED (on object monitor)",
     "waiting to lock"},
};

// Null for a thread that has not started or has ended.
const StatusText* TextOf(ThreadStatus status) {
  const auto* found = std::ranges::find(kStatusTexts, status, &StatusText::status);
  return found == std::end(kStatusTexts) ? nullptr : found;
}

bool IsSuspendedTask(const JavaThread& thread) {
  return thread.host.task != nullptr && !thread.host.in_call;
}

std::string Address(const void* address) {
  return Format("0x%016lx", reinterpret_cast<uintptr_t>(address));
}

class ThreadPrinter {
 public:
  explicit ThreadPrinter(JavaThread& self) : self_(self), world_(self) {}

  std::string Print() {
    const NoSafepointScope no_safepoint(self_);
    for (const ThreadState& state : world_.all()) {
      if (const StatusText* status = TextOf(state.status)) PrintThread(state, *status);
    }
    const std::vector<std::vector<size_t>> deadlocks = world_.FindDeadlocks();
    for (const std::vector<size_t>& cycle : deadlocks) PrintDeadlock(cycle);
    if (!deadlocks.empty()) {
      text_ +=
          Cat("Found ", deadlocks.size(), " deadlock", deadlocks.size() > 1 ? "s" : "", ".\n\n");
    }
    return std::move(text_);
  }

 private:
  std::string NameOf(const ThreadState& state) const {
    Object* name = GetField(self_, state.object, jdk::kThreadName);
    return Cat('"', Printable(ToModifiedUtf8(self_, name)), '"');
  }

  std::string KindOf(Object* object) const {
    const Class& type = self_.ClassOf(object);
    const bool is_mirror = &type == self_.universe().class_class;
    return Printable(Cat("a ", type.JavaName(),
                         is_mirror ? " for " + ClassOfMirror(self_, object).JavaName() : ""));
  }

  void PrintLock(std::string_view relation, Object* object) {
    text_ += Cat("\t- ", relation, " <", Address(object), "> (", KindOf(object), ")\n");
  }

  void PrintThread(const ThreadState& state, const StatusText& status) {
    text_ += Cat(NameOf(state), " #", GetField(self_, state.object, jdk::kThreadId),
                 SettingsOfThread(self_, state.object).is_daemon ? " daemon" : "",
                 " prio=", SettingsOfThread(self_, state.object).priority,
                 " tid=", Address(state.thread), " nid=", Format("%#x", state.thread->id()), ' ',
                 IsSuspendedTask(*state.thread) ? "suspended task" : status.activity,
                 "\n   java.lang.Thread.State: ", status.state, '\n');
    PrintStack(state);
    text_ += '\n';
  }

  void PrintStack(const ThreadState& state) {
    const StatusText* status = TextOf(state.status);
    for (const ThreadState::Frame& frame : state.frames) {
      const auto depth = static_cast<size_t>(&frame - state.frames.data());
      if (depth == kMaxBacktraceDepth) {
        text_ += Cat("\t... ", state.frames.size() - depth, " more\n");
        break;
      }
      text_ += Cat("\tat ", Printable(DescribeFrame(*frame.method, frame.bci)), '\n');
      if (depth == 0 && state.obstacle != nullptr && status != nullptr) {
        PrintLock(status->obstacle, state.obstacle);
      }
      for (Object* lock : frame.locks) PrintLock("locked", lock);
    }
  }

  void PrintDeadlock(const std::vector<size_t>& cycle) {
    text_ += "Found one Java-level deadlock:\n=============================\n";
    for (const size_t index : cycle) {
      const ThreadState& state = world_.all()[index];
      const std::string address = Address(state.obstacle);
      text_ += Cat(NameOf(state), ":\n  waiting ",
                   state.status == ThreadStatus::kBlocked
                       ? Cat("to lock monitor ", address, " (object ", address, ", ")
                       : Cat("for ownable synchronizer ", address, ", ("),
                   KindOf(state.obstacle), "),\n  which is held by ",
                   NameOf(world_.all()[state.owner]), "\n\n");
    }
    text_ +=
        Cat("Java stack information for the threads listed above:\n", std::string(51, '='), '\n');
    for (const size_t index : cycle) {
      text_ += Cat(NameOf(world_.all()[index]), ":\n");
      PrintStack(world_.all()[index]);
    }
    text_ += '\n';
  }

  JavaThread& self_;
  const StoppedThreads world_;
  std::string text_;
};

}  // namespace

std::string ThreadDump(JavaThread& self) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  char date[32];
  std::string text(date, std::strftime(date, sizeof(date), "%F %T", localtime_r(&now, &local)));
  return Cat(text, "\nFull thread dump Gangway (interpreted mode):\n\n",
             ThreadPrinter(self).Print());
}

}  // namespace gangway
