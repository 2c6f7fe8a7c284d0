#include "runtime/options/option_parser.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/text.h"
#include "runtime/options/completion.h"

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

std::string_view FirstOf(std::string_view names) { return names.substr(0, names.find(' ')); }

std::string Synopsis(const OptionRule& rule, std::string_view name) {
  if (rule.form != OptionForm::kFlag) return Cat(name, rule.placeholder);
  return Cat("-XX:", rule.placeholder.empty() ? "+" : rule.placeholder, name);
}

// The letters of an option's name, so that a slip in case or punctuation can be recognised.
std::string Stem(std::string_view option) {
  if (option.starts_with("-XX:")) option.remove_prefix(4);
  std::string stem(TakeUntil(option, '='));
  absl::AsciiStrToLower(&stem);
  std::erase_if(stem, [](char c) { return c == '-' || c == '+'; });
  return stem;
}

// How many letters must be added, dropped or changed to turn one text into the other.
size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

Remedy RemedyForUnknown(std::string_view word) {
  constexpr size_t kLongestName = 64;
  const std::string stem = Stem(word.substr(0, kLongestName));
  size_t least_distance = stem.size() / 4 + 1;
  std::string nearest;
  for (const OptionRule& rule : OptionRules()) {
    for (std::string_view names = rule.names; !names.empty();) {
      const std::string_view name = TakeUntil(names, ' ');
      const std::string known = Stem(name);
      // The rest may be the value, as in -xmx1g.
      const bool is_prefix = rule.form == OptionForm::kAttached && !name.ends_with('=') &&
                             known.size() > 2 && stem.starts_with(known);
      const size_t distance = is_prefix ? 0 : EditDistance(stem, known);
      if (distance >= least_distance) continue;
      least_distance = distance;
      nearest = Synopsis(rule, name);
    }
  }
  if (!nearest.empty()) return Cat("did you mean ", nearest, "?");
  if (word.starts_with("-XX:+Use") && word.ends_with("GC"))
    return "the collectors are -XX:+UseG1GC, -XX:+UseShenandoahGC and -XX:+UseZGC";
  return "gangway --help lists the options";
}

// As `java` does, it leaves out the class path, and gives a separate value after the long name.
void RecordArgument(const OptionRule& rule, std::string_view word, std::string_view value,
                    Options& options) {
  if (FirstOf(rule.names) == "-cp") return;
  options.arguments.push_back(
      rule.form == OptionForm::kSeparate ? Cat(FirstOf(rule.names), '=', value) : Cat(word));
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
      if (remedy.empty()) {
        RecordArgument(rule, word, value, options);
        return taken;
      }
      return InvalidArgumentError(Cat("Invalid option ", word, taken == 2 ? " " : "",
                                      taken == 2 ? words[1] : "", ": ", remedy));
    }
  }
  const bool can_be_ignored = word.starts_with("-X");
  if (can_be_ignored && !options.unrecognized.empty()) return 1;
  std::string complaint = Cat("Unrecognized option ", word, ": ", RemedyForUnknown(word));
  if (!can_be_ignored) return InvalidArgumentError(complaint);
  options.unrecognized = std::move(complaint);
  return 1;
}

absl::Status ParseOptions(std::span<const std::string_view> words, Options& options) {
  while (!words.empty()) {
    const absl::StatusOr<size_t> taken = ParseOption(words, options);
    if (!taken.ok()) return taken.status();
    words = words.subspan(*taken);
  }
  return CompleteOptions(options);
}

std::string OptionsHelp() {
  constexpr size_t kHelpColumn = 35;
  std::string help;
  for (const OptionRule& rule : OptionRules()) {
    if (rule.help.empty()) continue;
    std::string line = "  " + Synopsis(rule, FirstOf(rule.names));
    line.resize(std::max(kHelpColumn, line.size() + 1), ' ');
    help += Cat(line, rule.help, "\n");
  }
  return help;
}

}  // namespace gangway
