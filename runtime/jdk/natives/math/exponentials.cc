// The exponentials, logarithms and hyperbolic functions of strict_math.h. Each splits off a power
// of two, and approximates what is left by a polynomial.
#include <cmath>
#include <numbers>

#include "runtime/jdk/natives/math/approximation.h"
#include "runtime/jdk/natives/math/strict_math.h"

namespace gangway::strict {
namespace {

// ln 2 in two parts. The head has few bits, so that its multiples are exact.
constexpr double kLn2Head = 6.93147180369123816490e-01;
constexpr double kLn2Tail = 1.90821492927058770002e-10;
constexpr double kLargestExponent = 7.09782712893383973096e+02;

// Splits x into power * ln 2 + (head - tail), where |head - tail| is at most ln 2 / 2.
struct ReducedExponent {
  explicit ReducedExponent(double x) {
    constexpr double kLn2 = std::numbers::ln2;
    if (Top(x) >= Top(1.5 * kLn2)) {
      power = static_cast<int>(std::numbers::log2e * x + std::copysign(0.5, x));
    } else if (Top(x) > Top(0.5 * kLn2)) {
      power = x < 0 ? -1 : 1;
    }
    head = x - power * kLn2Head;
    tail = power * kLn2Tail;
  }

  int power = 0;
  double head;
  double tail;
};

// x = 2^power * mantissa, with the mantissa in [1, 2), whose leading 20 bits are `fraction`.
struct Binade {
  explicit Binade(double x)
      : mantissa(2 * std::frexp(x, &power)), fraction(Top(mantissa) & 0xfffff) {
    --power;
  }

  void Halve() {
    mantissa /= 2;
    ++power;
  }

  int power;
  double mantissa;
  int32_t fraction;
};

// With s = f / (2 + f), log(1 + f) = 2s + s * (z * c1 + z^2 * c2 + ...) for z = s^2.
constexpr double kLogSeries[] = {6.666666666666735130e-01, 3.999999999940941908e-01,
                                 2.857142874366239149e-01, 2.222219843214978396e-01,
                                 1.818357216161805012e-01, 1.531383769920937332e-01,
                                 1.479819860511658591e-01};

// power * ln 2 + f - deficit, where the deficit has taken in the tail of ln 2.
double JoinLog(int power, double f, double deficit) { return power * kLn2Head - (deficit - f); }

double LogOfSpecial(double x) { return x == 0 ? -kInfinity : x > 0 ? x : kNaN; }

// exp(x) / 2 where exp(x) itself is near overflow or beyond it.
double HalfOfHugeExp(double x) {
  if (Top(x) < Top(kLargestExponent)) return 0.5 * Exp(x);
  double root = Exp(0.5 * x);
  return 0.5 * root * root;
}

}  // namespace

double Exp(double x) {
  if (!(x <= kLargestExponent)) return x + kInfinity;
  if (x < -7.45133219101941108420e+02) return 0;
  if (std::fabs(x) < 0x1p-28) return 1 + x;
  auto [power, head, tail] = ReducedExponent(x);
  double rest = head - tail;
  double square = rest * rest;
  double bent = rest - square * Polynomial(square, 1.66666666666666019037e-01,
                                           -2.77777777770155933842e-03, 6.61375632143793436117e-05,
                                           -1.65339022054652515390e-06, 4.13813679705723846039e-08);
  if (power == 0) return 1 - (rest * bent / (bent - 2) - rest);
  return std::ldexp(1 - ((tail - rest * bent / (2 - bent)) - head), power);
}

double Expm1(double x) {
  if (!(x <= kLargestExponent)) return x + kInfinity;
  if (x < 0 && Top(x) >= Top(56 * std::numbers::ln2)) return -1;
  if (std::fabs(x) < 0x1p-54) return x;
  auto [power, head, tail] = ReducedExponent(x);
  double rest = head - tail;
  double lost = (head - rest) - tail;
  double half = 0.5 * rest;
  double half_square = rest * half;
  double series = Polynomial(half_square, 1, -3.33333333333331316428e-02,
                             1.58730158725481460165e-03, -7.93650757867487942473e-05,
                             4.00821782732936239552e-06, -2.01099218183624371326e-07);
  double pivot = 3 - series * half;
  double factor = half_square * ((series - pivot) / (6 - rest * pivot));
  if (power == 0) return rest - (rest * factor - half_square);

  // The result is 2^power * (1 + rest - deficit) - 1, in whichever order cancels least.
  double deficit = (rest * (factor - lost) - lost) - half_square;
  if (power == -1) return 0.5 * (rest - deficit) - 0.5;
  if (power == 1) return rest < -0.25 ? -2 * (deficit - (rest + 0.5)) : 1 + 2 * (rest - deficit);
  if (power < 0 || power > 56) return std::ldexp(1 - (deficit - rest), power) - 1;
  double one = std::ldexp(1, -power);
  return std::ldexp(power < 20 ? (1 - one) - (deficit - rest) : (rest - (deficit + one)) + 1,
                    power);
}

double Log(double x) {
  if (!(x > 0 && x < kInfinity)) return LogOfSpecial(x);
  Binade binade(x);
  if (binade.fraction >= 0x6a09c) binade.Halve();  // About sqrt(2).
  double f = binade.mantissa - 1;
  double tail = binade.power * kLn2Tail;
  if (((binade.fraction + 2) & 0xfffff) < 3) {
    return JoinLog(binade.power, f, f * f * (0.5 - 0.33333333333333333 * f) - tail);
  }
  double s = f / (2 + f);
  double square = s * s;
  double fourth = square * square;
  const auto& c = kLogSeries;
  double series = square * Polynomial(fourth, c[0], c[2], c[4], c[6]) +
                  fourth * Polynomial(fourth, c[1], c[3], c[5]);
  if (binade.fraction < 0x6147a || binade.fraction > 0x6b851) {
    return JoinLog(binade.power, f, s * (f - series) - tail);
  }
  double half_square = 0.5 * f * f;
  return JoinLog(binade.power, f, half_square - (s * (half_square + series) + tail));
}

double Log10(double x) {
  if (!(x > 0 && x < kInfinity)) return LogOfSpecial(x);
  Binade binade(x);
  if (binade.power < 0) binade.Halve();
  double small =
      binade.power * 3.69423907715893078616e-13 + std::numbers::log10e * Log(binade.mantissa);
  return small + binade.power * 3.01029995663611771306e-01;
}

double Log1p(double x) {
  if (!(x > -1 && x < kInfinity)) return LogOfSpecial(x + 1);
  if (std::fabs(x) < 0x1p-54) return x;
  if (std::fabs(x) < 0x1p-29) return x - x * x * 0.5;
  int power = 0;
  double f = x;
  double tail = 0;
  // 1 + x needs scaling unless it already lies between sqrt(1/2) and sqrt(2).
  if (Top(x) >= (x > 0 ? 0x3fda827a : 0x3fd2bec4)) {
    double sum = x < 0x1p53 ? 1 + x : x;
    Binade binade(sum);
    double lost = x >= 0x1p53 ? 0 : (binade.power > 0 ? 1 - (sum - x) : x - (sum - 1)) / sum;
    if (binade.fraction >= 0x6a09e) binade.Halve();
    power = binade.power;
    f = binade.mantissa - 1;
    if (power != 0 || f == 0) tail = power * kLn2Tail + lost;
    if (binade.fraction == 0 || binade.fraction > 0xffffc) {
      return JoinLog(power, f, 0.5 * f * f * (1 - 0.66666666666666666 * f) - tail);
    }
  }
  double half_square = 0.5 * f * f;
  double s = f / (2 + f);
  const auto& c = kLogSeries;
  double series = s * s * Polynomial(s * s, c[0], c[1], c[2], c[3], c[4], c[5], c[6]);
  return JoinLog(power, f, half_square - (s * (half_square + series) + tail));
}

double Sinh(double x) {
  double size = std::fabs(x);
  if (!(size >= 0x1p-28)) return x;
  if (size >= 22) return std::copysign(HalfOfHugeExp(size), x);
  double t = Expm1(size);
  return std::copysign(0.5, x) * (size < 1 ? 2 * t - t * t / (t + 1) : t + t / (t + 1));
}

double Cosh(double x) {
  double size = std::fabs(x);
  if (Top(x) <= Top(0.5 * std::numbers::ln2)) {
    double t = Expm1(size);
    return 1 + t * t / ((1 + t) + (1 + t));
  }
  if (size >= 22) return HalfOfHugeExp(size);
  double growth = Exp(size);
  return 0.5 * growth + 0.5 / growth;
}

double Tanh(double x) {
  double size = std::fabs(x);
  if (!(size >= 0x1p-55)) return x;
  if (size >= 22) return std::copysign(1, x);
  double t = Expm1(size >= 1 ? 2 * size : -2 * size);
  return std::copysign(size >= 1 ? 1 - 2 / (t + 2) : -t / (t + 2), x);
}

}  // namespace gangway::strict
