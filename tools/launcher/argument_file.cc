#include "tools/launcher/argument_file.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "base/text.h"

namespace gangway {
namespace {

constexpr size_t kMaxFileBytes = size_t{64} << 20;
constexpr std::string_view kSpace = " \t\f\r\n";
constexpr std::string_view kLineEnd = "\r\n";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

void SkipTo(std::string_view& text, size_t position) {
  text.remove_prefix(std::min(position, text.size()));
}

char Take(std::string_view& text) {
  char first = text.front();
  text.remove_prefix(1);
  return first;
}

// The end of a line closes a quote that was left open.
void TakeQuoted(std::string_view& text, char quote, std::string& word) {
  while (!text.empty() && kLineEnd.find(text.front()) == std::string_view::npos) {
    char c = Take(text);
    if (c == quote) return;
    if (c != '\\' || text.empty()) {
      word += c;
    } else if (c = Take(text); kLineEnd.find(c) != std::string_view::npos) {
      SkipTo(text, text.find_first_not_of(kSpace));
    } else {
      size_t escape = std::string_view("nrtf").find(c);
      word += escape == std::string_view::npos ? c : "\n\r\t\f"[escape];
    }
  }
}

std::vector<std::string> SplitWords(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> words;
  bool in_word = false;
  while (!text.empty()) {
    char c = Take(text);
    if (c == '#') SkipTo(text, text.find_first_of(kLineEnd));
    if (c == '#' || kSpace.find(c) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '"' || c == '\'') {
      TakeQuoted(text, c, words.back());
    } else {
      words.back() += c;
    }
  }
  return words;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ReadArgumentFile(const std::string& path) {
  std::string text;
  std::FILE* file = std::fopen(path.c_str(), "re");
  int failure = file == nullptr ? errno : 0;
  while (failure == 0 && std::feof(file) == 0) {
    std::array<char, 4096> chunk;
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
    if (std::ferror(file) != 0) failure = errno;
    if (text.size() > kMaxFileBytes) failure = EFBIG;
  }
  if (file != nullptr) std::fclose(file);
  if (failure == 0) return SplitWords(text);
  return absl::InvalidArgumentError(Cat("Could not read the argument file ", path, ": ",
                                        std::strerror(failure),
                                        ". For a word that starts with @, write @@."));
}

absl::StatusOr<std::vector<std::string>> SplitVariable(std::string_view name,
                                                       std::string_view text) {
  std::vector<std::string> words;
  while (SkipTo(text, text.find_first_not_of(kSpace)), !text.empty()) {
    std::string& word = words.emplace_back();
    while (!text.empty() && kSpace.find(text.front()) == std::string_view::npos) {
      const char c = Take(text);
      if (c != '"' && c != '\'') {
        word += c;
      } else if (text.find(c) != std::string_view::npos) {
        word += TakeUntil(text, c);
      } else {
        return absl::InvalidArgumentError(Cat("Unmatched quote in the variable ", name));
      }
    }
  }
  return words;
}

}  // namespace gangway
