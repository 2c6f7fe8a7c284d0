#include "runtime/jdk/boot/snapshot.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/status.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/lang/properties.h"
#include "runtime/jdk/natives/lang/system.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

bool IsLocaleProperty(std::string_view name) {
  constexpr std::array<std::string_view, 6> kStems = {"user.language", "user.country",
                                                      "user.region",   "user.script",
                                                      "user.variant",  "user.extensions"};
  return std::ranges::any_of(kStems, [&](std::string_view stem) { return name.starts_with(stem); });
}

bool AffectsLibrary(const AssertionSwitch& assertion) {
  const std::string_view root =
      std::string_view(assertion.name).substr(0, assertion.name.find('.'));
  return assertion.enabled && (assertion.scope == AssertionSwitch::Scope::kSystemClasses ||
                               root == "java" || root == "jdk" || root == "sun");
}

// Describes an option that rules the snapshot out, or gives an empty text.
std::string OptionAgainstSnapshot(const Options& options) {
  if (!options.indy_short_cuts) return "turning off the short cuts of invokedynamic";
  if (std::ranges::any_of(options.assertions, AffectsLibrary))
    return "assertions in the class library";
  return {};
}

// The library may take the locale from StaticProperty's copies of the properties, so those are made
// again first. The defaults for display and for formats need no reset, since they are unset in the
// snapshot.
bool ResetLocale(JavaThread& thread) {
  Call(thread, jdk::kStaticPropertyInitializer);
  if (thread.has_exception()) return false;
  Object* locale = Call(thread, jdk::kLocaleInitDefault).reference;
  if (locale != nullptr) SetStatic(thread, jdk::kLocaleDefault, locale);
  return locale != nullptr;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Snapshot>> Snapshot::Open(Vm& vm) {
  const Options& options = vm.options();
  if (options.snapshot >= Options::SnapshotUse::kOff) return nullptr;
  const bool required = options.snapshot == Options::SnapshotUse::kRequired;
  const std::string path = SnapshotPath(vm);
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    if (errno == ENOENT && !required) return nullptr;
    return SystemFailure(errno, "cannot read the boot snapshot " + path);
  }
  std::unique_ptr<Snapshot> snapshot(new Snapshot(descriptor));
  if (const absl::Status status = snapshot->ReadHeader(vm); !status.ok()) {
    return FailedPreconditionError(
        Cat("the boot snapshot ", path, ' ', std::string(status.message()),
            ". Build or install Gangway again, or start without it: -Xshare:off"));
  }
  std::string obstacle = OptionAgainstSnapshot(options);
  if (obstacle.empty()) obstacle = snapshot->CompareProperties(vm);
  if (obstacle.empty()) return snapshot;
  if (!required) return nullptr;
  return FailedPreconditionError(
      Cat("the boot snapshot cannot be used with ", obstacle, ". Leave out -Xshare:on."));
}

bool Snapshot::ExistsFor(const Vm& vm) {
  const int descriptor = open(SnapshotPath(vm).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  // On the heap, since the header is large and a host's thread may have a small stack.
  const std::unique_ptr<Snapshot> snapshot(new Snapshot(descriptor));
  return snapshot->ReadHeader(vm).ok();
}

Snapshot::~Snapshot() { close(descriptor_); }

// The file is part of the installation, so what follows the header is trusted.
absl::Status Snapshot::ReadHeader(const Vm& vm) {
  struct stat file = {};
  if (fstat(descriptor_, &file) != 0 ||
      pread(descriptor_, &header_, sizeof header_, 0) != sizeof header_) {
    return DataLossError("is truncated");
  }
  if (header_.build_key != kBuildKey) return DataLossError("is from another build of Gangway");
  if (header_.library_key != LibraryKey(vm)) return DataLossError("is for another class library");
  if (header_.heap_offset + header_.heap_bytes != static_cast<uint64_t>(file.st_size)) {
    return DataLossError("is truncated");
  }
  return absl::OkStatus();
}

std::string Snapshot::CompareProperties(Vm& vm) {
  const std::string_view saved(header_.properties.data(), header_.properties.size());
  const std::span used_names(header_.name_hashes.data(), header_.name_count);
  for (auto& [name, value] : SystemProperties(vm)) {
    const auto* placeholder = std::ranges::find(kPlaceholderProperties, name);
    if (placeholder != kPlaceholderProperties.end()) {
      placeholder_values_[placeholder - kPlaceholderProperties.begin()] = std::move(value);
    } else if (saved.find(PropertyEntry(name, value)) == std::string_view::npos) {
      if (IsLocaleProperty(name)) {
        locale_differs_ = true;
      } else if (name.starts_with("jdk.module.") ||
                 std::ranges::binary_search(used_names, HashText(name))) {
        return "the property " + name;
      }
      added_properties_.emplace_back(std::move(name), std::move(value));
    }
  }
  return {};
}

bool Snapshot::MapMetadata(Metaspace& space) const {
  return MapFileOverPages(space.base(), header_.metadata_bytes, descriptor_,
                          SnapshotHeader::kAlignment);
}

gc::ImageLocation Snapshot::heap_image() const {
  return {descriptor_, header_.heap_offset, header_.heap_bytes};
}

// Strings are immutable, but the build has checked that nothing in the snapshot depends on the
// characters or the hashes of these.
bool Snapshot::FillPlaceholders(JavaThread& thread) const {
  const KnownFields& fields = thread.fields();
  for (const auto [property, root] : header_.placeholders) {
    if (root == 0) break;
    Object* value = NewString(thread, placeholder_values_[property]);
    if (value == nullptr) return false;
    const NoSafepointScope no_safepoint(thread);
    Object* string = GetRoot(thread, root);
    SetField<Object*>(thread, string, fields.string_value,
                      GetField<Object*>(thread, value, fields.string_value));
    SetField<uint8_t>(thread, string, fields.string_coder, CharsOf(thread, value).coder);
  }
  return true;
}

bool Snapshot::AddProperties(JavaThread& thread) const {
  const Local current(thread, GetStatic(thread, jdk::kSystemProps));
  const Local saved(thread, GetStatic(thread, jdk::kVMSavedProps));
  for (const auto& [name, value] : added_properties_) {
    const Local key(thread, NewString(thread, name));
    const Local text(thread, key ? NewString(thread, value) : nullptr);
    if (text) Call(thread, jdk::kMapPut, current, key, text);
    if (!thread.has_exception()) Call(thread, jdk::kMapPut, saved, key, text);
    if (thread.has_exception()) return false;
  }
  return true;
}

bool Snapshot::Resume(JavaThread& thread) const {
  BindThreadObject(thread, thread, GetRoot(thread, thread.universe().main_thread));
  SetStatic(thread, jdk::kConcurrentHashMapProcessors, AvailableProcessors(thread.vm()));
  // Writing would make the VM a private copy of that part of the heap, so it is done only at need.
  if (GetStatic(thread, jdk::kUnsafeConstantsPageSize) != getpagesize())
    SetStatic(thread, jdk::kUnsafeConstantsPageSize, getpagesize());
  return FillPlaceholders(thread) && AddProperties(thread) &&
         (!locale_differs_ || ResetLocale(thread));
}

}  // namespace gangway
