#include "runtime/jdk/natives/lang/properties.h"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/os/system_memory.h"
#include "base/text.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/bindings/check.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using Properties = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kEncoding = "UTF-8";

struct LocaleName {
  std::string_view language = "en";
  std::string_view country;
};

// Reads a name such as "de_AT.UTF-8@euro" from the environment. It does not ask setlocale, which
// would change the whole process.
LocaleName LocaleOfCategory(const char* category) {
  for (const char* variable : {"LC_ALL", category, "LANG"}) {
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    if (value == nullptr || *value == '\0') continue;
    std::string_view name = value;
    name = name.substr(0, name.find_first_of(".@"));
    if (name == "C" || name == "POSIX") break;
    size_t split = name.find('_');
    return {name.substr(0, split), split == std::string_view::npos ? "" : name.substr(split + 1)};
  }
  return {};
}

// The language and the country come from the environment, unless the user has set them.
void AddLocale(const Options& options, Properties& properties) {
  auto add = [&](std::string_view name, std::string_view display, std::string_view format) {
    if (options.FindProperty(name) != nullptr) return;
    if (!display.empty()) properties.emplace_back(name, display);
    if (!format.empty() && format != display) properties.emplace_back(Cat(name, ".format"), format);
  };
  LocaleName display = LocaleOfCategory("LC_MESSAGES");
  LocaleName format = LocaleOfCategory("LC_CTYPE");
  add("user.language", display.language, format.language);
  add("user.country", display.country, format.country);
}

struct User {
  std::string name = "?";
  std::string home = "?";
};

User UserOfProcess() {
  std::array<char, 4096> buffer{};
  passwd entry{};
  passwd* user = nullptr;
  // The C library's name services crash if malloc fails as they start. So the file is read first,
  // and they are asked only if it lacks the user.
  FILE* file = std::fopen("/etc/passwd", "re");
  if (file == nullptr && errno == ENOMEM) {
    NoteAllocationFailure();
    file = std::fopen("/etc/passwd", "re");
  }
  if (file != nullptr) {
    const uid_t id = getuid();
    while (fgetpwent_r(file, &entry, buffer.data(), buffer.size(), &user) == 0 &&
           user->pw_uid != id) {
    }
    std::fclose(file);
  }
  if (user == nullptr && !IsSystemShort())
    getpwuid_r(getuid(), &entry, buffer.data(), buffer.size(), &user);
  return user != nullptr ? User{user->pw_name, user->pw_dir} : User();
}

Object* UserName(JavaThread& thread) { return NewString(thread, UserOfProcess().name); }

template <auto Query>
int64_t UserOrGroupId(JavaThread& /*thread*/) {
  return Query();
}

Object* GroupIds(JavaThread& thread) {
  std::vector<gid_t> groups(std::max(getgroups(0, nullptr), 0));
  const int count = getgroups(static_cast<int>(groups.size()), groups.data());
  groups.resize(std::clamp(count, 0, static_cast<int>(groups.size())));
  Object* array = NewArray(thread, BasicType::kLong, static_cast<int32_t>(groups.size()));
  if (array != nullptr) std::ranges::copy(groups, array->elements<int64_t>());
  return array;
}

// Whether it is one of the properties that --add-opens, --add-exports and their kin turn into.
bool WeakensModules(std::string_view property) {
  return property.starts_with("jdk.module.addopens") ||
         property.starts_with("jdk.module.addexports") ||
         property.starts_with("jdk.module.patch") || property == "jdk.module.upgrade.path" ||
         property == kBootClassPathProperty;
}

// Gives names and values by turns.
Object* VmProperties(JavaThread& thread) {
  Properties properties = SystemProperties(thread.vm());
  for (const auto& [name, value] : properties) {
    if (WeakensModules(name) && !thread.vm().Part<Permissions>().Has(Permission::kTrusted)) {
      return Throw(thread, kSecurityException,
                   Cat(name, "=", value, " would give up isolation, so the guest must be trusted"));
    }
  }
  return NewArrayFrom(thread, thread.universe().string_class, 2 * properties.size(), [&](size_t i) {
    return NewString(thread, i % 2 == 0 ? properties[i / 2].first : properties[i / 2].second);
  });
}

// Gives an array with a fixed place for each property of the platform. The library takes the
// platform's encoding only from here, so that is filled in; all else comes from VmProperties.
Object* PlatformProperties(JavaThread& thread) {
  const size_t encoding = GetStatic(thread, jdk::kRawSystemPropsEncodingIndex);
  const size_t native_encoding = GetStatic(thread, jdk::kRawSystemPropsNativeEncodingIndex);
  return NewArrayFrom(thread, thread.universe().string_class,
                      GetStatic(thread, jdk::kRawSystemPropsLength), [&](size_t i) {
                        return i == encoding || i == native_encoding ? NewString(thread, kEncoding)
                                                                     : nullptr;
                      });
}

}  // namespace

const char* ExecutionMode(const Vm& vm) {
  return GANGWAY_JIT != 0 && vm.options().compiler.enabled ? "mixed mode" : "interpreted mode";
}

Properties SystemProperties(Vm& vm) {
  const Options& options = vm.options();
  utsname system{};
  uname(&system);
  std::string_view machine = system.machine;
  const std::string release = Cat(jdk::NumberOf(*jdk::ReleaseOf(vm.image())));
  Properties properties = {
      {"file.encoding", kEncoding},
      {"file.separator", "/"},
      {"java.class.path", options.class_path},
      {"java.home", options.java_home},
      {"java.io.tmpdir", "/tmp"},
      {"java.library.path", ""},
      {"java.vm.info", ExecutionMode(vm)},
      {"java.vm.name", "Gangway"},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", release},
      {"java.vm.vendor", "Gangway"},
      {"java.vm.version", release},
      {"jdk.debug", "release"},
      {"line.separator", "\n"},
      {"os.arch", std::string(machine == "x86_64" ? "amd64" : machine)},
      {"os.name", system.sysname},
      {"os.version", system.release},
      {"path.separator", ":"},
      {"sun.arch.data.model", "64"},
      {"sun.boot.library.path", options.java_home + "/lib"},
      {"sun.cpu.endian", "little"},
      {"sun.io.unicode.encoding", "UnicodeLittle"},
      {"user.dir", vm.Part<FileTable>().working_directory()},
  };
  const User user = UserOfProcess();
  properties.emplace_back("user.name", user.name);
  properties.emplace_back("user.home", user.home);
  AddLocale(options, properties);
  properties.insert(properties.end(), options.properties.begin(), options.properties.end());
  return properties;
}

NativeTable PropertyNatives() {
  constexpr std::string_view kRaw = jdk::kRawSystemProps;
  constexpr std::string_view kUnix = "com/sun/security/auth/module/UnixSystem";
  static constexpr NativeEntry kEntries[] = {
      Native<VmProperties>(kRaw, "vmProperties", "()[Ljava/lang/String;"),
      Native<PlatformProperties>(kRaw, "platformProperties", "()[Ljava/lang/String;"),
      Native<UserOrGroupId<getuid>>(jdk::kVM, "getuid", "()J"),
      Native<UserOrGroupId<geteuid>>(jdk::kVM, "geteuid", "()J"),
      Native<UserOrGroupId<getgid>>(jdk::kVM, "getgid", "()J"),
      Native<UserOrGroupId<getegid>>(jdk::kVM, "getegid", "()J"),
      // The library's native would fill in the fields that these four return.
      NoOp(kUnix, "getUnixInfo", "()V"),
      Native<UserName>(kUnix, "getUsername", "()Ljava/lang/String;"),
      Native<UserOrGroupId<getuid>>(kUnix, "getUid", "()J"),
      Native<UserOrGroupId<getgid>>(kUnix, "getGid", "()J"),
      Native<GroupIds>(kUnix, "getGroups", "()[J"),
  };
  return kEntries;
}

}  // namespace gangway
