#include "runtime/api/calls/declaration.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "runtime/classfile/descriptor.h"

namespace gangway {
namespace {

constexpr std::array<std::string_view, 12> kModifiers = {
    "abstract", "default", "final",    "native",       "private",   "protected",
    "public",   "static",  "strictfp", "synchronized", "transient", "volatile"};
constexpr std::string_view kSpace = " \t\r\n";
constexpr size_t kMaxEditDistance = 2;

// A type, a name, or a type and a name: one or two words, not counting modifiers. `dimensions`
// counts the array brackets wherever they stand, since Java allows both "int[] a" and "int a[]".
struct Phrase {
  std::vector<std::string> words;
  int dimensions = 0;
};

std::optional<Phrase> ParsePhrase(std::string_view text) {
  Phrase phrase;
  while (!text.empty()) {
    size_t length = std::min({text.find_first_of(" \t\r\n[](),;"), text.find("..."), text.size()});
    std::string_view word = text.substr(0, length);
    if (length > 0) {
      if (std::ranges::count(kModifiers, word) == 0) phrase.words.emplace_back(word);
    } else if (text.starts_with("...") || text[0] == '[') {
      ++phrase.dimensions;
      length = text[0] == '[' ? 1 : 3;
    } else if (text[0] == ']' || kSpace.find(text[0]) != std::string_view::npos) {
      length = 1;
    } else {
      return std::nullopt;
    }
    text.remove_prefix(length);
  }
  if (phrase.words.empty() || phrase.words.size() > 2) return std::nullopt;
  return phrase;
}

std::string WithoutTypeArguments(std::string_view text) {
  std::string erased;
  int depth = 0;
  for (char c : text) {
    if (c == '<') ++depth;
    if (depth == 0) erased += c;
    if (c == '>' && depth > 0 && --depth == 0) erased += ' ';
  }
  return erased;
}

std::optional<std::vector<TypeSpelling>> ParseParameters(std::string_view text) {
  std::vector<TypeSpelling> parameters;
  if (text.find_first_not_of(kSpace) == std::string_view::npos) return parameters;
  for (size_t comma = 0; comma != std::string_view::npos; text.remove_prefix(comma + 1)) {
    comma = text.find(',');
    std::optional<Phrase> phrase = ParsePhrase(text.substr(0, comma));
    if (!phrase) return std::nullopt;
    parameters.push_back({phrase->words[0], phrase->dimensions});
  }
  return parameters;
}

std::string Dotted(std::string name) {
  std::ranges::replace(name, '$', '.');
  return "." + name;
}

char Folded(char c) { return static_cast<char>(c | ('a' ^ 'A')); }

}  // namespace

bool TypeSpelling::Matches(std::string_view descriptor) const {
  if (name.empty()) return true;
  size_t brackets = descriptor.find_first_not_of('[');
  return brackets == static_cast<size_t>(dimensions) &&
         Dotted(classfile::JavaTypeName(descriptor.substr(brackets))).ends_with(Dotted(name));
}

std::optional<Declaration> Declaration::Parse(std::string_view text) {
  std::string erased = WithoutTypeArguments(text);
  text = std::string_view(erased).substr(0, erased.find_last_not_of("; \t\r\n") + 1);
  size_t open = text.find('(');
  std::optional<Phrase> head = ParsePhrase(text.substr(0, open));
  if (!head) return std::nullopt;
  Declaration declaration = {.name = head->words.back()};
  if (head->words.size() == 2) declaration.type = {head->words[0], head->dimensions};
  if (open == std::string_view::npos) return declaration;

  size_t close = text.find(')', open);
  if (close == std::string_view::npos) return std::nullopt;
  size_t tail = text.find_first_not_of(kSpace, close + 1);
  if (tail != std::string_view::npos && !text.substr(tail).starts_with("throws"))
    return std::nullopt;
  declaration.parameters = ParseParameters(text.substr(open + 1, close - open - 1));
  if (!declaration.parameters) return std::nullopt;
  return declaration;
}

// It computes the Levenshtein distance, and ignores case.
bool AreNamesAlike(std::string_view first, std::string_view second) {
  if (std::max(first.size(), second.size()) - std::min(first.size(), second.size()) >
      kMaxEditDistance) {
    return false;
  }
  std::vector<size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char c : first) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      size_t replaced = diagonal + (Folded(c) == Folded(second[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back() <= kMaxEditDistance;
}

}  // namespace gangway
