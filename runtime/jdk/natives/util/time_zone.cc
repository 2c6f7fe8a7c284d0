#include "runtime/jdk/natives/util/time_zone.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "base/text.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

constexpr std::string_view kDatabaseName = "zoneinfo/";

// Empty if it cannot be read. The largest zone files have about 4 KiB.
std::string ReadSmallFile(const std::string& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0) return {};
  std::string contents(size_t{16} << 10, '\0');
  const ssize_t size = read(fd, contents.data(), contents.size());
  close(fd);
  contents.resize(size < 0 ? 0 : size);
  return contents;
}

// The name of a zone file that has these `contents`, in the subfolder `prefix` of `database` or
// below. Links are other names for the same zones, so they are passed over.
std::string FindZoneFile(const std::string& database, const std::string& prefix,
                         const std::string& contents) {
  DIR* folder = opendir(Cat(database, '/', prefix).c_str());
  if (folder == nullptr) return {};
  std::string found;
  for (const dirent* entry = nullptr; found.empty() && (entry = readdir(folder)) != nullptr;) {
    const std::string_view name = entry->d_name;
    struct stat status;
    if (name.starts_with('.') || name == "localtime" || name == "posixrules" ||
        fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      continue;
    }
    if (S_ISDIR(status.st_mode)) {
      found = FindZoneFile(database, Cat(prefix, name, '/'), contents);
    } else if (S_ISREG(status.st_mode) && std::cmp_equal(status.st_size, contents.size()) &&
               ReadSmallFile(Cat(database, '/', prefix, name)) == contents) {
      found = Cat(prefix, name);
    }
  }
  closedir(folder);
  return found;
}

// A name such as "GMT+02:00", for the offset that holds now.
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

}  // namespace

std::string ZoneNameIn(std::string_view text) {
  for (const std::string_view lead : {std::string_view(":"), kDatabaseName, {"posix/"}}) {
    const size_t found = text.find(lead);
    if (found == 0 || (found != std::string_view::npos && text[found - 1] == '/'))
      text.remove_prefix(found + lead.size());
  }
  return std::string(text);
}

std::string ConfiguredZone(const std::string& etc, const std::string& database) {
  const std::string localtime = etc + "/localtime";
  std::array<char, PATH_MAX> buffer;
  if (const ssize_t size = readlink(localtime.c_str(), buffer.data(), buffer.size()); size > 0) {
    const std::string_view target(buffer.data(), size);
    if (target.find(kDatabaseName) != std::string_view::npos) return ZoneNameIn(target);
  }
  std::string named = ReadSmallFile(etc + "/timezone");
  named = named.substr(0, named.find_first_of(" \t\r\n"));
  if (!named.empty()) return ZoneNameIn(named);

  const std::string contents = ReadSmallFile(localtime);
  if (contents.empty()) return {};
  // These two zones have many names, of which the shortest is the one that people expect.
  for (const char* usual : {"UTC", "GMT"}) {
    if (ReadSmallFile(Cat(database, '/', usual)) == contents) return usual;
  }
  return ZoneNameIn(FindZoneFile(database, "", contents));
}

NativeTable TimeZoneNatives() {
  constexpr std::string_view kTimeZone = "java/util/TimeZone";
  static constexpr NativeEntry kEntries[] = {
      Native<SystemZoneId>(kTimeZone, "getSystemTimeZoneID",
                           "(Ljava/lang/String;)Ljava/lang/String;"),
      Native<SystemOffsetId>(kTimeZone, "getSystemGMTOffsetID", "()Ljava/lang/String;"),
  };
  return kEntries;
}

}  // namespace gangway
