#include "runtime/jdk/class_path/manifest.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "runtime/classfile/modified_utf8.h"

namespace gangway {
namespace {

constexpr size_t kLongestLine = 500;
constexpr size_t kLongestName = 70;
constexpr size_t kMostAttributes = 8192;

// Empty if the line is too long, or if nothing ends it.
std::optional<std::string_view> TakeLine(std::string_view& text) {
  const size_t end = text.find_first_of("\r\n");
  if (end > kLongestLine) return {};
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  return line;
}

bool IsAttributeName(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_';
  });
}

}  // namespace

bool Manifest::AddSection(Attributes attributes, bool is_main) {
  for (const auto& [name, value] : attributes) {
    if (name == "sealed" && absl::AsciiStrToLower(value) == "true") seals_anything_ = true;
    if (!classfile::IsValidModifiedUtf8(value)) return false;
  }
  if (is_main) {
    attribute_count_ += attributes.size();
    main_ = std::move(attributes);
    return true;
  }
  std::string name = attributes["name"];
  if (!name.ends_with('/')) return true;
  name.pop_back();
  attribute_count_ += attributes.size();
  return packages_.emplace(std::move(name), std::move(attributes)).second;
}

std::optional<Manifest> Manifest::Parse(std::string_view text) {
  Manifest manifest;
  Attributes section;
  bool is_main = true;
  std::string* value = nullptr;  // What a line that begins with a space would continue.
  while (!text.empty()) {
    const std::optional<std::string_view> line = TakeLine(text);
    if (!line) return {};
    if (line->empty()) {
      if (!manifest.AddSection(std::exchange(section, {}), std::exchange(is_main, false)))
        return {};
      value = nullptr;
    } else if (line->front() == ' ') {
      if (value == nullptr) return {};
      *value += line->substr(1);
    } else {
      const size_t colon = line->find(": ");
      if (colon == std::string_view::npos || !IsAttributeName(line->substr(0, colon))) return {};
      std::string name(line->substr(0, colon));
      absl::AsciiStrToLower(&name);
      if (!is_main && section.empty() && name != "name") return {};
      const auto [entry, added] = section.emplace(std::move(name), line->substr(colon + 2));
      if (!added || manifest.attribute_count_ + section.size() > kMostAttributes) return {};
      value = &entry->second;
    }
  }
  if (!manifest.AddSection(std::move(section), is_main)) return {};
  return manifest;
}

const std::string* Manifest::Find(std::string_view name, std::string_view package) const {
  const auto own = package.empty() ? packages_.end() : packages_.find(package);
  for (const Attributes* attributes : {own == packages_.end() ? &main_ : &own->second, &main_}) {
    if (const auto found = attributes->find(name); found != attributes->end())
      return &found->second;
  }
  return nullptr;
}

}  // namespace gangway
