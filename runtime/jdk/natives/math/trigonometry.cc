// The trigonometric functions of strict_math.h and their inverses. Each brings its argument into a
// small range, where a polynomial approximates it.
#include <cmath>
#include <numbers>

#include "runtime/jdk/natives/math/approximation.h"
#include "runtime/jdk/natives/math/strict_math.h"

namespace gangway::strict {
namespace {

// Each constant is the nearest double to its value, and its tail is the error of that.
constexpr double kPi = std::numbers::pi;
constexpr double kPiTail = 1.2246467991473531772e-16;
constexpr double kHalfPi = kPi / 2;
constexpr double kHalfPiTail = kPiTail / 2;
constexpr double kQuarterPi = kPi / 4;

double WithSignOf(double x, double value) { return std::signbit(x) ? -value : value; }

double SinNearZero(const ReducedAngle& angle) {
  constexpr double kCubic = -1.66666666666666324348e-01;
  double x = angle.head;
  if (std::fabs(x) < 0x1p-27) return x;
  double square = x * x;
  double cube = square * x;
  double higher = Polynomial(square, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
                             2.75573137070700676789e-06, -2.50507602534068634195e-08,
                             1.58969099521155010221e-10);
  if (angle.quadrant == 0 && angle.tail == 0) return x + cube * (kCubic + square * higher);
  return x - ((square * (0.5 * angle.tail - cube * higher) - angle.tail) - cube * kCubic);
}

double CosNearZero(const ReducedAngle& angle) {
  double x = angle.head;
  if (std::fabs(x) < 0x1p-27) return 1;
  double square = x * x;
  double higher =
      square * Polynomial(square, 4.16666666666666019037e-02, -1.38888888888741095749e-03,
                          2.48015872894767294178e-05, -2.75573143513906633035e-07,
                          2.08757232129817482790e-09, -1.13596475577881948265e-11);
  // This amount is taken exactly from both 1 and x^2/2, so that their difference rounds less.
  double shared = Top(x) < Top(0.3) ? 0 : Top(x) > Top(0.78125) ? 0.28125 : Head(std::fabs(x) / 4);
  return (1 - shared) - ((0.5 * square - shared) - (square * higher - x * angle.tail));
}

double SinOfQuadrant(const ReducedAngle& angle, int quadrant) {
  double value = quadrant & 1 ? CosNearZero(angle) : SinNearZero(angle);
  return quadrant & 2 ? -value : value;
}

// -1 / (head + tail), to better than a plain division.
double NegativeReciprocal(double head, double tail) {
  double sum = head + tail;
  double short_sum = Head(sum);
  double rest = tail - (short_sum - head);
  double quotient = -1 / sum;
  double short_quotient = Head(quotient);
  return short_quotient + quotient * ((1 + short_quotient * short_sum) + short_quotient * rest);
}

double TanOfReduced(const ReducedAngle& angle) {
  auto [quadrant, x, tail] = angle;
  bool odd = (quadrant & 1) != 0;
  if (std::fabs(x) < 0x1p-28) return odd ? NegativeReciprocal(x, tail) : x;
  // Near pi/4, go by tan(pi/4 - x) = (1 - tan x) / (1 + tan x).
  bool mirrored = Top(x) >= 0x3fe59428;
  if (mirrored) {
    x = (kQuarterPi - std::fabs(x)) + (kPiTail / 4 - WithSignOf(angle.head, tail));
    tail = 0;
  }
  double square = x * x;
  double fourth = square * square;
  double cube = square * x;
  double even_terms = Polynomial(fourth, 1.33333333333201242699e-01, 2.18694882948595424599e-02,
                                 3.59207910759131235356e-03, 5.88041240820264096874e-04,
                                 7.81794442939557092300e-05, -1.85586374855275456654e-05);
  double odd_terms =
      square * Polynomial(fourth, 5.39682539762260521377e-02, 8.86323982359930005737e-03,
                          1.45620945432529025516e-03, 2.46463134818469906812e-04,
                          7.14072491382608190305e-05, 2.59073051863633712884e-05);
  double excess = (tail + square * (cube * (even_terms + odd_terms) + tail)) +
                  3.33333333333334091986e-01 * cube;
  double tangent = x + excess;
  if (!mirrored) return odd ? NegativeReciprocal(x, excess) : tangent;
  double unit = odd ? -1 : 1;
  return WithSignOf(angle.head, unit - 2 * (x - (tangent * tangent / (tangent + unit) - excess)));
}

// (asin(x) - x) / x, for a square of x up to 1/4.
double AsinExcess(double square) {
  return square *
         Polynomial(square, 1.66666666666666657415e-01, -3.25565818622400915405e-01,
                    2.01212532134862925881e-01, -4.00555345006794114027e-02,
                    7.91534994289814532176e-04, 3.47933107596021167570e-05) /
         Polynomial(square, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
                    -6.88283971605453293030e-01, 7.70381505559019352791e-02);
}

// From 1/2 to 1, acos(x) = 2 asin(root), with root = sqrt((1 - x) / 2).
struct HalfAngle {
  explicit HalfAngle(double x)
      : square((1 - x) * 0.5), root(std::sqrt(square)), excess(AsinExcess(square)) {}

  double RootTail() const { return (square - Head(root) * Head(root)) / (root + Head(root)); }

  double square;
  double root;
  double excess;
};

double AsinOfLarge(double x) {
  if (x == 1) return kHalfPi;
  HalfAngle half(x);
  if (Top(x) >= Top(0.975))
    return kHalfPi - (2 * (half.root + half.root * half.excess) - kHalfPiTail);
  double small = 2 * half.root * half.excess - (kHalfPiTail - 2 * half.RootTail());
  return kQuarterPi - (small - (kQuarterPi - 2 * Head(half.root)));
}

// x - atan(x), for |x| below 7/16.
double AtanDeficit(double x) {
  double square = x * x;
  double fourth = square * square;
  double gains = square * Polynomial(fourth, 3.33333333333329318027e-01, 1.42857142725034663711e-01,
                                     9.09088713343650656196e-02, 6.66107313738753120669e-02,
                                     4.97687799461593236017e-02, 1.62858201153657823623e-02);
  double losses = fourth * Polynomial(fourth, -1.99999999998764832476e-01,
                                      -1.11111104054623557880e-01, -7.69187620504482999495e-02,
                                      -5.83357013379057348645e-02, -3.65315727442169155270e-02);
  return x * (gains + losses);
}

// head + tail + atan(x).
double AtanFrom(double head, double tail, double x) { return head - ((AtanDeficit(x) - tail) - x); }

double AtanOfPositive(double x) {
  if (x < 0x1p-29) return x;
  if (x < 0.4375) return x - AtanDeficit(x);
  // A larger x is measured from the nearest of the arctangents of 1/2, 1, 3/2 and infinity.
  if (x < 0.6875)
    return AtanFrom(4.63647609000806093515e-01, 2.26987774529616870924e-17, (2 * x - 1) / (2 + x));
  if (x < 1.1875) return AtanFrom(kQuarterPi, kPiTail / 4, (x - 1) / (x + 1));
  if (x < 2.4375)
    return AtanFrom(9.82793723247329054082e-01, 1.39033110312309984516e-17,
                    (x - 1.5) / (1 + 1.5 * x));
  return x >= 0x1p66 ? kHalfPi : AtanFrom(kHalfPi, kHalfPiTail, -1 / x);
}

// Atan2 for a y that is not negative.
double AngleInUpperHalf(double y, double x) {
  bool left = std::signbit(x);
  if (y == 0) return left ? kPi : 0;
  if (std::isinf(x)) return std::isinf(y) ? (left ? 3 : 1) * kQuarterPi : left ? kPi : 0;
  if (x == 0 || std::isinf(y)) return kHalfPi;
  int steepness = (Top(y) - Top(x)) >> 20;
  double angle = steepness > 60            ? kHalfPi
                 : left && steepness < -60 ? 0
                                           : AtanOfPositive(std::fabs(y / x));
  return left ? kPi - (angle - kPiTail) : angle;
}

}  // namespace

double Sin(double x) {
  if (!std::isfinite(x)) return kNaN;
  ReducedAngle angle = ReduceAngle(std::fabs(x));
  return WithSignOf(x, SinOfQuadrant(angle, angle.quadrant));
}

double Cos(double x) {
  if (!std::isfinite(x)) return kNaN;
  ReducedAngle angle = ReduceAngle(std::fabs(x));
  return SinOfQuadrant(angle, angle.quadrant + 1);
}

double Tan(double x) {
  return std::isfinite(x) ? WithSignOf(x, TanOfReduced(ReduceAngle(std::fabs(x)))) : kNaN;
}

double Asin(double x) {
  double size = std::fabs(x);
  if (!(size <= 1)) return kNaN;
  if (size < 0x1p-27) return x;
  return size < 0.5 ? x + x * AsinExcess(x * x) : WithSignOf(x, AsinOfLarge(size));
}

double Acos(double x) {
  double size = std::fabs(x);
  if (!(size <= 1)) return kNaN;
  if (size == 1) return x > 0 ? 0 : kPi;
  if (Top(x) <= Top(0x1p-57)) return kHalfPi;
  if (size < 0.5) return kHalfPi - (x - (kHalfPiTail - x * AsinExcess(x * x)));
  HalfAngle half(size);
  if (x < 0) return kPi - 2 * (half.root + (half.excess * half.root - kHalfPiTail));
  return 2 * (Head(half.root) + (half.excess * half.root + half.RootTail()));
}

double Atan(double x) { return std::isnan(x) ? kNaN : WithSignOf(x, AtanOfPositive(std::fabs(x))); }

double Atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNaN;
  return x == 1 ? Atan(y) : WithSignOf(y, AngleInUpperHalf(std::fabs(y), x));
}

}  // namespace gangway::strict
