// The pieces from which the functions of strict_math.h are built.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_MATH_APPROXIMATION_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_MATH_APPROXIMATION_H_

#include <bit>
#include <cstdint>
#include <limits>

namespace gangway::strict {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The upper 32 bits of |x|. fdlibm chooses among its ranges by these alone, so comparing the whole
// of x would move the boundaries.
inline int32_t Top(double x) {
  return static_cast<int32_t>(std::bit_cast<uint64_t>(x) >> 32 & 0x7fffffff);
}
// x cut to its leading 21 bits, so that its square is exact.
inline double Head(double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) >> 32 << 32);
}

// Evaluates a polynomial by Horner's rule. The constant term comes first.
template <typename... Rest>
double Polynomial(double x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first + x * Polynomial(x, rest...);
  }
}

// An angle as quadrant * pi/2 + head + tail. |head| is at most pi/4, and the tail is what rounding
// the head has lost.
struct ReducedAngle {
  int quadrant;
  double head;
  double tail;
};

// x is finite and not negative.
ReducedAngle ReduceAngle(double x);

}  // namespace gangway::strict

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_MATH_APPROXIMATION_H_
