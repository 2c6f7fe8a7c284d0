// What a guest learns of its surroundings: environment, time zone, terminal and class library.
#include <termios.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

#include "runtime/classfile/jimage.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/natives/io/time_zone.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

// Names and values by turns.
Object* Environment(JavaThread& thread) {
  std::vector<std::string> parts;
  if (thread.vm().Part<Permissions>().Has(Permission::kEnvironment)) {
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
      const char* equals = std::strchr(*entry, '=');
      if (equals == nullptr) continue;
      parts.emplace_back(*entry, equals - *entry);
      parts.emplace_back(equals + 1);
    }
  }
  return NewArrayFrom(thread, &thread.universe().ArrayOfType(BasicType::kByte), parts.size(),
                      [&](size_t i) { return NewBytes(thread, parts[i]); });
}

Object* SystemOffsetId(JavaThread& thread) {
  time_t now = time(nullptr);
  tm local{};
  localtime_r(&now, &local);
  int minutes = static_cast<int>(std::abs(local.tm_gmtoff) / 60);
  char id[32];
  snprintf(id, sizeof(id), "GMT%c%02d:%02d", local.tm_gmtoff < 0 ? '-' : '+', minutes / 60,
           minutes % 60);
  return NewString(thread, minutes == 0 ? "GMT" : id);
}

Object* SystemZoneId(JavaThread& thread) {
  const char* variable = getenv("TZ");
  const std::string zone = variable != nullptr && *variable != '\0'
                               ? ZoneNameIn(variable)
                               : ConfiguredZone("/etc", "/usr/share/zoneinfo");
  // A zone that has no name here still has the right offset.
  return zone.empty() ? SystemOffsetId(thread) : NewString(thread, zone);
}

// A bit for each standard stream that is a terminal.
int32_t TerminalStatus(JavaThread& thread) {
  int32_t status = 0;
  for (int number = FileTable::kInput; number <= FileTable::kError; ++number) {
    status |= isatty(FilesOf(thread).Find(number)->fd) << number;
  }
  return status;
}

bool HasConsole(JavaThread& thread) { return (TerminalStatus(thread) & 3) == 3; }

// Gives the earlier setting.
bool SetEcho(JavaThread& thread, bool on) {
  return OrIOException(thread, WithDescriptor(thread, FileTable::kInput, [&](int fd) {
                         termios mode;
                         if (tcgetattr(fd, &mode) != 0) return -1;
                         int was_on = (mode.c_lflag & ECHO) != 0;
                         mode.c_lflag = on ? mode.c_lflag | ECHO : mode.c_lflag & ~ECHO;
                         return tcsetattr(fd, TCSANOW, &mode) == 0 ? was_on : -1;
                       })) == 1;
}

// Null for any other image, which the library then opens as a file.
Object* MappedImage(JavaThread& thread, Handle path) {
  if (ToUtf8(thread, *path) != thread.vm().options().java_home + "/lib/modules") return nullptr;
  std::span<const uint8_t> bytes = thread.vm().image().bytes();
  Local buffer(thread, Construct(thread, "java/nio/DirectByteBuffer", "(JI)V",
                                 reinterpret_cast<int64_t>(bytes.data()),
                                 static_cast<int32_t>(bytes.size())));
  if (!buffer) return nullptr;
  return CallVirtual(thread, buffer, "asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;").reference;
}

}  // namespace

NativeTable SurroundingsNatives() {
  constexpr std::string_view kConsole = "java/io/Console";
  constexpr std::string_view kTimeZone = "java/util/TimeZone";
  static constexpr NativeEntry kEntries[] = {
      Native<Environment>("java/lang/ProcessEnvironment", "environ", "()[[B"),
      Native<SystemZoneId>(kTimeZone, "getSystemTimeZoneID",
                           "(Ljava/lang/String;)Ljava/lang/String;"),
      Native<SystemOffsetId>(kTimeZone, "getSystemGMTOffsetID", "()Ljava/lang/String;"),
      NoOp(kConsole, "encoding", "()Ljava/lang/String;"),
      Native<SetEcho>(kConsole, "echo", "(Z)Z"),
      Native<TerminalStatus>(kConsole, "ttyStatus", "()I"),
      Native<HasConsole>(kConsole, "istty", "()Z"),  // In earlier updates.
      Native<MappedImage>("jdk/internal/jimage/NativeImageBuffer", "getNativeMap",
                          "(Ljava/lang/String;)Ljava/nio/ByteBuffer;"),
  };
  return kEntries;
}

}  // namespace gangway
