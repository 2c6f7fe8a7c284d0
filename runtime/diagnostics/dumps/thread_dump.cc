// Prints the threads' states in the words of jstack, so that tools which parse those can read the
// dump.
#include <algorithm>
#include <ctime>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/diagnostics/dumps/dumps.h"
#include "runtime/diagnostics/printable.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/lang/properties.h"
#include "runtime/jdk/releases/threads.h"
#include "runtime/jdk/threads/thread_states.h"
#include "runtime/jdk/virtual_threads/inspection.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/strings.h"
#include "runtime/vm/vm.h"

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

std::string NameOf(JavaThread& self, const ThreadState& state) {
  Object* name = GetField(self, state.object, jdk::kThreadName);
  return Cat('"', Printable(ToModifiedUtf8(self, name)), '"');
}

std::string NumberOf(JavaThread& self, Object* thread) {
  return Cat('#', GetField(self, thread, jdk::kThreadId));
}

std::string KindOf(JavaThread& self, Object* object) {
  const Class& type = self.ClassOf(object);
  const bool is_mirror = &type == self.universe().class_class;
  return Printable(Cat("a ", type.JavaName(),
                       is_mirror ? " for " + ClassOfMirror(self, object).JavaName() : ""));
}

std::string StateLine(const StatusText& status) {
  return Cat("   java.lang.Thread.State: ", status.state, '\n');
}

std::string StackOf(JavaThread& self, const ThreadState& state) {
  std::string text;
  auto add_lock = [&](std::string_view relation, Object* object) {
    text += Cat("\t- ", relation, " <", Address(object), "> (", KindOf(self, object), ")\n");
  };
  const StatusText* status = TextOf(state.status);
  for (const ThreadState::Frame& frame : state.frames) {
    const auto depth = static_cast<size_t>(&frame - state.frames.data());
    if (depth == kMaxBacktraceDepth) {
      text += Cat("\t... ", state.frames.size() - depth, " more\n");
      break;
    }
    text += Cat("\tat ", Printable(DescribeFrame(*frame.method, frame.bci)), '\n');
    if (depth == 0 && state.obstacle != nullptr && status != nullptr)
      add_lock(status->obstacle, state.obstacle);
    for (Object* lock : frame.locks) add_lock("locked", lock);
  }
  return text;
}

// A mounted virtual thread continues the entry of its carrier.
std::string EntryOf(JavaThread& self, const ThreadState& state, const StatusText& status) {
  if (state.is_virtual) {
    return Cat("   Mounted virtual thread ", NumberOf(self, state.object), '\n',
               StackOf(self, state), '\n');
  }
  const ThreadSettings settings = SettingsOfThread(self, state.object);
  const std::string heading =
      Cat(NameOf(self, state), ' ', NumberOf(self, state.object),
          settings.is_daemon ? " daemon" : "", " prio=", settings.priority,
          " tid=", Address(state.thread), " nid=", Format("%#x", state.thread->id()), ' ',
          IsSuspendedTask(*state.thread) ? "suspended task" : status.activity, '\n');
  if (state.carried == nullptr) return Cat(heading, StateLine(status), StackOf(self, state), '\n');
  return Cat(heading, "   Carrying virtual thread ", NumberOf(self, state.carried), '\n',
             StackOf(self, state));
}

std::string DeadlockOf(JavaThread& self, const StoppedThreads& world,
                       const std::vector<size_t>& cycle) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (const size_t index : cycle) {
    const ThreadState& state = world.all()[index];
    const std::string address = Address(state.obstacle);
    text += Cat(NameOf(self, state), ":\n  waiting ",
                state.status == ThreadStatus::kBlocked
                    ? Cat("to lock monitor ", address, " (object ", address, ", ")
                    : Cat("for ownable synchronizer ", address, ", ("),
                KindOf(self, state.obstacle), "),\n  which is held by ",
                NameOf(self, world.all()[state.owner]), "\n\n");
  }
  text += Cat("Java stack information for the threads listed above:\n", std::string(51, '='), '\n');
  for (const size_t index : cycle)
    text += Cat(NameOf(self, world.all()[index]), ":\n", StackOf(self, world.all()[index]));
  return text + '\n';
}

std::string ListedThreads(JavaThread& self) {
  const StoppedThreads world(self);
  std::string text;
  for (const ThreadState& state : world.all()) {
    if (const StatusText* status = TextOf(state.status)) text += EntryOf(self, state, *status);
  }
  const std::vector<std::vector<size_t>> deadlocks = world.FindDeadlocks();
  for (const std::vector<size_t>& cycle : deadlocks) text += DeadlockOf(self, world, cycle);
  if (!deadlocks.empty())
    text += Cat("Found ", deadlocks.size(), " deadlock", deadlocks.size() > 1 ? "s" : "", ".\n\n");
  return text;
}

// There may be millions of unmounted virtual threads, so those with the same state and frames share
// one entry, which shows the first of them.
class UnmountedThreads {
 public:
  explicit UnmountedThreads(JavaThread& self) : self_(self) {}

  void Add(Object* thread) {
    ++total_;
    const ThreadState state = CaptureUnmounted(self_, thread, ChunkOfVirtualThread(self_, thread));
    size_t key = absl::HashOf(state.status);
    for (const ThreadState::Frame& frame : state.frames)
      key = absl::HashOf(key, frame.method, frame.bci);
    if (const auto found = groups_.find(key); found != groups_.end()) {
      ++found->second.count;
    } else if (bytes_ < kMostBytes) {
      const Group& group =
          groups_[key] = {1, Cat(NameOf(self_, state), ' ', NumberOf(self_, thread), " virtual"),
                          StateLine(*TextOf(state.status)) + StackOf(self_, state)};
      bytes_ += group.heading.size() + group.body.size();
    }
  }

  // The largest group comes first.
  std::string Print() const {
    if (total_ == 0) return {};
    std::vector<const Group*> sorted;
    for (const auto& [key, group] : groups_) sorted.push_back(&group);
    std::ranges::sort(sorted, [](const Group* a, const Group* b) {
      return std::tie(b->count, a->heading) < std::tie(a->count, b->heading);
    });
    std::string text = Cat("Unmounted virtual threads: ", total_, "\n\n");
    size_t left_out = total_;
    for (const Group* group : sorted) {
      text += Cat(group->heading,
                  group->count > 1 ? Cat(", and ", group->count - 1, " more with this stack") : "",
                  '\n', group->body, '\n');
      left_out -= group->count;
    }
    return left_out == 0 ? text : Cat(text, "... and ", left_out, " more with other stacks\n\n");
  }

 private:
  // No further group is begun once the groups have this much text.
  static constexpr size_t kMostBytes = size_t{1} << 20;

  struct Group {
    size_t count;
    std::string heading;
    std::string body;
  };

  JavaThread& self_;
  absl::flat_hash_map<size_t, Group> groups_;  // By a hash of the state and the frames.
  size_t bytes_ = 0;
  size_t total_ = 0;
};

// The VM keeps no list of them, so they are found by walking the heap, in a pause of its own.
std::string UnlistedThreads(JavaThread& self) {
  const Class* type = FindLoadedClass(self, jdk::kVirtualThread);
  if (type == nullptr || !type->is_initialized()) return {};
  UnmountedThreads threads(self);
  self.vm().heap().ForEachObject(self, [&](Object* object) {
    const NoSafepointScope no_safepoint(self);
    if (&self.ClassOf(object) == type && IsVirtualThreadAlive(self, object) &&
        GetField(self, object, jdk::kVirtualThreadCarrier) == nullptr)
      threads.Add(object);
  });
  return threads.Print();
}

}  // namespace

std::string ThreadDump(JavaThread& self) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  char date[32];
  std::string text(date, std::strftime(date, sizeof(date), "%F %T", localtime_r(&now, &local)));
  text +=
      Cat("\nFull thread dump Gangway (", ExecutionMode(self.vm()), "):\n\n", ListedThreads(self));
  return text + UnlistedThreads(self);
}

}  // namespace gangway
