#include "runtime/jdk/class_path/search.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/class_path/regular_file.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/capture.h"

namespace gangway {
namespace {

bool IsMissing(int64_t failure) { return failure == -ENOENT || failure == -ENOTDIR; }

// Whether a system property changes how the library reads jars or finds classes.
bool ChangesClassLoading(const std::pair<std::string, std::string>& property) {
  constexpr std::array<std::string_view, 8> kPrefixes = {
      "jdk.util.jar.",        "jdk.util.zip.",     "jdk.jar.",         "jdk.boot.",
      "jdk.net.URLClassPath", "sun.misc.URLClass", "jdk.module.patch", "jdk.module.path"};
  return std::ranges::any_of(
      kPrefixes, [&](std::string_view prefix) { return property.first.starts_with(prefix); });
}

}  // namespace

bool ClassPathElement::Find(JavaThread& thread, const std::string& file_name,
                            std::optional<std::vector<uint8_t>>& bytes) const {
  if (jar != nullptr) {
    const uint8_t* entry = jar->FindClass(file_name, jdk::NumberOf(jdk::ReleaseOf(thread)));
    if (entry != nullptr) bytes = jar->Read(thread, entry);
    return entry != nullptr;
  }
  struct stat status;
  const int64_t fd = OpenRegularFile(thread, folder + file_name, status);
  if (fd < 0) return !IsMissing(fd);
  bytes = ReadExactly(thread, status.st_size, [&](std::span<char> buffer) {
    return read(static_cast<int>(fd), buffer.data(), buffer.size());
  });
  close(static_cast<int>(fd));
  return true;
}

ClassPathSearch::ClassPathSearch(Vm& vm)
    : has_given_up_(std::ranges::any_of(vm.options().properties, ChangesClassLoading)) {}

ClassPathElement* ClassPathSearch::ElementAt(JavaThread& thread, Handle url_class_path,
                                             size_t index) {
  GW_ASSERT(HoldsMonitor(thread, *url_class_path));
  thread.MaybeSafepoint();
  if (!std::exchange(has_started_, true)) {
    Object* list = GetField(thread, *url_class_path, jdk::kURLClassPathUrls);
    PushUrls(thread, GetField(thread, list, jdk::kArrayListElements),
             GetField(thread, list, jdk::kArrayListSize));
  }
  while (index >= opened_.size() && !has_given_up_ && !unopened_.empty()) OpenNext(thread);
  return index < opened_.size() ? &opened_[index] : nullptr;
}

void ClassPathSearch::AddTo(Capture& capture) {
  for (const ClassPathElement& element : opened_) {
    if (element.jar != nullptr) element.jar->LeaveAccount();
  }
  capture.restoring_steps.emplace_back([saved = *this](JavaThread& tenant) {
    tenant.vm().Part<ClassPathSearch>() = saved;
    return true;
  });
}

void ClassPathSearch::PushUrls(JavaThread& thread, Object* urls, int32_t count) {
  const NoSafepointScope no_safepoint(thread);
  while (count-- > 0) {
    unopened_.push_back(AddRoot(thread, gc::RootKind::kStrong, GetElement(thread, urls, count)));
    has_given_up_ |= unopened_.back() == 0;
  }
}

bool ClassPathSearch::PushUrlsOfManifest(JavaThread& thread, const ClassPathElement& element) {
  const std::string* references = element.jar->manifest().Find("class-path");
  if (references == nullptr) return true;
  const Local base(thread, GetRoot(thread, element.url));
  const Local text(thread, NewString(thread, *references));
  Object* urls =
      !text ? nullptr : Call(thread, jdk::kJarLoaderParseClassPath, base, text).reference;
  if (urls != nullptr) PushUrls(thread, urls, urls->length());
  if (!thread.has_exception()) return true;
  if (IsPending(thread, jdk::kException)) thread.TakeException();
  return false;
}

void ClassPathSearch::OpenNext(JavaThread& thread) {
  ClassPathElement element = {.url = unopened_.back()};
  unopened_.pop_back();
  const std::optional<std::string> path = PathOfUrl(thread, GetRoot(thread, element.url));
  if (!path) {
    has_given_up_ = true;
  } else if (!seen_paths_.insert(*path).second) {
    return;
  } else if (path->ends_with('/')) {
    element.folder = *path;
  } else {
    auto& kept = thread.vm().Part<KeptJars>();
    const int64_t failure = kept.Keep(thread, *path);
    if (IsMissing(failure)) return;
    if (failure == 0) element.jar = std::make_shared<Jar>(kept.Find(*path), thread.vm().memory());
    has_given_up_ |=
        failure != 0 || !element.jar->Open(thread) || !PushUrlsOfManifest(thread, element);
  }
  if (!has_given_up_) opened_.push_back(std::move(element));
}

}  // namespace gangway
