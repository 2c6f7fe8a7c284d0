#include "runtime/jdk/class_path/kept_jars.h"

#include <charconv>
#include <utility>

#include "base/mutex.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/class_path/regular_file.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/capture.h"
#include "runtime/vm/engine.h"

namespace gangway {
namespace {

// Whether one of the library's two users of class path jars is calling, with no guest code between.
bool IsOpeningForLoader(JavaThread& thread) {
  bool found = false;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int /*bci*/) {
    if (!method.holder->loader->is_library()) return false;
    found = Is(*method.holder, jdk::kJarLoader) || Is(*method.holder, jdk::kURLJarFile);
    return !found;
  });
  return found;
}

}  // namespace

int64_t KeptJars::Keep(JavaThread& thread, const std::string& path) {
  thread.MaybeSafepoint();
  if (Find(path) != nullptr) return 0;
  struct stat status;
  const int64_t fd = OpenRegularFile(thread, path, status);
  if (fd < 0) return fd;
  const BlockingRegion region(thread);
  const std::shared_ptr<SharedFile> jar = SharedFile::Adopt(static_cast<int>(fd), status);
  const ScopedLock lock(mutex_);
  by_path_.emplace(path, jar);
  return 0;
}

std::shared_ptr<SharedFile> KeptJars::Find(std::string_view path) {
  const ScopedLock lock(mutex_);
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

void KeptJars::AddTo(Capture& capture) {
  const ScopedLock lock(mutex_);
  capture.restoring_steps.emplace_back([saved = by_path_](JavaThread& tenant) {
    auto& jars = tenant.vm().Part<KeptJars>();
    const ScopedLock tenant_lock(jars.mutex_);
    jars.by_path_ = saved;
    return true;
  });
}

std::shared_ptr<SharedFile> KeptJarFor(JavaThread& thread, std::string_view path) {
  auto* jars = thread.vm().FindPart<KeptJars>();
  std::shared_ptr<SharedFile> jar = jars == nullptr ? nullptr : jars->Find(path);
  return jar != nullptr && IsOpeningForLoader(thread) ? jar : nullptr;
}

std::optional<std::string> PathOfUrl(JavaThread& thread, Object* url) {
  const NoSafepointScope no_safepoint(thread);
  auto part = [&](jdk::FieldBinding<Object*> field) {
    return ToUtf8(thread, GetField(thread, url, field));
  };
  const std::string encoded = part(jdk::kURLFile);
  if (part(jdk::kURLProtocol) != "file" || !part(jdk::kURLHost).empty() ||
      !encoded.starts_with('/') || encoded != part(jdk::kURLPath) ||
      GetField(thread, url, jdk::kURLFragment) != nullptr) {
    return {};
  }
  std::string path;
  for (size_t i = 0; i < encoded.size(); ++i) {
    auto byte = static_cast<uint8_t>(encoded[i]);
    if (byte == '%') {
      const char* digits = &encoded[i + 1];
      if (i + 2 >= encoded.size() ||
          std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
        return {};
      i += 2;
    }
    path += static_cast<char>(byte);
  }
  if (!classfile::IsValidModifiedUtf8(path)) return {};
  return path;
}

}  // namespace gangway
