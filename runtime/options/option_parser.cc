#include "runtime/options/option_parser.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/text.h"

namespace gangway {
namespace {

// Whether `word` is the option `name`, and if so, what value it carries.
bool Matches(std::string_view word, std::string_view name, OptionForm form,
             std::string_view& value) {
  if (form == OptionForm::kFlag) {
    if (!(word.starts_with("-XX:+") || word.starts_with("-XX:-")) || word.substr(5) != name)
      return false;
    value = word.substr(4, 1);
    return true;
  }
  if (!word.starts_with(name)) return false;
  value = word.substr(name.size());
  if (value.empty() || form == OptionForm::kAttached) return true;
  if (form == OptionForm::kBare || value[0] != (form == OptionForm::kColon ? ':' : '='))
    return false;
  value.remove_prefix(1);
  return true;
}

std::string Synopsis(const OptionRule& rule) {
  const std::string_view name = rule.names.substr(0, rule.names.find(' '));
  return rule.form == OptionForm::kFlag ? Cat("-XX:", rule.placeholder, name)
                                        : Cat(name, rule.placeholder);
}

// The letters of an option's name, so that a slip in case or punctuation can be recognised.
std::string Stem(std::string_view option) {
  if (option.starts_with("-XX:")) option.remove_prefix(4);
  std::string stem(TakeUntil(option, '='));
  absl::AsciiStrToLower(&stem);
  std::erase_if(stem, [](char c) { return c == '-' || c == '+'; });
  return stem;
}

Remedy RemedyForUnknown(std::string_view word) {
  if (word.starts_with("-XX:+Use") && word.ends_with("GC")) {
    return "the collectors are -XX:+UseG1GC, -XX:+UseShenandoahGC and -XX:+UseZGC";
  }
  const std::string stem = Stem(word);
  for (const OptionRule& rule : OptionRules()) {
    const std::string known = Stem(rule.names.substr(0, rule.names.find(' ')));
    if (!rule.help.empty() && known.size() > 2 && stem.starts_with(known)) {
      return Cat("did you mean ", Synopsis(rule), "?");
    }
  }
  return "gangway --help lists the options";
}

}  // namespace

absl::StatusOr<size_t> ParseOption(std::span<const std::string_view> words, Options& options) {
  const std::string_view word = words.front();
  for (const OptionRule& rule : OptionRules()) {
    for (std::string_view names = rule.names; !names.empty();) {
      const std::string_view name = TakeUntil(names, ' ');
      std::string_view value;
      if (!Matches(word, name, rule.form, value)) continue;
      const size_t taken = rule.form == OptionForm::kSeparate && word == name ? 2 : 1;
      if (taken > words.size()) {
        return InvalidArgumentError(
            Cat("Option ", word, " lacks its value: write ", word, rule.placeholder));
      }
      if (taken == 2) value = words[1];
      const Remedy remedy = rule.Apply(value, options);
      if (remedy.empty()) return taken;
      return InvalidArgumentError(Cat("Invalid option ", word, taken == 2 ? " " : "",
                                      taken == 2 ? words[1] : "", ": ", remedy));
    }
  }
  return InvalidArgumentError(Cat("Unrecognized option ", word, ": ", RemedyForUnknown(word)));
}

absl::Status ParseOptions(std::span<const std::string_view> words, Options& options) {
  while (!words.empty()) {
    const absl::StatusOr<size_t> taken = ParseOption(words, options);
    if (!taken.ok()) return taken.status();
    words = words.subspan(*taken);
  }
  return CheckOptions(options);
}

std::string OptionsHelp() {
  constexpr size_t kHelpColumn = 35;
  std::string help;
  for (const OptionRule& rule : OptionRules()) {
    if (rule.help.empty()) continue;
    std::string line = "  " + Synopsis(rule);
    line.resize(std::max(kHelpColumn, line.size() + 1), ' ');
    help += Cat(line, rule.help, "\n");
  }
  return help;
}

}  // namespace gangway
