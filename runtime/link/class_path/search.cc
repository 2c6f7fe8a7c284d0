#include "runtime/link/class_path/search.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "runtime/calls.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/natives/io/permissions.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options.h"

namespace gangway {
namespace {

using Outcome = PlainFile::Outcome;

bool ChangesClassLoading(const std::pair<std::string, std::string>& property) {
  constexpr std::array<std::string_view, 8> kPrefixes = {
      "jdk.util.jar.",        "jdk.util.zip.",     "jdk.jar.",         "jdk.boot.",
      "jdk.net.URLClassPath", "sun.misc.URLClass", "jdk.module.patch", "jdk.module.path"};
  return std::ranges::any_of(
      kPrefixes, [&](std::string_view prefix) { return property.first.starts_with(prefix); });
}

// Empty unless the URL names a local file in the usual way.
std::optional<std::string> PathOfUrl(JavaThread& thread, Object* url) {
  auto part = [&](std::string_view name) {
    return ToUtf8(thread, GetField<Object*>(thread, url, name));
  };
  const std::string encoded = part("file");
  if (part("protocol") != "file" || !part("host").empty() || !encoded.starts_with('/') ||
      encoded != part("path") || GetField<Object*>(thread, url, "ref") != nullptr) {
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

}  // namespace

bool ClassPathElement::Holds(JavaThread& thread, const std::string& file_name,
                             std::optional<std::vector<uint8_t>>& bytes) const {
  if (jar != nullptr) {
    const uint8_t* entry = jar->FindClass(file_name);
    if (entry != nullptr) bytes = jar->Read(thread, entry);
    return entry != nullptr;
  }
  PlainFile file;
  const Outcome outcome = file.Open(thread, folder + file_name);
  if (outcome == Outcome::kOpened) bytes = file.Read(thread, 0, file.size());
  return outcome != Outcome::kMissing;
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
    // A program of its own, as under the launcher, goes on with a jar that is then replaced.
    const bool stay_open = thread.vm().Part<Permissions>().Has(Permission::kAllFiles);
    element.jar = std::make_unique<Jar>(*path, thread.vm().memory());
    const Outcome outcome = element.jar->Open(thread, stay_open);
    if (outcome == Outcome::kMissing) return;
    stuck_ |= outcome == Outcome::kFailed || !FollowReferences(thread, element);
  }
  if (!stuck_) opened_.push_back(std::move(element));
}

}  // namespace gangway
