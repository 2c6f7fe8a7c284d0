// The table of options: how each is spelt, and what it does to Options. To add an option, add a row
// to kRules in option_rules.cc.
#ifndef GANGWAY_RUNTIME_OPTIONS_OPTION_RULES_H_
#define GANGWAY_RUNTIME_OPTIONS_OPTION_RULES_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/options/numbers.h"
#include "runtime/options/options.h"

namespace gangway {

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
  // Its spellings, separated by spaces. --help shows the first.
  std::string_view names;
  OptionForm form;
  // What --help shows after the name. For a flag it is the + or - before the name.
  std::string_view placeholder;
  // Empty to stay out of --help.
  std::string_view help;
  Remedy (*effect)(const Setting&);

  // `value` is what follows the name; "+" or "-" for a flag.
  Remedy Apply(std::string_view value, Options& options) const;
};

std::span<const OptionRule> OptionRules();

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_OPTION_RULES_H_
