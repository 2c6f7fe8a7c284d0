// Every option: how it is spelt, and what it does to Options.
#ifndef GANGWAY_RUNTIME_OPTIONS_OPTION_RULES_H_
#define GANGWAY_RUNTIME_OPTIONS_OPTION_RULES_H_

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "runtime/options/options.h"

namespace gangway {

// The result of applying an option: empty, or the remedy.
using Remedy = std::string;

struct Setting;

enum class OptionForm : uint8_t {
  kBare,      // NAME
  kAttached,  // NAMEvalue
  kColon,     // NAME or NAME:value
  kEquals,    // NAME or NAME=value
  kSeparate,  // NAME value or NAME=value
  kFlag,      // -XX:+NAME or -XX:-NAME
};

struct OptionRule {
  // Separated by spaces. --help shows the first.
  std::string_view names;
  OptionForm form;
  // What --help shows after the name, or before a flag's.
  std::string_view placeholder;
  // Empty to stay out of --help.
  std::string_view help;
  Remedy (*effect)(const Setting&);

  // `value` is what follows the name; "+" or "-" for a flag.
  Remedy Apply(std::string_view value, Options& options) const;
};

std::span<const OptionRule> OptionRules();

// Checks the options against each other. Call it after the last one.
absl::Status CheckOptions(const Options& options);

// Removes the text up to the first `separator`, and the separator, and returns that text.
inline std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_OPTION_RULES_H_
