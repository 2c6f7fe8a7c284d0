#include "runtime/sandbox/permissions.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/text.h"
#include "runtime/options/options.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/path_resolution.h"
#include "runtime/vm/capture.h"

namespace gangway {
namespace {

bool IsBelow(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path.starts_with(folder) &&
         (folder == "/" || path[folder.size()] == '/');
}

bool IsOfSocket(FileAccess access) {
  return access == FileAccess::kConnect || access == FileAccess::kListen;
}

std::string Absolute(const std::string& path, const std::string& base) {
  return path.starts_with('/') ? path : Cat(base, "/", path);
}

// A path that the host named, and the links on the way to what it names.
struct Request {
  Request(const std::string& absolute, FileAccess granted)
      : named(absolute),
        grant{absolute, granted},
        error(access(absolute.c_str(), F_OK) != 0 ? errno
                                                  : -ResolvePath(grant.path, Links::kAll, &links)) {
  }

  std::string named;
  PathGrant grant;
  std::vector<std::string> links;
  int error;
};

// The first link on the way to `request` that lies in a writable path, and so could be a guest's.
// Null if there is none.
const std::string* GuestLinkOf(const Request& request, std::span<const Request> all) {
  const auto found = std::ranges::find_if(request.links, [&](const std::string& link) {
    return std::ranges::any_of(all, [&](const Request& other) {
      return other.grant.access == FileAccess::kWrite && IsBelow(link, other.grant.path);
    });
  });
  return found == request.links.end() ? nullptr : &*found;
}

}  // namespace

void Permissions::GrantEverything() {
  granted_.store(~uint32_t{0});
  network_.AddEverything();
}

absl::Status Permissions::GrantPaths(std::span<const PathGrant> paths,
                                     const std::string& working_directory) {
  // The VM's working directory is still the process's.
  const std::string here = vm_.Part<FileTable>().working_directory();
  std::vector<Request> requests;
  for (const auto& [path, access] : paths) {
    const int error =
        path.empty() ? ENOENT : requests.emplace_back(Absolute(path, here), access).error;
    if (error != 0)
      return NotFoundError(Cat("Cannot use the path \"", path, "\": ", std::strerror(error)));
  }

  // If guests can write somewhere, the entries of the class path must be checked for their links
  // now, like the granted paths.
  std::vector<std::string> code = absl::StrSplit(vm_.options().class_path, ':', absl::SkipEmpty());
  const bool guests_write = std::ranges::count(paths, FileAccess::kWrite, &PathGrant::access) != 0;
  for (const std::string& entry : code) {
    const std::string path = Absolute(entry, Absolute(working_directory, here));
    if (!guests_write) {
      unresolved_code_.push_back(path);
    } else if (Request request(path, FileAccess::kRead); request.error == 0) {
      requests.push_back(std::move(request));
    }
  }

  for (const Request& request : requests) {
    if (GuestLinkOf(request, requests) == nullptr) paths_.push_back(request.grant);
  }
  for (const Request& request : requests) {
    const std::string* link = GuestLinkOf(request, requests);
    const auto& [target, access] = request.grant;
    if (link != nullptr && !AllowsAnyPath(access) && !Covers(target, access)) {
      return FailedStatus(
          absl::StatusCode::kPermissionDenied,
          Cat("\"", request.named, "\" leads to \"", target, "\" through the link \"", *link,
              "\", which is in a writable folder and so may be a guest's. Remove the link, or if "
              "it is yours, grant its target"));
    }
  }
  return absl::OkStatus();
}

void Permissions::GrantCodeAndRandomness() {
  unresolved_code_.insert(unresolved_code_.end(),
                          {vm_.options().java_home, "/dev/random", "/dev/urandom"});
  for (const std::string& path : std::exchange(unresolved_code_, {})) {
    // The class loader too passes over an entry that does not exist.
    std::array<char, PATH_MAX> real;
    if (realpath(path.c_str(), real.data()) != nullptr)
      paths_.push_back({real.data(), FileAccess::kRead});
  }
}

bool Permissions::Allows(std::string_view path, FileAccess access) {
  if (AllowsAnyPath(access)) return true;
  std::call_once(code_granted_, [this] { GrantCodeAndRandomness(); });
  return Covers(path, access);
}

bool Permissions::AllowsAnyPath(FileAccess access) const {
  return Has(IsOfSocket(access) ? Permission::kAllUnixSockets : Permission::kAllFiles);
}

// A tenant has the library's cache of addresses, and its own grants of names must reach those.
void Permissions::AddTo(Capture& capture) {
  capture.restoring_steps.emplace_back([names = network_.known_names()](JavaThread& tenant) {
    for (const auto& [name, address] : names)
      tenant.vm().Part<Permissions>().network().Remember(name, address);
    return true;
  });
}

bool Permissions::Covers(std::string_view path, FileAccess access) const {
  return std::ranges::any_of(paths_, [&](const PathGrant& grant) {
    if (access != grant.access && (grant.access != FileAccess::kWrite || IsOfSocket(access)))
      return false;
    return IsBelow(path, grant.path) || (path == grant.path && access != FileAccess::kRemove);
  });
}

}  // namespace gangway
