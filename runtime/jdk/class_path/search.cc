#include "runtime/jdk/class_path/search.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "runtime/jdk/by_name.h"
#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/class_path/plain_file.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

bool IsMissing(int64_t failure) { return failure == -ENOENT || failure == -ENOTDIR; }

bool ChangesClassLoading(const std::pair<std::string, std::string>& property) {
  constexpr std::array<std::string_view, 8> kPrefixes = {
      "jdk.util.jar.",        "jdk.util.zip.",     "jdk.jar.",         "jdk.boot.",
      "jdk.net.URLClassPath", "sun.misc.URLClass", "jdk.module.patch", "jdk.module.path"};
  return std::ranges::any_of(
      kPrefixes, [&](std::string_view prefix) { return property.first.starts_with(prefix); });
}

}  // namespace

bool ClassPathElement::Holds(JavaThread& thread, const std::string& file_name,
                             std::optional<std::vector<uint8_t>>& bytes) const {
  if (jar != nullptr) {
    const uint8_t* entry = jar->FindClass(file_name);
    if (entry != nullptr) bytes = jar->Read(thread, entry);
    return entry != nullptr;
  }
  struct stat status;
  const int64_t fd = OpenPlainFile(thread, folder + file_name, status);
  if (fd < 0) return !IsMissing(fd);
  bytes = ReadExactly(thread, status.st_size, [&](std::span<char> buffer) {
    return read(static_cast<int>(fd), buffer.data(), buffer.size());
  });
  close(static_cast<int>(fd));
  return true;
}

ClassPathSearch::ClassPathSearch(Vm& vm)
    : stuck_(std::ranges::any_of(vm.options().properties, ChangesClassLoading)) {}

ClassPathElement* ClassPathSearch::At(JavaThread& thread, Handle java_path, size_t index) {
  if (!std::exchange(started_, true)) {
    Object* list = GetField<Object*>(thread, *java_path, "path");
    Push(thread, GetField<Object*>(thread, list, "elementData"),
         GetField<int32_t>(thread, list, "size"));
  }
  while (index >= opened_.size() && !stuck_ && !unopened_.empty()) OpenNext(thread);
  return index < opened_.size() ? &opened_[index] : nullptr;
}

void ClassPathSearch::Push(JavaThread& thread, Object* urls, int32_t count) {
  while (count-- > 0) {
    unopened_.push_back(AddRoot(thread, gc::RootKind::kStrong, GetElement(thread, urls, count)));
    stuck_ |= unopened_.back() == 0;
  }
}

bool ClassPathSearch::FollowReferences(JavaThread& thread, const ClassPathElement& element) {
  const std::string* references = element.jar->manifest().Find("class-path");
  if (references == nullptr) return true;
  const Local base(thread, GetRoot(thread, element.url));
  const Local text(thread, NewString(thread, *references));
  Object* urls =
      !text ? nullptr
            : CallStatic(thread, "jdk/internal/loader/URLClassPath$JarLoader", "parseClassPath",
                         "(Ljava/net/URL;Ljava/lang/String;)[Ljava/net/URL;", base, text)
                  .reference;
  if (urls != nullptr) Push(thread, urls, urls->length());
  if (!thread.has_exception()) return true;
  if (IsPending(thread, "java/lang/Exception")) thread.TakeException();
  return false;
}

void ClassPathSearch::OpenNext(JavaThread& thread) {
  ClassPathElement element = {.url = unopened_.back()};
  unopened_.pop_back();
  const std::optional<std::string> path = PathOfUrl(thread, GetRoot(thread, element.url));
  if (!path) {
    stuck_ = true;
  } else if (!seen_.insert(*path).second) {
    return;
  } else if (path->ends_with('/')) {
    element.folder = *path;
  } else {
    auto& kept = thread.vm().Part<KeptJars>();
    const int64_t failure = kept.Keep(thread, *path);
    if (IsMissing(failure)) return;
    if (failure == 0) element.jar = std::make_unique<Jar>(kept.Find(*path), thread.vm().memory());
    stuck_ |= failure != 0 || !element.jar->Open(thread) || !FollowReferences(thread, element);
  }
  if (!stuck_) opened_.push_back(std::move(element));
}

}  // namespace gangway
