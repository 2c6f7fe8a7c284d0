#include "runtime/diagnostics/vm_log.h"

#include <algorithm>
#include <chrono>
#include <string>

#include "base/text.h"
#include "runtime/diagnostics/printable.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kLoadTags = "class,load";
constexpr std::string_view kUnloadTags = "class,unload";

// The URL of the class's code source, or null.
Object* LocationOf(JavaThread& thread, const Class& type) {
  Object* mirror = type.loader->is_library() ? nullptr : MirrorOf(thread, type);
  if (mirror == nullptr) return nullptr;
  Object* domain = GetField<Object*>(thread, mirror, thread.fields().class_protection_domain);
  Object* source =
      domain == nullptr ? nullptr : GetField(thread, domain, jdk::kProtectionDomainSource);
  return source == nullptr ? nullptr : GetField(thread, source, jdk::kCodeSourceLocation);
}

std::string SourceOf(JavaThread& thread, const Class& type) {
  const NoSafepointScope no_safepoint(thread);
  if (type.Has(Class::kHidden)) return "generated";
  if (Object* url = LocationOf(thread, type)) {
    const std::string host = ToUtf8(thread, GetField(thread, url, jdk::kURLHost));
    return Cat(ToUtf8(thread, GetField(thread, url, jdk::kURLProtocol)), host.empty() ? ":" : "://",
               host, ToUtf8(thread, GetField(thread, url, jdk::kURLFile)));
  }
  if (thread.universe().base_module == nullptr) return "jrt:/java.base";
  const Module* module = type.package->module;
  if (module != nullptr && !module->location.get().empty())
    return std::string(module->location.get());
  return type.loader->kind == LoaderData::Kind::kBoot && module == nullptr ? "boot class path"
                                                                           : "generated";
}

}  // namespace

absl::Status VmLog::Open() {
  for (const LogOutput& output : vm_.options().diagnostics.logs) {
    if (absl::Status status = files_.emplace_back(output).Open(); !status.ok()) return status;
  }
  return absl::OkStatus();
}

void VmLog::Write(std::string_view line) {
  std::string_view tags = line;
  for (int decoration = 0; decoration < 3; ++decoration) TakeUntil(tags, '[');
  tags = tags.substr(0, tags.find_first_of(" ]"));
  for (LogFile& file : files_) {
    if (file.Takes(tags)) file.Write(line);
  }
}

void VmLog::ClassLoaded(JavaThread& thread, const Class& type) {
  if (Wants(kLoadTags)) Write(kLoadTags, Cat(type.JavaName(), " source: ", SourceOf(thread, type)));
}

bool VmLog::WantsUnloadedClasses() const { return Wants(kUnloadTags); }

void VmLog::ClassUnloaded(std::string_view name) {
  Write(kUnloadTags, Cat("unloading class ", name));
}

bool VmLog::Wants(std::string_view tags) const {
  return std::ranges::any_of(files_, [&](const LogFile& file) { return file.Takes(tags); });
}

void VmLog::Write(std::string_view tags, std::string_view text) {
  const int64_t millis =
      (std::chrono::steady_clock::now() - vm_.created) / std::chrono::milliseconds(1);
  Write(Cat('[', millis / 1000, '.', Cat(1000 + millis % 1000).substr(1), "s][info][", tags, "] ",
            Printable(text), '\n'));
}

}  // namespace gangway
