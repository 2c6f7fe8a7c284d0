#include "runtime/jdk/boot/snapshot.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/status.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/natives/lang/properties.h"
#include "runtime/jdk/natives/lang/system.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kVm = "jdk/internal/misc/VM";
constexpr std::string_view kLocale = "java/util/Locale";
constexpr std::string_view kPut = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";

// For a class that booting has initialised.
Class& BootedClass(JavaThread& thread, std::string_view name) {
  return *FindLoadedClass(thread, *thread.universe().boot_loader, name);
}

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

std::string OptionAgainstSnapshot(const Options& options) {
  if (!options.indy_short_cuts) return "turning off the short cuts of invokedynamic";
  if (std::ranges::any_of(options.assertions, AffectsLibrary))
    return "assertions in the class library";
  return {};
}

void PatchProcessorCount(JavaThread& thread) {
  SetStatic<int32_t>(thread, BootedClass(thread, "java/util/concurrent/ConcurrentHashMap"), "NCPU",
                     AvailableProcessors());
}

// The two defaults for a category are unset in the snapshot.
bool ResetLocale(JavaThread& thread) {
  Object* locale = CallStatic(thread, kLocale, "initDefault", "()Ljava/util/Locale;").reference;
  if (locale != nullptr)
    SetStatic<Object*>(thread, BootedClass(thread, kLocale), "defaultLocale", locale);
  return locale != nullptr;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Snapshot>> Snapshot::Open(Vm& vm) {
  const Options& options = vm.options();
  if (options.snapshot == Options::SnapshotUse::kOff) return nullptr;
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
  if (obstacle.empty()) obstacle = snapshot->SortProperties(vm);
  if (obstacle.empty()) return snapshot;
  if (!required) return nullptr;
  return FailedPreconditionError(
      Cat("the boot snapshot cannot be used with ", obstacle, ". Leave out -Xshare:on."));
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

std::string Snapshot::SortProperties(Vm& vm) {
  const std::string_view settled(header_.properties.data(), header_.properties.size());
  const std::span used_names(header_.name_hashes.data(), header_.name_count);
  for (auto& [name, value] : SystemProperties(vm)) {
    const auto* placeholder = std::ranges::find(kPlaceholderProperties, name);
    if (placeholder != kPlaceholderProperties.end()) {
      placeholder_values_[placeholder - kPlaceholderProperties.begin()] = std::move(value);
    } else if (settled.find(PropertyEntry(name, value)) == std::string_view::npos) {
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

// The generator has checked that nothing depends on these strings' characters or hashes.
bool Snapshot::FillPlaceholders(JavaThread& thread) const {
  const KnownFields& fields = thread.fields();
  for (const auto [property, root] : header_.placeholders) {
    if (root == 0) break;
    Object* value = NewString(thread, placeholder_values_[property]);
    if (value == nullptr) return false;
    Object* string = GetRoot(thread, root);
    SetField<Object*>(thread, string, fields.string_value,
                      GetField<Object*>(thread, value, fields.string_value));
    SetField<uint8_t>(thread, string, fields.string_coder, CharsOf(thread, value).coder);
  }
  return true;
}

bool Snapshot::AddProperties(JavaThread& thread) const {
  const Local current(thread,
                      GetStatic<Object*>(thread, BootedClass(thread, "java/lang/System"), "props"));
  const Local saved(thread, GetStatic<Object*>(thread, BootedClass(thread, kVm), "savedProps"));
  for (const auto& [name, value] : added_properties_) {
    const Local key(thread, NewString(thread, name));
    const Local text(thread, key ? NewString(thread, value) : nullptr);
    if (text) CallVirtual(thread, current, "put", kPut, key, text);
    if (!thread.has_exception()) CallVirtual(thread, saved, "put", kPut, key, text);
    if (thread.has_exception()) return false;
  }
  return true;
}

bool Snapshot::Resume(JavaThread& thread) const {
  BindThreadObject(thread, thread, GetRoot(thread, thread.universe().main_thread));
  PatchProcessorCount(thread);
  return FillPlaceholders(thread) && AddProperties(thread) &&
         (!locale_differs_ || ResetLocale(thread));
}

}  // namespace gangway
