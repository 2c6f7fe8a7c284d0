// What the strict functions are built from.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_MATH_APPROXIMATION_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_MATH_APPROXIMATION_H_

#include <bit>
#include <cstdint>
#include <limits>

namespace gangway::strict {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The upper 32 bits of |x|. The method divides its ranges by these alone.
inline int32_t Top(double x) {
  return static_cast<int32_t>(std::bit_cast<uint64_t>(x) >> 32 & 0x7fffffff);
}
// The leading 21 bits, whose square is exact.
inline double Head(double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) >> 32 << 32);
}

// By Horner's rule, with the constant term first.
template <typename... Rest>
double Polynomial(double x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first + x * Polynomial(x, rest...);
  }
}

// quadrant * pi/2 + head + tail, with |head| at most pi/4.
struct ReducedAngle {
  int quadrant;
  double head;
  double tail;
};

// For a finite x that is not negative.
ReducedAngle ReduceAngle(double x);

}  // namespace gangway::strict

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_MATH_APPROXIMATION_H_
