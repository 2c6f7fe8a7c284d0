// The natives of java.io.Console, which ask about the guest's standard streams.
#include <termios.h>
#include <unistd.h>

#include "runtime/jdk/natives/io/descriptors.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/renamed.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

// Sets bit n if the standard stream with the number n is a terminal.
int32_t TerminalStatus(JavaThread& thread) {
  int32_t status = 0;
  for (int number = FileTable::kInput; number <= FileTable::kError; ++number) {
    status |= isatty(FilesOf(thread).Find(number)->fd) << number;
  }
  return status;
}

// Both input and output must be terminals.
bool HasConsole(JavaThread& thread) { return (TerminalStatus(thread) & 3) == 3; }

// Turns the terminal's echo on or off, and gives the earlier setting.
bool SetEcho(JavaThread& thread, bool on) {
  return OrIOException(thread, WithDescriptor(thread, FileTable::kInput, [&](int fd) {
                         termios mode;
                         if (tcgetattr(fd, &mode) != 0) return -1;
                         int was_on = (mode.c_lflag & ECHO) != 0;
                         mode.c_lflag = on ? mode.c_lflag | ECHO : mode.c_lflag & ~ECHO;
                         return tcsetattr(fd, TCSANOW, &mode) == 0 ? was_on : -1;
                       })) == 1;
}

}  // namespace

NativeTable ConsoleNatives() {
  constexpr std::string_view kConsole = "java/io/Console";
  static constexpr NativeEntry kEntries[] = {
      NoOp(kConsole, "encoding", "()Ljava/lang/String;", jdk::kOnlyIn17),
      GW_MOVED_IN_25(SetEcho, kConsole, "jdk/internal/io/JdkConsoleImpl", "echo", "(Z)Z"),
      // Later updates have the first, in place of the second.
      Native<TerminalStatus>(kConsole, "ttyStatus", "()I", jdk::kInSomeUpdates),
      Native<HasConsole>(kConsole, "istty", "()Z", jdk::kInSomeUpdates),
  };
  return kEntries;
}

}  // namespace gangway
