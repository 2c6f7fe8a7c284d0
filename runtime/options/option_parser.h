// The option strings that the launcher and the C API share. An error's message is meant for the
// user, and names the cause and the remedy.
#ifndef GANGWAY_RUNTIME_OPTIONS_OPTION_PARSER_H_
#define GANGWAY_RUNTIME_OPTIONS_OPTION_PARSER_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "runtime/options/option_rules.h"
#include "runtime/options/options.h"

namespace gangway {

// Applies the option at the front of `words`, and returns how many words it took: two for
// "-cp PATH", otherwise one. An unknown -X option is left for CompleteOptions to refuse.
absl::StatusOr<size_t> ParseOption(std::span<const std::string_view> words, Options& options);

// Applies all of `words`, and then CompleteOptions.
absl::Status ParseOptions(std::span<const std::string_view> words, Options& options);

// One indented line for each option, for --help.
std::string OptionsHelp();

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_OPTION_PARSER_H_
