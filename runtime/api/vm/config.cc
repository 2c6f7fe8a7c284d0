#include "runtime/api/vm/config.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/os/float_modes.h"
#include "runtime/options/class_path_wildcards.h"
#include "runtime/options/completion.h"
#include "runtime/options/option_parser.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/permissions.h"

namespace gangway {
namespace {

// An empty class path would mean the working directory, which nobody has granted.
constexpr const char* kNoClassPath = "/dev/null";

constexpr std::pair<gw_permission, Permission> kPermissions[] = {
    {GW_ALLOW_ALL_FILES, Permission::kAllFiles},
    {GW_ALLOW_ENVIRONMENT, Permission::kEnvironment},
    {GW_ALLOW_STDIN, Permission::kStandardInput},
    {GW_ALLOW_FILE_MAPPING, Permission::kMapFiles},
    {GW_ALLOW_TRUSTED, Permission::kTrusted},
    {GW_ALLOW_SUBPROCESSES, Permission::kSubprocesses},
};

void NoteMistake(gw_config& config, const std::string& mistake) {
  if (config.mistake.empty()) config.mistake = mistake;
}

void NoteMistake(gw_config& config, const absl::Status& status) {
  if (!status.ok() && status.message().empty()) config.lacks_memory = true;
  NoteMistake(config, std::string(status.message()));
}

// Whether a setter should go on. If its argument is null or memory is short, this notes why not.
bool AcceptArgument(gw_config* config, const void* argument, const char* function) {
  if (config == nullptr) return false;
  if (argument == nullptr) NoteMistake(*config, Cat(function, " was given NULL"));
  config->lacks_memory = config->lacks_memory || IsSystemShort();
  return argument != nullptr && !config->lacks_memory;
}

absl::Status Apply(gw_config& config, std::vector<std::string_view> words) {
  return ParseOption(words, config.options).status();
}

// It asks the parser, with a second word that every such option accepts.
bool TakesNextWord(std::string_view option) {
  Options scratch;
  std::string_view words[] = {option, "module/package=target"};
  return ParseOption(words, scratch).value_or(0) == 2;
}

void AllowSocket(gw_config& config, NetworkUse use, std::string_view place) {
  if (place.starts_with('/')) {
    config.paths.push_back({std::string(place), use == NetworkUse::kListen ? FileAccess::kListen
                                                                           : FileAccess::kConnect});
  } else if (absl::StatusOr<NetworkGrant> grant = NetworkGrant::Parse(use, place); grant.ok()) {
    config.network_grants.push_back(*std::move(grant));
  } else {
    NoteMistake(config, grant.status());
  }
}

gw_error* BadPath(const std::string& path) {
  return Error(GW_ERROR_NOT_FOUND, "Cannot use the path \"", path, "\": ", std::strerror(errno));
}

}  // namespace

gw_error* FinishOptions(const gw_config& config, Options& out) {
  if (!config.mistake.empty()) return Misuse(config.mistake);
  if (config.lacks_memory || IsSystemShort()) return NoMemoryInProcess();
  if (!config.unfinished_option.empty()) {
    return Misuse("Option ", config.unfinished_option,
                  " lacks its value: add that as the next option");
  }
  out = config.options;
  if (absl::Status status = CompleteOptions(out); !status.ok())
    return ErrorOf(GW_ERROR_MISUSE, status);
  for (const auto& [name, value] : out.properties) {
    if ((name.starts_with("jdk.module.") || name == kBootClassPathProperty) &&
        (config.permissions & GW_ALLOW_TRUSTED) == 0) {
      return Error(GW_ERROR_DENIED, "Changing the JDK's modules (", value,
                   ") gives up isolation, and so needs GW_ALLOW_TRUSTED");
    }
  }
  out.class_path =
      out.class_path.empty()
          ? kNoClassPath
          : ExpandClassPathWildcards(out.class_path, config.working_directory.value_or("."));
  return nullptr;
}

gw_error* ApplyBeforeBoot(const gw_config& config, Vm& vm) {
  auto& permissions = vm.Part<Permissions>();
  for (auto [flag, permission] : kPermissions) {
    if ((config.permissions & flag) != 0) permissions.Grant(permission);
  }
  if ((config.permissions & GW_ALLOW_EXIT) != 0) vm.on_exit = std::exit;
  for (const NetworkGrant& grant : config.network_grants) permissions.network().Add(grant);
  permissions.network().set_check(config.network_check);
  if (const absl::Status status =
          permissions.GrantPaths(config.paths, config.working_directory.value_or("."));
      !status.ok()) {
    return ErrorOf(absl::IsNotFound(status) ? GW_ERROR_NOT_FOUND : GW_ERROR_DENIED, status);
  }
  auto& files = vm.Part<FileTable>();
  files.set_max_open(config.descriptor_limit == 0 ? SIZE_MAX : config.descriptor_limit);
  if (config.working_directory && !files.SetWorkingDirectory(*config.working_directory)) {
    return BadPath(*config.working_directory);
  }
  if (config.output == nullptr) return nullptr;
  for (gw_stream stream : {GW_STDOUT, GW_STDERR}) {
    files.Redirect(stream, [stream, output = config.output,
                            data = config.output_data](std::string_view bytes) {
      output(data.get(), stream, bytes.data(), bytes.size());
      UseJavaFloatModes();
    });
  }
  return nullptr;
}

GW_EXPORT gw_config* gw_config_new() { return new gw_config; }

GW_EXPORT void gw_config_free(gw_config* config) { delete config; }

GW_EXPORT void gw_config_add_option(gw_config* config, const char* option) {
  if (!AcceptArgument(config, option, __func__)) return;
  std::string first = std::exchange(config->unfinished_option, {});
  if (first.empty() && TakesNextWord(option)) {
    config->unfinished_option = option;
    return;
  }
  absl::Status status = first.empty() ? Apply(*config, {option}) : Apply(*config, {first, option});
  NoteMistake(*config, status);
}

GW_EXPORT void gw_config_add_class_path(gw_config* config, const char* path) {
  if (!AcceptArgument(config, path, __func__)) return;
  if (*path == '\0')
    NoteMistake(*config, "A class path entry is empty: for the working directory, give \".\"");
  std::string& class_path = config->options.class_path;
  class_path += Cat(class_path.empty() ? "" : ":", path);
}

GW_EXPORT void gw_config_add_class(gw_config* config, const void* bytes, size_t length) {
  if (!AcceptArgument(config, bytes, __func__)) return;
  const auto* start = static_cast<const uint8_t*>(bytes);
  std::vector<uint8_t>& copy = config->classes.emplace_back();
  config->lacks_memory = !TryReserve(copy, length);
  if (!config->lacks_memory) copy.assign(start, start + length);
}

GW_EXPORT void gw_config_set_property(gw_config* config, const char* name, const char* value) {
  if (!AcceptArgument(config, name, __func__) || !AcceptArgument(config, value, __func__)) return;
  if (std::strchr(name, '=') != nullptr)
    NoteMistake(*config, Cat("The property name ", name, " has a '='"));
  NoteMistake(*config, Apply(*config, {Cat("-D", name, "=", value)}));
}

GW_EXPORT void gw_config_set_memory_limit(gw_config* config, size_t bytes) {
  if (config != nullptr) config->memory_limit = bytes;
}

GW_EXPORT void gw_config_set_time_limit(gw_config* config, uint64_t nanoseconds) {
  if (config != nullptr) config->time_limit = nanoseconds;
}

GW_EXPORT void gw_config_set_call_budget(gw_config* config, uint64_t nanoseconds) {
  if (config != nullptr) config->call_budget = nanoseconds;
}

GW_EXPORT void gw_config_set_vm_budget(gw_config* config, uint64_t nanoseconds) {
  if (config != nullptr) config->vm_budget = nanoseconds;
}

GW_EXPORT void gw_config_set_thread_limit(gw_config* config, uint32_t count) {
  if (config != nullptr) config->thread_limit = count;
}

GW_EXPORT void gw_config_set_descriptor_limit(gw_config* config, uint32_t count) {
  if (config != nullptr) config->descriptor_limit = count;
}

GW_EXPORT void gw_config_allow(gw_config* config, unsigned permissions) {
  if (config == nullptr) return;
  if (permissions >= 2 * GW_ALLOW_SUBPROCESSES)
    NoteMistake(*config, "gw_config_allow was given no gw_permission");
  config->permissions |= permissions;
}

GW_EXPORT void gw_config_allow_path(gw_config* config, const char* path, gw_access access) {
  if (AcceptArgument(config, path, __func__))
    config->paths.push_back(
        {path, access == GW_READ_WRITE ? FileAccess::kWrite : FileAccess::kRead});
}

GW_EXPORT void gw_config_allow_connect(gw_config* config, const char* place) {
  if (AcceptArgument(config, place, __func__)) AllowSocket(*config, NetworkUse::kConnect, place);
}

GW_EXPORT void gw_config_allow_listen(gw_config* config, const char* place) {
  if (AcceptArgument(config, place, __func__)) AllowSocket(*config, NetworkUse::kListen, place);
}

GW_EXPORT void gw_config_set_network_check(gw_config* config, gw_network_function function,
                                           void* data, gw_destructor destroy) {
  static_assert(static_cast<int>(NetworkUse::kLookUp) == GW_LOOK_UP &&
                static_cast<int>(NetworkUse::kConnect) == GW_CONNECT &&
                static_cast<int>(NetworkUse::kListen) == GW_LISTEN);
  UserData owned = TakeUserData(data, destroy);
  if (config == nullptr) return;
  config->network_check = nullptr;
  if (function == nullptr) return;
  config->network_check = [function, owned](NetworkUse use, const std::string& name,
                                            const Endpoint* endpoint) {
    const std::string address = endpoint != nullptr ? endpoint->address.Text() : "";
    const gw_network_request request{static_cast<gw_network_use>(use),
                                     name.empty() ? nullptr : name.c_str(),
                                     endpoint != nullptr ? address.c_str() : nullptr,
                                     endpoint != nullptr ? endpoint->port : uint16_t{0}};
    const bool is_allowed = function(owned.get(), &request);
    UseJavaFloatModes();
    return is_allowed;
  };
}

GW_EXPORT void gw_config_set_working_directory(gw_config* config, const char* path) {
  if (AcceptArgument(config, path, __func__)) config->working_directory = path;
}

GW_EXPORT void gw_config_set_output(gw_config* config, gw_output_function function, void* data,
                                    gw_destructor destroy) {
  UserData owned = TakeUserData(data, destroy);
  if (config == nullptr) return;
  config->output = function;
  config->output_data = owned;
}

}  // namespace gangway
