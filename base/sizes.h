// Units of memory, and the rounding of sizes.
#ifndef GANGWAY_BASE_SIZES_H_
#define GANGWAY_BASE_SIZES_H_

#include <cstddef>

namespace gangway {

inline constexpr size_t kKiB = size_t{1} << 10;
inline constexpr size_t kMiB = size_t{1} << 20;

constexpr size_t DivideUp(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr size_t AlignUp(size_t value, size_t unit) { return DivideUp(value, unit) * unit; }

}  // namespace gangway

#endif  // GANGWAY_BASE_SIZES_H_
