// Reads and writes the numbers in options.
#ifndef GANGWAY_RUNTIME_OPTIONS_NUMBERS_H_
#define GANGWAY_RUNTIME_OPTIONS_NUMBERS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gangway {

// The result of applying an option. It is empty on success, and otherwise tells the user what to
// write instead.
using Remedy = std::string;

// These leave `out` alone unless they succeed.
Remedy ParseCount(std::string_view text, uint32_t least, uint32_t most, uint32_t& out);
Remedy ParseSize(std::string_view text, size_t least, size_t most, size_t& out);
Remedy ParsePercentage(std::string_view text, double& out);

// In the largest unit that is exact, such as "512m".
std::string FormatSize(size_t bytes);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_NUMBERS_H_
