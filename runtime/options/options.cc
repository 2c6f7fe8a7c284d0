#include "runtime/options/options.h"

#include <algorithm>

#include "base/text.h"

namespace gangway {
namespace {

bool Matches(const LogSelector& selector, std::string_view tags) {
  size_t found = 0;
  size_t count = 0;
  for (; !tags.empty(); ++count) found += std::ranges::count(selector.tags, TakeUntil(tags, ','));
  return found == selector.tags.size() && (selector.allows_more_tags || found == count);
}

}  // namespace

bool LogOutput::Takes(std::string_view tags) const {
  bool takes = false;
  for (const LogSelector& selector : selectors) {
    if (Matches(selector, tags)) takes = selector.is_on;
  }
  return takes;
}

const std::string* Options::FindProperty(std::string_view name) const {
  for (const auto& [known, value] : properties) {
    if (known == name) return &value;
  }
  return nullptr;
}

}  // namespace gangway
